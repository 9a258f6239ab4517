"""What the extractor takes for a requirement, and what it says of the rest."""

import pytest

from requirements.results import contents, fields, only_message, problems

FIRST = "## REQ-1: Lockout\n\nFive wrong PINs lock it.\n\n"


def ids(found):
    return [row[0] for row in contents(found)]


@pytest.mark.parametrize(
    ("item", "name", "text"),
    [
        ("**FR-2** (Must): Fees are shown.", "FR-2", "(Must): Fees are shown."),
        ("**FR-2 (Fees)**: They are shown.", "FR-2", "(Fees): They are shown."),
        ("**FR-2** [US1] Fees are shown.", "FR-2", "[US1] Fees are shown."),
        ("**FR-2** 2FA is required.", "FR-2", "2FA is required."),
        ("🔴 FR-2A: Fees are shown.", "FR-2A", "Fees are shown."),
        ("~~FR-2: Fees are shown.~~", "FR-2", "~~Fees are shown.~~"),
        ("FR-2\n  - Fees are shown.", "FR-2", "- Fees are shown."),
    ],
)
def test_shapes_of_an_item(read, item, name, text):
    assert contents(read({"a.md": f"- FR-1: One.\n- {item}"}))[1:] == [(name, "", text)]


def test_an_id_with_a_space_can_be_cited_without_it(read):
    found = read({"a.md": "## FR 4: Reserve"})
    assert found.cited_as("FR-4") == found.cited_as("FR4") == list(found.requirements)


def test_a_word_and_a_number_are_an_id_if_demands_follow(read_settled):
    text = "## {0} 1\nThe desk shall lend.\n## {0} 2\nThe desk shall renew."
    assert ids(read_settled({"a.md": text.format("Rule")})) == ["rule-1", "rule-2"]
    assert fields(read_settled({"a.md": text.format("Chapter")}), "is_unstable") == [True, True]


def test_a_range_is_no_id(read):
    assert ids(read({"a.md": "## Loans (FR-1 - FR-2)\n- FR-1: Lend.\n- FR-2: Renew."})) == [
        "FR-1",
        "FR-2",
    ]


def test_ids_after_their_sentences(read):
    text = """
        A desk MUST treat a second greeting as an error and close the
        session [LEND-3.1.0-2]. Section 4 says more, as in [RFC2119].

        The flag MUST be 0 at first
        [LEND-3.3.1-2]. It is not passed on. A desk MUST NOT store it [LEND-3.3.1-3].

        On leaving, a member:

        - MUST return all books [LEND-4-1].

        [LEND-3.1.0-2] A desk MUST close the session.
    """
    found = read({"spec.txt": text})
    assert contents(found) == [
        (
            "LEND-3.1.0-2",
            "",
            "A desk MUST treat a second greeting as an error and close the session.",
        ),
        ("LEND-3.3.1-2", "", "The flag MUST be 0 at first."),
        ("LEND-3.3.1-3", "", "A desk MUST NOT store it."),
        ("LEND-4-1", "", "On leaving, a member MUST return all books."),
    ]
    assert fields(found, "line") == [1, 4, 5, 9]


MENTIONS = {
    "a matrix": "| ID | Title | Tests |\n|-|-|-|\n| REQ-1 | Locking of accounts | BankTest |",
    "links": "- [REQ-1: Locking of accounts](requirements.md)",
    "a shorter copy": "## REQ-1: Lockout",
    "a design": "The counter must be stored in the database [REQ-1].",
}


@pytest.mark.parametrize("kind", MENTIONS)
def test_a_mention_in_another_file_is_no_definition(read, kind):
    found = read({"requirements/a.md": MENTIONS[kind], "requirements/b.md": FIRST}, named=[])
    assert contents(found) == [("REQ-1", "Lockout", "Five wrong PINs lock it.")]


def test_a_matrix_that_is_all_there_is_defines(read):
    assert ids(read({"a.md": MENTIONS["a matrix"]})) == ["REQ-1"]


def test_an_id_that_only_a_matrix_has_is_reported(read):
    found = read({"a.md": MENTIONS["a matrix"] + "\n| REQ-2 | Fees are shown | |", "b.md": FIRST})
    assert (fields(found, "id"), problems(found)) == (["REQ-1"], [("a.md", 4, "unread-line")])


