"""Documents without ids: how they are cut up, and that no text goes missing in silence."""

import random

import pytest

from reqlens.cli.main import main
from reqlens.features.requirements import short_label
from requirements.results import contents, fields, only_message, problems, saved, workbook

FIRST = "## REQ-1: Lockout\n\nFive wrong PINs lock it.\n\n"
FUNCTIONS = "# Desk\n## Functional requirements\n"


def ids(found):
    return [row[0] for row in contents(found)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- Loans\n  - Lend a book\n  - Renew a loan", ["lend-a-book", "renew-a-loan"]),
        ("- Member\n  - Name\n  - Address", ["member"]),
        ("A loan has:\n- a due date\n- a fee", ["functional-requirements"]),
        (
            "Clerks are allowed to:\n- Lend\n- Renew",
            ["clerks-are-allowed-to-lend", "clerks-are-allowed-to-renew"],
        ),
        (
            "### Loans\nAll about loans.\n- Lend a book\n- Renew a loan",
            ["lend-a-book", "renew-a-loan"],
        ),
        ("### Loans\nBooks are lent. That is free.\n\nThey come back.", ["loans"]),
        ("### Pay\n#### MSS\n1. Scan the card\n2. Take the coins", ["pay"]),
        ("### Pay\nMain flow:\n1. Scan the card\n2. Take the coins", ["pay"]),
        (
            "### Pay\nAt the desk.\n#### Acceptance criteria\n- Coins are taken\n- Cards too",
            ["pay"],
        ),
        (
            "### Tasks\n- Add a task\n### History\n- Show past loans",
            ["add-a-task", "show-past-loans"],
        ),
        ("### Out of scope\n- Sell a book\n### Loans\n- Lend a book", ["lend-a-book"]),
        ("3.1 It shall lend.\n3.1.1 It shall count.", ["3.1", "3.1.1"]),
        ("**Loans**\n\n• Lend a book\n• Renew a loan", ["lend-a-book", "renew-a-loan"]),
        ("### Grading\n- It shall keep the marks.", ["keep-the-marks"]),
        ("-Lend a book\n-Renew a loan", ["lend-a-book", "renew-a-loan"]),
        (
            "Some words on it.\n- Lend a book\n- Renew a loan\n\nSee the map.",
            ["lend-a-book", "renew-a-loan"],
        ),
        (
            "Aim: Lend books.\n\nAt: A desk.\n\nAim: Renew loans.\n\nAt: Home.",
            ["lend-books", "renew-loans"],
        ),
        (
            "### Lend\n- Goal: Out\n- Post: Lent\n### Renew\n- Goal: Stay\n- Post: Kept\n"
            "### Hold\n- Goal: Wait\n- Post: Held\n"
            "### Pay\n- Goal: Even\n- Count the coins\n- Print a receipt",
            ["lend", "renew", "hold", "pay"],
        ),
        ("- 책을 대출해야 한다.", ["책을-대출해야-한다"]),
    ],
)
def test_a_part_is_one_requirement_or_a_group(read_settled, text, expected):
    assert ids(read_settled({"a.md": FUNCTIONS + text})) == expected


def test_prose_beside_the_functions_is_reported_and_not_read(read_settled):
    text = FUNCTIONS + "- Lend a book\n## Interface requirements\n### Home\nIt shows a large map."
    found = read_settled({"a.md": text})
    assert (fields(found, "id"), problems(found)) == (
        ["lend-a-book"],
        [("a.md", 6, "unread-section")],
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. Loans\n   - For two weeks\n   - For all members", ["loans"]),
        (
            "- Loans\n  - For two weeks\n  - For all members\n- Pay a fee\n- Get a card",
            ["loans", "pay-a-fee", "get-a-card"],
        ),
        ("### Optional future work\n- Sell a book\n### Loans\n- Lend a book", ["lend-a-book"]),
        (
            "".join(f"### {n}\n#### Goal\nTo read.\n#### Way\n- Scan a card\n" for n in "ABC"),
            ["a", "b", "c"],
        ),
    ],
)
def test_parts_of_one_kind_are_cut_alike(read_settled, text, expected):
    assert ids(read_settled({"a.md": FUNCTIONS + text})) == expected


NOTES = "## Quirks\n- OBS-1: It is slow.\n- OBS-2: It is big.\n- OBS-3: It is old."


