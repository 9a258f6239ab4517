"""`reqlens trace --targets`, with no Java anywhere."""

import json

import pytest

from reqlens.engine.embedder import Embedder
from support.projects import edit, write

UPPER = [
    ("1", "Lock an account after repeated wrong passwords"),
    ("2", "Charge fines for overdue books"),
]
LOWER = [
    ("1", "Compute the fine that is charged for each overdue book"),
    ("2", "Count wrong passwords and lock the account"),
    ("3", "Draw the winners of the raffle"),
]


def lines(rows):
    return "".join(
        json.dumps({"id": name, "title": "", "text": text}) + "\n" for name, text in rows
    )


@pytest.fixture
def trace(command, tmp_path):
    def run(upper, lower, *options):
        places = ["--root", tmp_path, "--targets", tmp_path / lower]
        places += ["--requirements", tmp_path / upper] if upper else []
        status, out, err = command("trace", *places, "--format=jsonl", *options)
        assert (status, err) == (0, "")
        return [json.loads(line) for line in out.splitlines()]

    return run


def pairs(rows, *statuses):
    return [(row["requirement"], row["target"]) for row in rows if row["status"] in statuses]


@pytest.mark.parametrize("named", ["docs/requirements.jsonl", ""])
def test_ids_may_coincide_even_if_both_files_are_discovered(trace, tmp_path, named):
    write(tmp_path, {"docs/requirements.jsonl": lines(UPPER), "docs/requirements.csv": "id,text\n"})
    with (tmp_path / "docs/requirements.csv").open("a") as stream:
        stream.writelines(f"{name},{text}\n" for name, text in LOWER)
    rows = trace(named, "docs/requirements.csv", "--top=3")
    assert [(row["requirement"], row["target"]) for row in rows[::3]] == [("1", "2"), ("2", "1")]
    assert pairs(rows, "suggested") == [("1", "2"), ("2", "1")]
    assert len(rows) == 6
    assert 1 >= rows[0]["score"] > rows[1]["score"] >= rows[2]["score"] >= 0


def test_declared_parents_and_decisions_count(trace, command, tmp_path):
    lower = "id,text,parent\nL-1,Fines,H-2\nL-2,Lock the account after wrong passwords,\nL-3,Log,\n"
    write(tmp_path, {"up.jsonl": lines((f"H-{n}", text) for n, text in UPPER), "low.csv": lower})
    both = [
        f"--root={tmp_path}",
        *(f"--requirements={tmp_path / n}" for n in ("up.jsonl", "low.csv")),
    ]
    assert command("reject", "H-1", "L-2", *both).status == 0
    assert command("confirm", "H-1", "L-3", *both).status == 0
    rows = trace("up.jsonl", "low.csv", "--top=2")
    assert pairs(rows, "confirmed") == [("H-1", "L-3"), ("H-2", "L-1")]
    assert [row["target"] for row in rows if row["requirement"] == "H-1"] == ["L-3", "L-1"]
    assert rows[0]["score"] == 1
    edit(tmp_path / "low.csv", "Log", "Audit")
    assert pairs(trace("up.jsonl", "low.csv"), "suspect") == [("H-1", "L-3")]


def test_a_parent_that_both_files_have_is_the_targets_own(trace, tmp_path):
    write(tmp_path, {"up.jsonl": lines(UPPER), "low.csv": "id,text,parent\n1,Epic,\n7,Task,1\n"})
    assert pairs(trace("up.jsonl", "low.csv"), "confirmed") == []


def test_in_one_file_nothing_refines_itself(trace, tmp_path):
    write(tmp_path, {"all.jsonl": lines(LOWER)})
    rows = trace("all.jsonl", "all.jsonl", "--top=2")
    assert len(rows) == 6
    assert all(row["requirement"] != row["target"] for row in rows)


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--targets=absent.csv"], "absent.csv: no such file"),
        (["--targets=empty.jsonl"], "empty.jsonl"),
        (["--targets=requirements.jsonl", "--level=file"], "only for links to code"),
        (["--level=requirement", "--top=3"], "--top needs --targets"),
    ],
)
def test_bad_input_gets_one_line(command, tmp_path, monkeypatch, options, complaint):
    monkeypatch.chdir(write(tmp_path, {"requirements.jsonl": lines(UPPER), "empty.jsonl": ""}))
    status, out, err = command("trace", *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert complaint in err


def test_a_paraphrase_is_found_without_a_shared_word(trace, tmp_path):
    upper = [
        ("A", "Nobody may read confidential data in transit"),
        ("B", "Accessible to blind users"),
    ]
    lower = [
        ("1", "Round each price to whole cents"),
        ("2", "Every picture has a description for visually impaired visitors"),
        ("3", "Encrypt all network traffic"),
    ]
    write(tmp_path, {"upper.jsonl": lines(upper), "lower.jsonl": lines(lower)})
    rows = trace("upper.jsonl", "lower.jsonl", "--top=1")
    assert pairs(rows, "suggested", "candidate") == [("A", "3"), ("B", "2")]
    assert pairs(rows, "suggested") == [("B", "2")]


def test_very_many_requirements_do_not_wait_for_the_sentence_model(trace, tmp_path, monkeypatch):
    monkeypatch.setattr("reqlens.engine.children.MOST_FOR_SENTENCE_MODEL", 4)
    monkeypatch.delattr(Embedder, "sentences")
    write(tmp_path, {"upper.jsonl": lines(UPPER), "lower.jsonl": lines(LOWER)})
    assert pairs(trace("upper.jsonl", "lower.jsonl"), "suggested") == [("1", "2"), ("2", "1")]