@pytest.mark.parametrize(
    "second", ["## More\n- REQ-1: Fees are shown.", FIRST.replace("Five", "Six")]
)
def test_a_second_definition_is_a_duplicate(read, second):
    for files in ({"a.md": FIRST + second}, {"a.md": FIRST, "b.md": second}):
        assert [code for _, _, code in problems(read(files))] == ["duplicate-id"]


def test_a_list_by_role_repeats_ids(read):
    text = "## Clerk\n- UC-1: Paying\n- UC-2: Renewing\n## UC-1: Pay\nOne.\n## UC-2: Renew\nTwo."
    assert contents(read({"a.md": text})) == [("UC-1", "Pay", "One."), ("UC-2", "Renew", "Two.")]


def test_numbering_that_starts_anew_in_each_section(read):
    part = "## {0}\n### Functional requirements\n- REQ-1: {0} start.\n- REQ-2: {0} end.\n"
    found = read({"a.md": part.format("Loans") + part.format("Fees")})
    assert ids(found) == ["loans/REQ-1", "loans/REQ-2", "fees/REQ-1", "fees/REQ-2"]


def test_decisions_risks_and_tests_are_set_aside(read):
    others = "## ADR-1: One database\nIt must do.\n"
    others += "## Risks\n- R1: Theft\n- R2: Fire\n## Test cases\n- X-1: Try"
    found = read({"a.md": FIRST + others})
    assert ids(found) == ["REQ-1"]
    assert [each.id for each in found.set_aside] == ["ADR-1", "R1", "R2", "X-1"]
    decisions = {"docs/design.md": "".join(f"## ADR-{n}: Choice\nSo.\n" for n in range(1, 5))}
    assert ids(read(decisions, named=[])) == []
    assert len(ids(read(decisions))) == 4


def test_statements_without_ids(read_settled):
    text = """
        # Library
        ## Contents
        - Loans
        ## 1 Introduction
        The team must read this.
        ## 3 Functional requirements
        ### 3.1 Loans
        The desk shall lend a book. It is due in a week. A clerk MUST renew it once.

        The desk shall:
        - print a receipt
        - count the coins
        ### 3.2 Search
        - Members can search by title.
        - As a clerk, I want to see all loans.
          - Oldest first
        ### 3.3 Reservation
        A member joins the queue.

        3.3.1 The queue shall keep its order.
        ## Glossary
        - Loan: a book that must come back.
    """
    found = read_settled({"docs/SRS.md": text}, named=[])
    assert contents(found) == [
        ("lend-a-book-it-is-due-in-a", "", "The desk shall lend a book. It is due in a week."),
        ("renew-it-once", "", "A clerk MUST renew it once."),
        ("print-a-receipt", "", "The desk shall print a receipt"),
        ("count-the-coins", "", "The desk shall count the coins"),
        ("members-can-search-by-title", "", "Members can search by title."),
        ("see-all-loans", "", "As a clerk, I want to see all loans.\n- Oldest first"),
        ("3.3.1", "", "The queue shall keep its order."),
    ]
    assert all(fields(found, "is_unstable"))


@pytest.mark.parametrize(
    "sentence",
    [
        "Das System muss Bücher verleihen.",
        "O sistema deve emprestar livros.",
        "Le système doit prêter des livres.",
        "Система должна выдавать книги.",
        "系统必须借出图书。",
        "システムは本を貸し出さなければならない。",
        "시스템은 책을 대출해야 한다.",
        "I want to reserve a book.",
        "Como socio, quiero reservar un libro.",
        "Als Mitglied möchte ich ein Buch vormerken.",
    ],
)
def test_demands_in_other_languages(read, sentence):
    assert fields(read({"requirements/a.md": f"Text.\n\n{sentence}"}, named=[]), "text") == [
        sentence
    ]


def test_stories_use_cases_and_rows_without_ids(read_settled):
    text = """
        ## Pay a fee
        As a member, I want to pay.
        ### Acceptance criteria
        - Coins must be taken.
        ## Renew a loan
        Actor: Member

        Precondition: The loan is open.
        ## More
        | Requirement | Priority |
        |---|---|
        | Print a receipt | High |
        | Count the coins | Low |
    """
    assert ids(read_settled({"a.md": text})) == [
        "pay-a-fee",
        "renew-a-loan",
        "print-a-receipt",
        "count-the-coins",
    ]


