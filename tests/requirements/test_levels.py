"""Where levels come from."""

import pytest

from reqlens.base.problems import InputError
from reqlens.base.settings import Settings, load_settings
from reqlens.requirements.loading import read_requirements


def steps(found):
    return sorted(f"{upper} > {lower}" for upper, lower in found.levels.steps)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("P-1,Epic,\nP-2,Story,P-1\nP-3,Story,", ["Epic > Story"]),
        ("BR-1,,\nSR-A-1,,BR-1\nSR-B-1,,\nSW1,,SR-A-1", ["BR > SR", "SR > SW"]),
        ("R-SYS-1,Need,\nR-SW-1,Need,R-SYS-1\nR-SW-2,Need,", ["R-SYS-n > R-SW-n"]),
        ("R-1,,\nR-1.1,,R-1\nR-2,,", ["R-n > R-n.n"]),
        ("R-1,,\nR-2,,R-1\nR-3,,R-2", []),
        ("BR-1,,\nSR-1,,", []),
        # One story in five has a sub-task.
        (
            "P-1,Epic,\n" + "".join(f"P-{n},Story,P-1\n" for n in range(2, 7)) + "P-7,Task,P-2",
            ["Epic > Story"],
        ),
    ],
)
def test_declared_parents_connect_groups(read, rows, expected):
    table = "".join(f"{row},Some words\n" for row in rows.split("\n"))
    assert steps(read({"a.csv": "id,type,parent,title\n" + table})) == expected


def test_files_part_levels_where_nothing_else_does(read):
    files = {"high.csv": "id,title\nR-1,A\nR-2,B\n", "low.csv": "id,title,parent\nR-3,C,R-1\n"}
    assert steps(read(files)) == ["high.csv > low.csv"]


def test_needs_name_levels_before_any_link_exists(read):
    items = "`feat~a~1`\nNeeds: req\n\n`req~a~1`\nNeeds: dsn, uman\n\n`dsn~a~1`\nNeeds: impl\n"
    assert steps(read({"spec.md": items})) == ["feat > req", "req > dsn"]


def test_the_setting_takes_ids_types_and_paths(write, tmp_path):
    write({"a.csv": "id,type,title\nbr-1,,A\nP-1,Story,B\nP-2,Bug,C\nP-3,Task,D\n"})
    write({"design/b.csv": "id,title\nP-4,E\n"})
    settings = Settings(levels=("BR-*", "absent", ("story", "Bug"), "design/"))
    found = read_requirements(tmp_path, [tmp_path], [], settings)
    assert steps(found) == ["BR-* > story, Bug", "story, Bug > design/"]
    assert list(found.levels.of) == ["br-1", "P-1", "P-2", "P-4"]
    [problem] = found.problems
    assert str(problem).startswith("reqlens.toml: no requirement is on the level absent")


@pytest.mark.parametrize("value", ['["BR-*"]', '["BR-*", ""]', '"BR-*"', "[1, 2]"])
def test_a_bad_setting_is_refused(tmp_path, value):
    (tmp_path / "reqlens.toml").write_text(f"levels = {value}")
    with pytest.raises(InputError, match="levels"):
        load_settings(tmp_path)


@pytest.mark.parametrize(
    ("body", "parents", "needs", "text"),
    [
        (
            "Covers:\n\nForwarded.\n\n* `req~a~1`\n\nNeeds: impl",
            ("req~a",),
            ("impl",),
            "Forwarded.",
        ),
        ("Covers:\n* req~a~1\n\nAlso:\n* [`req~b~2`](#b)", ("req~a", "req~b"), (), "Also:"),
        ("Needs:\nThese.\n- impl\n- utest", (), ("impl", "utest"), "These."),
        ("Needs: impl\nColours:\n- red", (), ("impl",), "Colours: red"),
        ("Covers:\n* req~a~1\nRationale:\n* req~b~2 too", ("req~a",), (), "Rationale: req~b~2 too"),
    ],
)
def test_prose_may_interrupt_a_list_of_an_item(read, body, parents, needs, text):
    item = read({"spec.md": f"`dsn~a~1`\n{body}\n\n# A\n`req~a~1`\n# B\n`req~b~2`\n"}).by_id[
        "dsn~a"
    ]
    assert (item.parents, item.needs) == (parents, needs)
    assert [word for word in item.text.split() if word not in "-*•"] == text.split()
