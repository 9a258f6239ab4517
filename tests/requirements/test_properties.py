"""What is written in a format is read back, and no text breaks a parser of ours."""

import csv
import io
import json
from html import escape
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reqlens.base.settings import Settings
from reqlens.requirements.json_tree import parse_json
from reqlens.requirements.loading import read_requirements
from reqlens.requirements.markup import html_to_text, jira_wiki_to_text, rst_to_text, tidy
from requirements.results import contents

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=60)

words = st.lists(st.text("abcéßжλ漢字", min_size=1, max_size=6), min_size=1, max_size=5).map(
    " ".join
)
cells = st.text("ab é漢,;|\t\"'\n<>&", min_size=1, max_size=15).map(lambda text: f"a{text}z")


def numbered(titles, texts):
    pairs = st.lists(st.tuples(titles, texts), min_size=1, max_size=5)
    return pairs.map(lambda pairs: [(f"REQ-{n}", *pair) for n, pair in enumerate(pairs)])


def read_text(name, text):
    root = Path("/nowhere").absolute()
    return read_requirements(root, [root / name], [], Settings(), {name: text})


@seeded
@given(
    numbered(words, cells),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.permutations(range(3)),
)
def test_csv_is_read_back(items, separator, quoting, order):
    file = io.StringIO()
    rows = ([row[index] for index in order] for row in [("id", "title", "text"), *items])
    csv.writer(file, delimiter=separator, quoting=quoting).writerows(rows)
    assert contents(read_text("a.csv", file.getvalue())) == items


@seeded
@given(
    numbered(*[st.text(st.characters(codec="utf-8", exclude_characters="\r"))] * 2), st.booleans()
)
def test_json_lines_are_read_back(items, ensure_ascii):
    records = (dict(zip(("id", "title", "text"), item, strict=True)) for item in items)
    text = "\n".join(json.dumps(record, ensure_ascii=ensure_ascii) for record in records)
    assert contents(read_text("a.jsonl", text)) == items


@pytest.mark.parametrize(
    ("name", "template", "id_prefix"),
    [
        ("a.md", "## {}: {}\n\n{}\n", ""),
        ("a.md", "## {1}\n`req~{0}~1`\n\n{2}\n\nNeeds: impl\n", "req~"),
        ("a.md", "## {1}\n\n**UID**: {0}\n\n{2}\n", ""),
        ("a.sdoc", "[REQUIREMENT]\nUID: {}\nTITLE: {}\nSTATEMENT: >>>\n{}\n<<<\n", ""),
    ],
)
@seeded
@given(numbered(words, words), st.sampled_from(["\n", "\r\n"]), st.integers(1, 3))
def test_documents_are_read_back(name, template, id_prefix, items, line_end, gap):
    text = ("\n" * gap).join(template.format(*item) for item in items)
    found = read_text(name, text.replace("\n", line_end))
    assert contents(found) == [(id_prefix + key, *rest) for key, *rest in items]
    lines = text.split("\n")
    for each in found.requirements:
        assert each.text in lines[each.line - 1 : each.last_line]