def test_one_story_to_a_line_of_text(read_settled):
    text = "Stories\n\nAs a member, I want to search\nAs a member, I want to reserve"
    text += "\n\nNOTE: For a week."
    assert contents(read_settled({"docs/UserStories.txt": text}, named=[])) == [
        ("search", "", "As a member, I want to search"),
        ("reserve", "", "As a member, I want to reserve\n\nNOTE: For a week."),
    ]


def test_statements_that_start_alike_keep_their_ids_in_any_order(read):
    lines = [f"- It shall do one two three four five six seven {end}.\n" for end in ("a", "b")]
    forward = contents(read({"a.md": "".join(lines)}))
    assert len({row[0] for row in forward}) == 2
    assert contents(read({"a.md": "".join(lines[::-1] + lines)})) == forward[::-1]


def test_a_table_for_one_requirement_gives_all_its_prose(read):
    rows = [
        "| ID | UC-1 |",
        "|-|-|",
        "| Name | Pay |",
        "| Author | Ada de Vries |",
        "| Flow | The member pays. |",
    ]
    assert contents(read({"a.md": "\n".join(rows)})) == [("UC-1", "Pay", "Flow: The member pays.")]


@pytest.mark.parametrize(
    ("text", "watched"),
    [
        ("- REQ-1: The limits:\n\n| Role | Tries |\n|-|-|\n| user | 5 |", "user | 5"),
        ("- REQ-1: It locks.\n\n  For an hour.", "For an hour."),
        (FIRST + "Admins are ~~not~~ locked.", "~~not~~"),
        (FIRST + "Admins are <del>not</del> locked.", "~~not~~"),
        (FIRST + "- Type: unsigned byte", "Type: unsigned byte"),
        (FIRST + "The reply is:\n\n- Status: Rejected\n- Reason: funds", "Status: Rejected"),
        (FIRST + "It shows\nStatus: Rejected\nto the member.", "Status: Rejected"),
    ],
)
def test_all_of_the_text_is_read(read, text, watched):
    (requirement,) = read({"a.md": text}).requirements
    assert watched in requirement.text
    assert (requirement.status, requirement.kind) == ("", "")


@pytest.mark.parametrize(
    "text",
    [
        "## REQ-1: A\n- Priority: high\n- Status: {}\n\nIt locks.",
        "## REQ-1: A\nIt locks.\n\nStatus: {}",
        "- REQ-1: It locks.\n  - Status: {}",
    ],
)
@pytest.mark.parametrize("status", ["Draft", "Not applicable", "Out of scope"])
def test_a_status_before_or_after_the_prose(read, text, status):
    assert fields(read({"a.md": text.format(status)}), "status", "expects_code") == [
        (status, False)
    ]


@pytest.mark.parametrize(
    ("text", "line", "code"),
    [
        ("- FR-1: One.\n- Fees are shown.\n- FR-3: Three.", 2, "unread-section"),
        ("- FR-1: One.\n- FR-2 shows the fees.", 2, "unread-line"),
        ("- FR-1: One.\n- FR-?: Fees are shown.", 2, "unread-line"),
        ("## FR-1: One\n## Fees\nThey are shown.\n## FR-3: Three", 3, "unread-section"),
        ("## FR-1: One\n## Now that we have FR-2 as well", 2, "unread-line"),
        ("## FR-1: One\n## More\n\n    FR-2: Indented too far", 4, "unread-line"),
        ("## FR-1: One\n## Security\nText. The desk shall log all loans.", 3, "unread-statement"),
        ("## FR-1: One\n## Notes\nThe desk MUST log all loans.", 3, "unread-statement"),
        ("## FR-1: One\n## Non-functional requirements\n- Fast search", 3, "unread-section"),
    ],
)
def test_nothing_is_dropped_in_silence(read, text, line, code):
    found = read({"a.md": text})
    assert problems(found) == [("a.md", line, code)]
    moved = read({"a.md": "# Title\n\n" + text})
    assert found.problems[0].requirement == moved.problems[0].requirement != ""


def test_a_mention_of_a_known_id_is_no_problem(read):
    files = {"a.md": "## FR-1: One\n## More\nFR-2 is met by the desk.", "b.md": "## FR-2: Two"}
    assert ids(read(files)) == ["FR-1", "FR-2"]