@pytest.mark.parametrize(
    ("text", "expected", "problem"),
    [
        (FIRST + NOTES, ["REQ-1"], (6, "unread-section")),
        (FIRST + "```\nadd(REQ-2, REQ-3, REQ-4)\n```", ["REQ-1"], (5, "unread-line")),
        (
            "## 功能1：借书\n两周。\n## 功能2：还书\n免费。",
            ["功能1", "功能2"],
            (None, "guessed-requirements"),
        ),
    ],
)
def test_doubtful_ids_are_reported(read, text, expected, problem):
    found = read({"a.md": text})
    assert (fields(found, "id"), problems(found)) == (expected, [("a.md", *problem)])


@pytest.mark.parametrize(("choice", "count"), [("sections", 4), ("skip-sections", 1)])
def test_a_doubtful_series_is_settled_either_way(read, choice, count):
    assert len(ids(read({"a.md": FIRST + NOTES}, files={"a.md": {choice: "Quirks"}}))) == count


def test_a_sheet_in_an_unknown_language_is_guessed(read):
    rows = [["Osa", "Toive"], *(["Laina", f"Kirja lainataan {n} viikoksi"] for n in (1, 2))]
    found = read({"a.xlsx": saved(workbook(A=rows))})
    assert fields(found, "text") == [text for _, text in rows[1:]]
    assert problems(found) == [("a.xlsx", None, "guessed-requirements")]


def test_typed_titles_and_numbers(read_settled):
    text = "Introduction\n\nWe lend.\n\nRequirements\n\n1. Lend a book\n2. Renew a loan"
    assert ids(read_settled({"srs.txt": text})) == ["lend-a-book", "renew-a-loan"]


def test_the_same_words_in_another_section_are_another_requirement(read):
    found = read({"a.md": "## Books\n- Show all of them\n## Loans\n- Show all of them"})
    assert fields(found, "title") == ["", "Loans"]


def test_criteria_that_each_story_counts_anew_are_no_ids(read_settled):
    story = (
        "## {0}\nAs a clerk,\nI want to {0},\nSo it is done.\n\nAcceptance criteria:\n- AC1. Fast\n"
    )
    assert ids(read_settled({"a.md": story.format("lend") + story.format("renew")})) == [
        "lend",
        "renew",
    ]


def test_an_introduction_that_is_most_of_the_document_is_none(read_settled):
    items = "".join(f"- Show the list of the loans of branch {n}\n" for n in range(40))
    assert len(ids(read_settled({"a.md": "# Desk\n## Overview\n" + items}))) == 40


def test_sections_in_a_row_are_one_problem_that_notices_one_more_item(read):
    text = (
        FIRST
        + "## Export\nLoans are sent as CSV.\n## Glossary\nLoan: a lent book.\n## Ports\n- Web\n"
    )
    found, more = read({"a.md": text}), read({"a.md": text + "- Mail"})
    assert problems(found) == [("a.md", 6, "unread-section")]
    assert '"Export", "Ports"' in found.problems[0].message
    assert found.problems[0].requirement != more.problems[0].requirement


@pytest.mark.parametrize("seed", range(40))
def test_an_item_is_read_or_a_problem_is_above_it(read_settled, seed):
    chance = random.Random(seed)
    titles = "Requirements", "Loans", "Security", "Ports", "Features", "REQ-{}: Fees"
    lines = []
    for n in range(chance.randint(2, 6)):
        lines.append("#" * chance.randint(2, 3) + " " + chance.choice(titles).format(n))
        lines += chance.choice([[], ["It has these:"], ["It must do."]])
        lines += [f"- Show the word w{n}x{k}" for k in range(chance.randint(1, 3))]
    found = read_settled({"a.md": "\n".join(lines)})
    read_text = " ".join(fields(found, "text"))
    starts = {each.line for each in found.requirements}
    reported = {line for _, line, _ in problems(found)}
    for number, line in enumerate(lines, 1):
        if line.startswith("- ") and line[2:] not in read_text:
            assert max((n for n in starts | reported if n <= number), default=0) in reported


def test_spec_kits_checklist_and_guidelines_are_left_alone(read):
    text = """
        # Feature Specification: Login
        ## Quick Guidelines
        ### Section Requirements
        - Mandatory sections must be completed
        ## Requirements
        - **FR-001**: It MUST lock.
        - It counts the tries.
        ## Review & Acceptance Checklist
        ### Requirement Completeness
        - [ ] Requirements are testable
    """
    path = "specs/001-login/spec.md"
    assert problems(read({path: text}, named=[])) == [(path, 7, "unread-section")]


