"""Whatever demands something, or stands among requirements, is read or reported."""

import pytest

from requirements.results import contents, fields, problems, saved, workbook

FIRST = "## REQ-1: Lockout\n\nFive wrong PINs lock it.\n\n"
TABLE = "## Qualities\n|ID|Text|\n|-|-|\n|NFR-1|It should be fast.|\n\n"


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        (FIRST + "## Assumptions\nThe server must encrypt votes.", 6, "unread-statement"),
        (FIRST + "## Introduction\nThe server shall encrypt votes.", 6, "unread-statement"),
        (FIRST + "## Glossary\n|Word|Sense|\n|-|-|\n|Vote|It shall stay.|", 6, "unread-statement"),
        (FIRST + "## Ports\n<div>The server shall listen.</div>", 6, "unread-statement"),
        ("## Scope\nIt shall count.\n## Loans\n- It shall lend.", 2, "unread-statement"),
        (TABLE + "Passwords should be stored hashed.", 6, "unread-section"),
        (TABLE + "Lists are kept for a year.\n### More\nNFR-2: Fast.", 6, "unread-section"),
        (TABLE + "Shared lists are kept for a year.", 6, "unread-section"),
        (
            "# Tags\n\nEach has one. It is long. It is new. It stays.\n\n" + FIRST,
            3,
            "unread-section",
        ),
    ],
)
def test_text_outside_every_requirement(read, text, line, code):
    assert problems(read({"a.md": text})) == [("a.md", line, code)]


def test_a_baseline_can_tell_one_more_demand_in_a_paragraph(read):
    found = read({"a.md": FIRST + "## Assumptions\nIt must be on. It must be wired."})
    assert len({each.requirement for each in found.problems}) == 2


def test_lists_in_html_are_lists(read):
    text = (
        "## Loans\n<ol>\n<li>REQ-1: It shall lend.</li>\n\n<li>REQ-2: It shall renew.</li>\n</ol>"
    )
    found = read({"a.md": text})
    assert contents(found) == [("REQ-1", "", "It shall lend."), ("REQ-2", "", "It shall renew.")]
    assert fields(found, "line") == [3, 5]


def test_a_copy_that_lacks_a_sentence_is_a_duplicate(read):
    found = read({"a.md": FIRST, "b.md": FIRST + "A clerk unlocks it."})
    assert problems(found) == [("b.md", 1, "duplicate-id")]
    assert fields(found, "path") == ["a.md"]


def test_a_bold_title_with_a_used_id_is_a_duplicate(read):
    text = "## UC-1: Lend\nAt the desk.\n## UC-2: Pay\nBy coin.\n\n**UC-1: Renew**\n\nAt home."
    found = read({"a.md": text})
    assert problems(found) == [("a.md", 6, "duplicate-id")]
    assert fields(found, "text") == ["At the desk.", "By coin."]


def test_a_sheet_with_the_same_header_is_named(read):
    header = ["ID", "Item"]
    front = [header, *([n, f"Make the page number {n}"] for n in (1, 2))]
    book = workbook(Front=front, Data=[header, [1, "Tables"], *([n] for n in range(2, 9))])
    found = read({"a.xlsx": saved(book)}, files={".": {}})
    assert [each.requirement for each in found.problems if each.code == "skipped-sheet"] == ["Data"]


def test_a_row_with_only_its_number_is_no_requirement(read):
    found = read({"a.csv": "ID,Title\n1,Lend a book\n2,"})
    assert (fields(found, "id"), problems(found)) == (["1"], [("a.csv", 3, "empty-requirement")])


def test_one_heading_with_an_id_over_a_shall_is_discovered(read):
    text = "# Compliance\n\n## AML-1: Sanctions\n\nThe system shall screen customers."
    assert fields(read({"docs/compliance.md": text}, named=[]), "id") == ["AML-1"]