def test_a_likely_file_that_yields_nothing_is_reported(read):
    found = read({"requirements.md": FIRST, "docs/SRS.adoc": "image::all.png[]"}, named=[])
    assert problems(found) == [("docs/SRS.adoc", None, "no-requirements")]


def test_a_named_folder_skips_no_file_for_another(read):
    files = {
        "s/a.md": "#### Requirement 1.1.1\n> It MUST lend.",
        "s/b.md": "It shall renew a loan.",
    }
    assert ids(read(files | {"s/c.md": FIRST}, named=["s"])) == ["1.1.1", "renew-a-loan", "REQ-1"]


ORDINARY = {
    "README.md": "# Desk\n## Requirements\n- REQ-1: Java 17",
    "CONTRIBUTING.md": "Commits must be signed. Tests must pass.",
    "docs/system-requirements.md": "# Needs\n- Java 17\n- 2 GB of RAM\n\nDocker must run.",
    "docs/use-cases.md": "# Use cases\n## Messaging\nMany teams use it as a broker.",
    "docs/adr/0001-store.md": "## R1: The store shall be one file\n## R2: It shall be small",
    "docs/design.md": "# Design\nThe cache must be small.\n## Step 1\n## Step 2\n## Step 3",
    "docs/guide.md": "# Guide\nThe port must be free.\n- HTTP 404: missing\n- HTTP 500: broken",
    "docs/requirements.txt": "sphinx>=7",
}


def test_ordinary_docs_give_nothing(read):
    assert contents(read(ORDINARY, named=[])) == []


@pytest.mark.parametrize(
    "text",
    [
        "- FR-1: One.\n- FR-2: Two.\n- FR-3: Three.",
        "".join(f"## LAI-{n}: Laina\nSen täytyy toimia.\n" for n in (1, 2, 3)),
        "".join(f"- The desk shall do thing {n}.\n" for n in (1, 2, 3)),
        "# Functional Requirements\n- Lend books\n- Renew loans\n- It must count coins",
    ],
)
def test_a_file_is_found_by_what_it_holds(read_settled, text):
    assert len(ids(read_settled({"docs/kirjasto.md": text}, named=[]))) == 3


def test_a_plan_that_cites_ids_is_not_taken_for_their_source(read):
    items = "".join(f"- FR-{n}: {{0}} {n}.\n" for n in (1, 2, 3))
    plan = items.format("Done in week") + "\n## Rules\nEach commit must be signed."
    found = read({"docs/plan.md": plan, "requirements.md": items.format("Thing")}, named=[])
    assert [row[2] for row in contents(found)] == ["Thing 1.", "Thing 2.", "Thing 3."]


def test_an_id_pattern_that_runs_away_is_stopped(read):
    found = read({"a.md": "## " + "a" * 60}, id_pattern="(a|aa)+b")
    assert "`id-pattern` takes over" in only_message(found)


@pytest.mark.parametrize(
    ("heading", "criteria"),
    [
        ("Requisito 1", "#### Critérios de Aceitação\n1. Primeiro\n2. Segundo"),
        ("要件1", "**受け入れ基準**\n\n1. Primeiro\n2. Segundo"),
        ("1. Fees", "1. Primeiro\n2. Segundo"),
        ("Requirement 1", "#### Acceptance Criteria\n1.1 Primeiro\n1.2 Segundo"),
    ],
)
def test_kiro_in_any_language_and_folder(read, heading, criteria):
    text = f"# Doc\n## Introduction\nText.\n### {heading}\nA story.\n\n{criteria}"
    found = read({".kiro/specs/pay/fees/requirements.md": text}, named=[])
    assert [(name, text) for name, _, text in contents(found)] == [
        ("pay/fees/1", "A story."),
        ("pay/fees/1.1", "Primeiro"),
        ("pay/fees/1.2", "Segundo"),
    ]


def test_two_modules_with_a_feature_of_one_name(read):
    text = "### Requirement 1\n#### Acceptance Criteria\n1. It SHALL work"
    found = read({f"{m}/.kiro/specs/login/requirements.md": text for m in "ab"}, named=[])
    assert ids(found) == ["a/login/1", "a/login/1.1", "b/login/1", "b/login/1.1"]
    assert found.by_id["b/login/1.1"].parents == ("b/login/1",)