def test_what_lacks_an_id_among_openfasttraces_items_is_reported(read):
    design = "## A\n`dsn~a~1`\n## Notes\nIt must be small.\n## B\n`dsn-b~1`\n\nCovers:\n* dsn~a~1"
    files = {"doc/spec/design.md": design, "doc/spec/more_requirements.md": "It shall lend."}
    assert problems(read(files, named=[])) == [
        ("doc/spec/design.md", 8, "unread-statement"),
        ("doc/spec/more_requirements.md", 1, "unread-statement"),
    ]


@pytest.mark.parametrize(
    ("suffix", "include", "part"),
    [
        ("adoc", "include::{}[leveloffset=+1]\n", "== REQ-1: Lend\n"),
        ("rst", ".. include:: {}\n", "REQ-1: Lend\n===========\n"),
    ],
)
def test_included_files_are_read_once_and_only_inside_the_workspace(read, suffix, include, part):
    main, own = f"docs/srs.{suffix}", f"docs/a/b/part.{suffix}"
    names = f"a/b/part.{suffix}", f"../../outside.{suffix}", "Loan.java"
    files = {main: "".join(map(include.format, names)), f"../outside.{suffix}": part}
    files[own] = part + "\n" + include.format(f"../../srs.{suffix}")
    found = read(files, named=[main])
    assert fields(found, "id", "path") == [("REQ-1", own)]
    assert problems(found) == [(main, 2, "unread-line")]


def test_names_of_people_are_no_titles(read):
    rows = "ID,Name,Description\nR-1,{},Show the fee\nR-2,{},Print a receipt\nR-3,{},Renew a loan"
    people, titles = ("Ada Vries", "Tom Ray", "Li Wei"), ("Late Fee", "Paper Receipt", "More Time")
    assert fields(read({"a.csv": rows.format(*people)}), "title") == ["", "", ""]
    assert fields(read({"a.csv": rows.format(*titles)}), "title") == list(titles)


def test_a_lens_shortens_a_long_id(read):
    files = {
        "specs/001-members-sign-in/spec.md": "- **FR-001**: It locks.",
        "requirements.md": "The desk shall lend a book for fourteen days.",
    }
    assert list(map(short_label, read(files, named=[]).requirements)) == [
        "The desk shall lend a book for fourteen days.",
        "001-members…/FR-001: It locks.",
    ]


def test_a_lens_shows_what_a_long_statement_demands(read):
    rows = [
        "R-1,WHEN the system is deployed THEN it SHALL NOT open a debug port",
        'R-2,"As a registered member, I want to renew a loan"',
    ]
    found = read({"a.csv": "\n".join(["id,text", *rows])})
    assert list(map(short_label, found.requirements)) == [
        "R-1: …NOT open a debug port",
        "R-2: …renew a loan",
    ]


def test_a_specification_is_never_taken_for_things_to_install(read_settled):
    text = "Java 17 and a JDK are used.\n\n- Lend a book\n- Renew a loan"
    assert "lend-a-book" in ids(read_settled({"docs/SRS.md": text}, named=[]))


def test_a_line_with_an_id_is_not_swallowed_in_silence(read):
    text = (
        "C1. It shall lend a book to each\nof the members who ask for one\nC2. It shall count\n\n"
        "V1. It shall draw"
    )
    found = read({"a.md": text})
    assert fields(found, "id") == ["C1", "C2"]
    assert problems(found) == [("a.md", 5, "unread-line")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [P0] REQ-1: Lend\n- [P1] REQ-2: Renew", ["REQ-1", "REQ-2"]),
        ("[RF101, 3, needed] Lend\n\n[RF102, 1, optional] Renew", ["RF101", "RF102"]),
        ("- NFR-1 Speed\n- NFR-2 Safety\n- NFR-3 i18n", ["NFR-1", "NFR-2", "NFR-3"]),
        ("| ID | Requirement |\n|-|-|\n| RNF-01 — Speed | It is fast |", ["RNF-01"]),
        (
            "".join(
                f"## Módulo {n}\n| ID | Requisito |\n|-|-|\n| RF-{n} | Debe ir |\n" for n in (1, 2)
            ),
            ["RF-1", "RF-2"],
        ),
        ("| | R-1 Lend |\n|-|-|\n| Resumen | Presta un libro |", ["R-1"]),
        (FIRST + "## Map\n| ID | Title |\n|-|-|\n| REQ-1–REQ-3 | Lending |", ["REQ-1"]),
    ],
)
def test_ids_among_others(read, text, expected):
    assert fields(read({"a.md": text}), "id") == expected