LINES = {
    "a.md": [
        "# T",
        "## REQ-1: a",
        "### REQ-2",
        "- REQ-3: b",
        "  - c",
        "REQ-4: d",
        "| ID | Text |",
        "|-|-|",
        "| R-5 | e f g h |",
        "| |",
        "```",
        "---",
        "> q",
        "<div>",
        "Status: draft",
        "**UID**: U-1",
        "**Relations**:",
        "- **Type**: Child",
        "## Requirement 1",
        "1. x",
        "#### Acceptance Criteria",
        "# Feature Specification: F",
        "ID: R-6",
        "#",
    ],
    "b.md": [
        "# T",
        "`req~a~1`",
        "dsn~b~2",
        "Covers:",
        "- req~a~1",
        "Needs: dsn",
        "Status:",
        "```",
        "dsn --> impl : req~a~1",
        "===",
        "<!-- oft:off -->",
        "<!-- oft:on -->",
        "text",
    ],
    "a.sdoc": [
        "[REQUIREMENT]",
        "[[SECTION]]",
        "[[/SECTION]]",
        "UID: A",
        "UID:",
        "TITLE: t",
        "<<<",
        "STATEMENT: >>>",
        "- TYPE: File",
        "- TYPE: Child",
        "  VALUE: A",
        "  LINE_RANGE: x",
    ],
    "a.csv": ["id,text", "ID;Title 1;Title 2", "1,a", "2;;b", '"', '3,"c', 'd"', ",", "sep=;", "4"],
    "a.txt": ["A-1: a", "A-2 B", "A-3", "id\ttext", "text", " ", "1.1 B", "- c", "\f", "---"],
    "c.md": [
        *(
            "# T",
            "## Requirements",
            "### 1.1 Fees",
            "**Bold**",
            "Users:",
            "It shall:",
            "- a",
            "  - b",
        ),
        *(
            "It must work. It shall too [A-1].",
            "[A-2]",
            "As a b, I want c",
            "1.1 It must",
            "1. [x] ",
        ),
        *("| Requirement | Actor |", "|-|-|", "| It must | x |", "<table><tr><td>A-3<td>a b c"),
    ],
    "a.adoc": [
        *(
            "= T",
            "== A-1: a",
            "[[A-2]]",
            "* b",
            "** c",
            "+",
            "|===",
            "|ID|Text",
            "2+|d",
            ".2+|A-3|e",
        ),
        *("[cols=2]", "----", ":x: {x}{x}", "f:: g", ".h", "It must {x}.", "// i", ",===", "*"),
    ],
    "a.rst": [
        *(
            "A-1: a",
            "======",
            "- b",
            "  c",
            ".. req:: d",
            "   :id: A_2",
            "   It must.",
            "::",
            ":e: f",
        ),
        *(
            ".. list-table::",
            "   * - ID",
            "     - g",
            "=== ===",
            "+--+",
            ".. code::",
            ".. h",
            "| i",
        ),
    ],
    "a.html": [
        *("<h2>A-1: a", "</h2>", "<p>It must.", "<ul>", "<li>A-2: b", "</ul>", "<table>", "<tr>"),
        *(
            "<td rowspan=2>ID",
            "<td>Text",
            "</table>",
            "<dd>",
            "<pre>",
            "<nav>",
            "<!--",
            "-->",
            "<s>",
        ),
    ],
}


@pytest.mark.parametrize("name", LINES)
@settings(seeded, max_examples=150)
@given(st.data())
def test_any_series_of_lines_gives_requirements_or_a_reason(name, data):
    lines = data.draw(st.lists(st.sampled_from([*LINES[name], ""]), max_size=14))
    found = read_text(name, "\n".join(lines))
    assert found.requirements or found.problems
    # This is how an exception that nobody foresaw is worded.
    assert not [problem for problem in found.problems if "damaged" in problem.message]
    assert len(found.by_id) == len(found.requirements)
    for each in found.requirements:
        assert each.id
        assert 1 <= each.line <= each.last_line <= len(lines)


@seeded
@given(cells, words)
def test_text_survives_the_removal_of_markup(text, plain):
    assert html_to_text(f"<p>{escape(text)}</p>") == tidy(text)
    assert jira_wiki_to_text(f"h1. *{plain}*") == plain
    assert jira_wiki_to_text(f"{{code}}{text}{{code}}") == tidy(text)
    assert rst_to_text(f"**{plain}** :ref:`{plain}`") == f"{plain} {plain}"


@seeded
@given(st.lists(st.dictionaries(cells, st.lists(cells, max_size=2), max_size=2), max_size=4))
def test_json_values_know_their_lines(records):
    text = json.dumps(records, indent=1)
    (document,) = parse_json(text)
    spans = [text.split("\n")[item.line - 1 : item.last_line] for item in document.items()]
    assert [json.loads("".join(span).rstrip(",")) for span in spans] == records