def test_spec_kit_in_another_language(read):
    text = "### Historia de usuario 1 - Entrar (Prioridad: P1)\n## Requisitos\n- **FR-001**: Uno"
    found = read({"shop/specs/001-login/spec.md": text}, named=[])
    assert fields(found, "id", "expects_code") == [
        ("001-login/US1", False),
        ("001-login/FR-001", True),
    ]


@pytest.mark.parametrize("named", [[], ["openspec"], ["openspec/specs"]])
def test_openspec(read, named):
    spec = "## Purpose\nIt must do.\n## Requirements\n### Requirement: {}\nIt SHALL work.\n"
    spec += "#### Scenario: Usual\n- **WHEN** asked\n"
    files = {
        "openspec/specs/fees/spec.md": spec.format("Late fee")
        + "### Requirement: Cap\n**ID**: F-2",
        "openspec/specs/loans/spec.md": spec.format("Renewal"),
        "openspec/changes/archive/old/specs/fees/spec.md": spec.format("Old fee"),
        "openspec/project.md": "The code must be tidy.",
    }
    found = read(files, named)
    assert ids(found) == ["fees/late-fee", "fees/F-2", "loans/renewal"]
    assert contents(found)[0][1:] == ("Late fee", "It SHALL work.\n\nScenario: Usual\n- WHEN asked")
    assert found.cited_as("F-2") == [found.by_id["fees/F-2"]]


def test_a_title_that_starts_like_an_id_is_kiros(read):
    text = "### Requirement 2: S3 storage\n#### Acceptance Criteria\n2.1. It keeps:\n   - files"
    found = read({".kiro/specs/a/requirements.md": text}, named=[])
    assert contents(found) == [("a/2", "S3 storage", ""), ("a/2.1", "", "It keeps:\n- files")]


def test_an_id_that_wrapping_puts_at_the_start_of_a_line_is_cited(read):
    text = "- FR-1: One.\n- FR-2: The fee is waived in that case\n  (FR-1); else it is due."
    assert ids(read({"a.md": text})) == ["FR-1", "FR-2"]


def test_use_cases_whose_titles_are_plain_lines(read_settled):
    case = "{}\nActor: A member\nPrecondition: None\nBasic flow:\n1. One step\n2. Another\n\n"
    text = case.format("Pay a fee") + case.format("Renew a loan") + "Glossary\n\nFee: coins"
    found = read_settled({"docs/UserStories.txt": text}, named=[])
    assert ids(found) == ["pay-a-fee", "renew-a-loan"]
    assert found.requirements[1].text.endswith("- Another")


def test_sections_that_share_their_fields(read_settled):
    text = "".join(f"## {name}\n- Goal: It is done.\n- Post: All is well.\n" for name in "ABC")
    assert ids(read_settled({"a.md": text})) == ["a", "b", "c"]


def test_a_heading_over_a_table_with_its_own_id_is_its_title(read):
    text = "## 用例1：Pay\n| ID | UC-001 |\n|-|-|\n| Name | Pay a fee |"
    assert contents(read({"a.md": text})) == [("UC-001", "Pay a fee", "")]


def test_names_and_descriptions_count_only_under_the_title_requirements(read_settled):
    table = "| Name | Description |\n|-|-|\n| {} | It is so. |\n"
    text = "# Bank\n## Requirements\n" + table.format("Lock") + "## Ports\n" + table.format("Web")
    found = read_settled({"a.md": text})
    assert (fields(found, "id"), problems(found)) == (["lock"], [("a.md", 7, "unread-section")])


def test_contents_without_dots_and_headings_in_a_chapter_of_tests(read):
    contents_page = "1.1 Requirement 1 4\n1.2 Requirement 2 4\n2 Test cases 5\n\nText.\n\n"
    body = "1.1 Requirement 1\n\nIt lends.\n\n1.2 Requirement 2\n\nIt renews.\n\n"
    tests = "2 Test cases\n\n2.1 Requirement 1\n\nTry to borrow."
    found = read({"srs.txt": contents_page + body + tests})
    assert contents(found) == [("1", "", "It lends."), ("2", "", "It renews.")]