def test_related_use_cases_stay_in_their_own_files(read):
    text = "# UC-{0}: {1}\n## Facts\n- **Use Case ID**: UC-{0}\n## Related\n- **UC-{2}**: See it"
    files = {"UC-1.md": text.format(1, "Lend", 2), "UC-2.md": text.format(2, "Renew", 1)}
    assert [row[:2] for row in contents(read(files))] == [("UC-1", "Lend"), ("UC-2", "Renew")]


def test_a_table_of_features_has_one_in_each_row(read_settled):
    table = "| Area | Feature description |\n|-|-|\n| Loans | Lend a book |\n| Fees | Take a fee |"
    assert ids(read_settled({"a.md": f"{FUNCTIONS}### First release\n{table}"})) == [
        "loans",
        "fees",
    ]


def test_under_use_cases_each_section_is_one(read_settled):
    flow = "Steps:\n1. Scan the card\n2. Scan the book\n"
    text = f"# Desk\n## Use cases\n### Lend\n{flow}### Renew\n{flow}### Pay\n- By coin\n- By card"
    assert ids(read_settled({"a.md": text})) == ["lend", "renew", "pay"]


def test_an_item_with_details_is_one_beside_plain_items(read_settled):
    group = "- {}\n  - Lend a book to a member\n  - Renew the loan of a member\n"
    text = FUNCTIONS + "- Pay a fee\n- Print a card\n" + "".join(map(group.format, "ABC"))
    assert ids(read_settled({"a.md": text})) == ["pay-a-fee", "print-a-card", "a", "b", "c"]


def test_a_column_of_numbers_is_no_title(read):
    text = "Feature,Description\n1,Lend a book\n2,Renew a loan"
    assert contents(read({"a.csv": text})) == [("1", "", "Lend a book"), ("2", "", "Renew a loan")]


def test_the_pattern_of_a_story_is_none(read_settled):
    text = "# Stories\n\nAs a <role>, I want <goal>.\n\nAs a clerk, I want to lend books."
    assert ids(read_settled({"a.md": text})) == ["lend-books"]


def test_ids_in_a_row_without_text_are_examples(read):
    found = read({"a.md": FIRST + "## Overview\n\nCards look like:\n\nAR-053\n\nAR-054"})
    assert ids(found) == ["REQ-1"]


def test_a_data_dictionary_defines_no_requirements(read):
    rows = "|Column|Type|Note|\n|-|-|-|\n|id|int|Name|\n|day|date|When|\n|en1|text|First|\n|x|y|z|"
    assert fields(read({"a.md": f"{FIRST}## Storage\n{rows}"}), "id") == ["REQ-1"]


def test_a_shall_under_an_aside_heading_is_reported(read):
    found = read({"a.md": FIRST + "## Architecture\n\nEach service shall have its own store."})
    assert problems(found) == [("a.md", 7, "unread-statement")]


def test_many_ids_are_not_outvoted_by_lists(read):
    labelled = "".join(f"- REQ-{n}: Rule {n}\n" for n in range(1, 21))
    bare = "".join(f"- Some quality number {n}\n" for n in range(100))
    found = read({"a.md": f"{FUNCTIONS}{labelled}## Performance\n{bare}"})
    assert len(found.requirements) == 20
    assert problems(found) == [("a.md", 24, "unread-section")]


def test_a_requirement_ends_at_a_typed_section(read):
    text = (
        "1. Features\n\n1.1 Loans\n\nREQ-1: Books are lent.\n\n"
        "1.2 Fees\n\nFees are taken at the desk.\n\nREQ-2: Late days count."
    )
    found = read({"a.md": text})
    assert fields(found, "id", "text") == [
        ("REQ-1", "Books are lent."),
        ("REQ-2", "Late days count."),
    ]


def test_numbers_inside_a_section_are_no_chapters(read_settled):
    text = (
        "1.1 Scope\n\n2. Platform features\n\n- Sell more than others do\n\n"
        "1.2 Glossary\n\nA word.\n\n2. Functional requirements\n\n2.1 Loans\n\n"
        "- Lend a book\n- Renew a loan"
    )
    assert ids(read_settled({"a.txt": text})) == ["lend-a-book", "renew-a-loan"]


def test_a_card_in_two_tables_is_one(read):
    head = "<table><tr><td>Use Case ID:<td>1<tr><td>Use Case Name:<td>Lend</table>"
    rest = "<table><tr><td>Actors:<td>Clerk<tr><td>Description:<td>A book is lent.</table>"
    found = read({"a.html": head + rest})
    assert fields(found, "id", "title") == [("UC1", "Lend")]
    assert fields(found, "text")[0].startswith("A book is lent.")


