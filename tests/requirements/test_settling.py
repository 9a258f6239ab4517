"""A reading that is a guess says so, until a person settles it."""

import pytest

from reqlens.base.problems import InputError
from reqlens.base.settings import FileSettings, load_settings
from reqlens.features.settings import settle_reading
from reqlens.requirements.loading import read_requirements
from requirements.results import contents, fields, problems

SRS = """
    # Desk
    ## 1 Overview
    - Count the visitors
    ## 2 Features
    ### 2.1 Loans
    - Lend books
      - Scan the card first
      - Print the due date
    - It must renew loans
    ### 2.2 Screens
    - A map of shelves
"""


@pytest.mark.parametrize("named", [None, []])
@pytest.mark.parametrize(
    ("name", "text", "is_guess"),
    [
        ("requirements.md", "- It shall lend.\n- As a clerk, I want to renew.", False),
        ("requirements.md", "# Features\n## Features\n- It shall lend.\n- Renew loans", True),
        ("requirements.md", "It shall lend:\n- books\n- maps", True),
        ("requirements.csv", "Requirement,Priority\nLend books to members,H", True),
        ("requirements.csv", "ID,Title\n1,Lend books", False),
    ],
)
def test_only_ids_and_lone_demands_are_no_guess(read, named, name, text, is_guess):
    found = read({name: text}, named)
    assert problems(found) == [(name, None, "guessed-requirements")] * is_guess


@pytest.mark.parametrize("path", ["docs", "docs/SRS.md"])
@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        (FileSettings(), "lend renew a"),
        (FileSettings("items"), "lend renew a"),
        (FileSettings("sections"), "loans screens"),
        (FileSettings("items", skip_sections=("screens",)), "lend renew"),
        (FileSettings("items", ("Overview",), ("2 Features",)), "count"),
        (FileSettings("statements"), "renew"),
    ],
)
def test_one_step_settles_it(tmp_path, write, path, choices, expected):
    write({"docs/SRS.md": SRS, "reqlens.toml": "# Ours\n[reading]\nskip-types = ['Bug']\n"})
    settle_reading(tmp_path, tmp_path / path, FileSettings("sections", ("Overview",)))
    settle_reading(tmp_path, tmp_path / path, choices)
    found = read_requirements(tmp_path, [], ["docs/SRS.md"], load_settings(tmp_path))
    assert [row[0].partition("-")[0] for row in contents(found)] == expected.split()
    assert (tmp_path / "reqlens.toml").read_text().startswith("# Ours\n[reading]\nskip-types")


def test_a_section_without_ids_is_read_beside_ids_once_it_is_named(read):
    files = {"a.md": "## REQ-1: Lend\n## Speed\n- Fast search\n## Ports\n- Web"}
    found = read(files, files={"a.md": {"sections": "Speed"}})
    assert fields(found, "id") == ["REQ-1", "fast-search"]
    assert problems(found) == [("a.md", 5, "unread-section")]


def test_a_title_that_is_not_there_is_refused_and_later_reported(tmp_path, read):
    found = read({"a.md": SRS}, files={"a.md": {"sections": "Fees"}})
    assert problems(found) == [("a.md", None, "unread-section")]
    with pytest.raises(InputError, match='no section "Fees"'):
        settle_reading(tmp_path, tmp_path / "a.md", FileSettings(sections=("Fees",)))
    assert not (tmp_path / "reqlens.toml").exists()