def test_an_openspec_proposal_adds_drafts_under_the_ids_that_they_will_keep(read):
    item = "### Requirement: {}\nIt SHALL {}.\n"
    change = "## ADDED Requirements\n" + item.format("Cap", "stop")
    change += "## MODIFIED Requirements\n" + item.format("Fee", "double")
    files = {
        "openspec/specs/fees/spec.md": item.format("Fee", "grow"),
        "openspec/changes/cap/specs/fees/spec.md": change,
        "openspec/changes/cap/proposal.md": "It must be done.",
        "openspec/changes/name/specs/fees/spec.md": "## RENAMED Requirements\n- FROM: Fee",
    }
    found = read(files, named=[])
    assert problems(found) == [("openspec/changes/cap/specs/fees/spec.md", 5, "open-change")]
    assert fields(found, "id", "text", "expects_code") == [
        ("fees/cap", "It SHALL stop.", False),
        ("fees/fee", "It SHALL grow.", True),
    ]


def test_a_list_of_needed_programs_is_no_specification(read):
    assert contents(read({"requirements.md": "- chmod\n- grep\n- sed\n- tar"}, named=[])) == []


@pytest.mark.parametrize("headings", [("P0", "P1"), ("S3", "Disk")])
def test_priorities_and_products_are_no_ids(read, headings):
    text = "## {}\n- It shall lend.\n## {}\n- It shall renew.".format(*headings)
    assert ids(read({"a.md": text})) == ["lend", "renew"]


def test_a_definition_under_assumptions_beats_a_line_of_contents(read):
    text = "UC-1: Pay........ 3\n\n## Assumptions\nNone.\n\n**UC-1: Pay**\n\nAt the desk."
    assert contents(read({"a.md": text})) == [("UC-1", "Pay", "At the desk.")]


def test_the_prose_chapters_of_openfasttrace_are_left_alone(read):
    rules = "".join(f"- Keep the {name} layer thin\n" for name in "abcde")
    files = {"doc/spec/design.md": "`dsn~a~1`", "doc/spec/quality_requirements.md": rules}
    assert ids(read(files, named=[])) == ["dsn~a"]


def test_a_designs_series_counts_only_if_it_demands_something(read):
    text = "".join(f"## D-{n}: Choice\nIt {{0}} small.\n" for n in (1, 2, 3))
    assert ids(read({"docs/design.md": text.format("is")}, named=[])) == []
    assert len(ids(read({"docs/design.md": text.format("shall be")}, named=[]))) == 3


def test_an_unfinished_kiro_file_is_reported(read):
    path = ".kiro/specs/a/requirements.md"
    found = read({path: "# Doc\nTo be written.", "requirements.md": FIRST}, named=[])
    assert (fields(found, "id"), problems(found)) == (["REQ-1"], [(path, None, "no-requirements")])


def test_a_barren_file_in_a_named_folder_is_reported_unless_it_is_background(read):
    files = {"s/a.md": FIRST, "s/loans.md": "Books are lent.", "s/glossary.md": "Loan: a book."}
    assert problems(read(files, named=["s"])) == [("s/loans.md", None, "no-requirements")]


def test_use_cases_with_an_actor_and_steps(read_settled):
    text = "".join(f"## {name}\nActor: Member\n\n1. Scan\n" for name in ("Borrow", "Return"))
    assert ids(read_settled({"docs/use-cases.md": text}, named=[])) == ["borrow", "return"]


def test_a_need_in_myst(read):
    found = read({"a.md": "```{req} Late fee\n:id: R_1\n\nLate days *cost*.\n```"})
    assert contents(found) == [("R_1", "Late fee", "Late days cost.")]


def test_ids_without_a_space_after_them_under_a_lead_in(read):
    text = "It must be able to:\n\nReq.1. Lend books.\n\nReq.2.Renew loans."
    assert contents(read({"a.md": text})) == [
        ("Req.1", "", "Lend books."),
        ("Req.2", "", "Renew loans."),
    ]


def test_the_sections_of_an_appendix_are_no_requirements(read):
    assert ids(read({"a.md": FIRST + "## B.1 Tables\nOne.\n## B.2 Ports\nTwo."})) == ["REQ-1"]


def test_a_table_of_demands_without_a_header(read):
    table = "|===\n|Limit |The desk must count the tries.\n|Lock |The desk must lock it.\n|==="
    assert [row[1:] for row in contents(read({"a.adoc": table}))] == [
        ("Limit", "The desk must count the tries."),
        ("Lock", "The desk must lock it."),
    ]