def test_an_open_table_in_asciidoc_ends_at_the_next_section(read):
    table = "|===\n|ID |Text\n|A-{} |It works.\n"
    found = read({"a.adoc": f"== One\n\n{table.format(1)}\n== Two\n\n{table.format(2)}|==="})
    assert fields(found, "id") == ["A-1", "A-2"]
    assert problems(found) == [("a.adoc", 3, "unread-line")]


def test_the_sheet_of_stories_wins_over_a_longer_one(read_settled):
    stories = [
        [f"As a clerk, I want to {verb} a book.", "It works"] for verb in ("lend", "buy", "fix")
    ]
    tasks = [["Sprint item", "Task"], *([f"Item of the week {n}", "x"] for n in range(9))]
    book = workbook(Backlog=[["Item", "Acceptance Criteria"], *stories], Sprint=tasks)
    found = read_settled({"a.xlsx": saved(book)})
    assert fields(found, "text") == ["\n\n".join(row) for row in stories]


def test_sheets_of_requirements_may_each_count_from_one(read):
    functional = [["ID", "Text"], [1, "Lend"], [2, "Renew"]]
    book = workbook(Functional=functional, Performance=[["ID", "Text"], [1, "Fast"]])
    assert ids(read({"a.xlsx": saved(book)})) == ["1", "2", "performance/1"]


def test_jira_in_another_language(read):
    header = "Resumen,Clave de incidencia,ID de la incidencia,Tipo de Incidencia,Estado,Resolución"
    header += ",Descripción" + "".join(f",Campo {n}" for n in range(15))
    row = "Prestar,LIB-1,10001,Historia,Listo,Won't Do,h2. Reglas"
    found = read({"a.csv": f"Exportado hoy\n{header}\n{row}"})
    assert fields(found, "id", "title", "text", "expects_code") == [
        ("LIB-1", "Prestar", "Reglas", False)
    ]


def test_a_heading_without_text_takes_that_of_its_row(read):
    table = "| ID | Description |\n|-|-|\n| UC-1 | A clerk lends a book. |\n| UC-2 | It is back. |"
    found = read({"a.md": f"{table}\n\n## UC-1: Lend\n\n## UC-2: Return\n\nAt the desk."})
    assert contents(found) == [
        ("UC-1", "Lend", "A clerk lends a book."),
        ("UC-2", "Return", "At the desk."),
    ]


def test_a_last_requirement_that_runs_on_is_reported(read):
    lines = [f"FR{n}: Books are lent." for n in (1, 2, 3)] + ["Some other chapter goes on."] * 30
    assert problems(read({"a.md": "\n\n".join(lines)})) == [("a.md", 5, "unread-section")]


def test_a_guess_names_the_lists_that_it_leaves_out(read):
    found = read({"a.md": f"{FUNCTIONS}- Lend a book\n- Renew a loan\n## Tests\n- Try it"})
    assert 'without the lists under "Tests"' in only_message(found)


def test_no_row_of_a_bare_list_is_taken_for_its_header(read_settled):
    rows = [[f"keep rule number {n}"] for n in range(12)]
    rows[8].append("done")
    assert len(read_settled({"a.xlsx": saved(workbook(Sheet1=rows))}).requirements) == 12


@pytest.mark.parametrize("title", ["Feature Specification: Desk", "Desk"])
def test_spec_kit_reports_a_table_among_its_requirements(read, title):
    text = f"# {title}\n## Requirements\n### Functional Requirements\n- **FR-001**: It MUST lend.\n"
    text += "### Field rules\n|Field|Rule|\n|-|-|\n|Name|Not left empty|"
    found = read({"specs/001-desk/spec.md": text}, named=[])
    assert problems(found) == [("specs/001-desk/spec.md", 6, "unread-section")]


def test_skipped_gherkin_is_named_where_nothing_else_is_found(tmp_path, write, capsys):
    write({"src/test/resources/shop/pay.feature": "Feature: Pay\n Scenario: Coins\n  Given a coin"})
    assert main(["requirements", "--root", str(tmp_path)]) == 2
    assert "pay.feature: 1 Gherkin file" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["a.md", "a.csv"])
def test_a_story_in_three_columns(read_settled, name):
    rows = ["Priority|As a ...|I want to ...|So that I can...", "High|clerk|lend a book|help"]
    text = ("\n-|-|-|-\n" if name == "a.md" else "\n").join(rows)
    story = "As a clerk I want to lend a book So that I can help"
    assert fields(read_settled({name: text}), "text") == [story]
