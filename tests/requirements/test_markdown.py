import pytest

from requirements.results import contents, fields, problems


def test_ids_in_headings_items_paragraphs_and_tables(read):
    found = read(
        {
            "a.md": """
        # Bank

        ## Login

        ### REQ-1: Account *lockout*

        Five wrong [passwords](x.md) lock it.<!-- hidden -->

        #### Details

        - keeps a List<String>

        ## Payments

        - **REQ-2**: Transfers are signed.
          - even small ones
        - [x] REQ-3 - Fees are shown.

        REQ-4: First line.
        REQ-5: Second line.

        ## Table

        | ID | Title | Description |
        |---|---|---|
        | REQ-6 | Limits | At most `1000` |
    """
        }
    )
    assert contents(found) == [
        (
            "REQ-1",
            "Account lockout",
            "Five wrong passwords lock it.\n\nDetails\n- keeps a List<String>",
        ),
        ("REQ-2", "", "Transfers are signed.\n- even small ones"),
        ("REQ-3", "", "Fees are shown."),
        ("REQ-4", "", "First line."),
        ("REQ-5", "", "Second line."),
        ("REQ-6", "Limits", "At most 1000"),
    ]
    assert fields(found, "line") == [5, 15, 17, 19, 20, 26]
    assert found.by_id["REQ-1"].last_line == 11


@pytest.mark.parametrize(
    ("heading", "identifier"),
    [
        ("REQ-1 Lockout", "REQ-1"),
        ("[REQ-1] Lockout", "REQ-1"),
        ("3.2 REQ-1.4 — Lockout", "REQ-1.4"),
        ("Lockout (SRS_AUTH_12)", "SRS_AUTH_12"),
        ("`UC1`: Lockout", "UC1"),
        ("LOG-1 Lockout", "LOG-1"),
        ("req-1: Lockout", "req-1"),
        ("ТРЕБ-1: Lockout", "ТРЕБ-1"),
        ("需求-1：Lockout", "需求-1"),
        ("REQ-1:\xa0Lockout", "REQ-1"),
        ("✅ REQ-1: Lockout", "REQ-1"),
        (":white_check_mark: REQ-1 Lockout", "REQ-1"),
        ("Requirement REQ-1: Lockout", "REQ-1"),
        ("Feature F-1: Lockout", "F-1"),
        ("REQ\u20111: Lockout", "REQ-1"),
        ("FR 4: Lockout", "FR 4"),
        ("FR - 4: Lockout", "FR-4"),
        ("[Must] REQ-1 Lockout", "REQ-1"),
        ("FR#4 Lockout", "FR-4"),
        ("FR.4 Lockout", "FR.4"),
        ("RF01 - Lockout", "RF01"),
        ("FR-060A: Lockout", "FR-060A"),
        ("REQ-LOCK: Lockout", "REQ-LOCK"),
        ("Requirement 1.1.1 Lockout", "1.1.1"),
        ("User Story 5: Lockout", "US5"),
        ("Caso de uso 2: Lockout", "UC2"),
        ("Use case 3, UC3 - Lockout", "UC3"),
        ("Lockout\n**Código:** RF-1", "RF-1"),
        ("Lockout\nID: REQ-1", "REQ-1"),
    ],
)
def test_shapes_of_a_heading(read, heading, identifier):
    found = read({"a.md": f"## {heading}\n\nText.\n"})
    assert contents(found) == [(identifier, "Lockout", "Text.")]


def test_mentions_and_lookalikes_are_not_requirements(read):
    found = read(
        {
            "a.md": """
        - [REQ-1: One](#req-1)

        | ID | Title |
        |---|---|
        | REQ-1 | One |

        ## S3 storage
        ## UTF-8: everywhere
        ## REQ-1: One
        - AC-1: It works.
        - P1: first
        - P2: later
        - SHA-256: is the hash.

        REQ-9 is related.
        ```
        ## REQ-7: In a fence
        ```
        ## REQ-2: Two
        - AC-1: It works too.
    """
        }
    )
    assert [row[0] for row in contents(found)] == ["REQ-1", "REQ-2"]
    assert found.by_id["REQ-2"].text == "- AC-1: It works too."


def test_nesting_and_fields_give_parents_and_status(read):
    found = read(
        {
            "a.md": """
        ## REQ-1: One
        ### REQ-2: Two
        Status: Draft

        Status: 404 is returned.
        ## REQ-3: Three
        **Parent:** REQ-2
    """
        }
    )
    assert fields(found, "parents", "status", "expects_code", "text") == [
        ((), "", True, ""),
        (("REQ-1",), "Draft", False, "Status: 404 is returned."),
        (("REQ-2",), "", True, ""),
    ]


def test_table_with_a_header_in_another_language(read):
    found = read({"a.md": "| Kennung | Wortlaut |\n|-|-|\n| ANF-1 | Konto wird gesperrt |\n"})
    assert contents(found) == [("ANF-1", "", "Konto wird gesperrt")]


def test_an_empty_line_does_not_end_a_table(read):
    table = "| ID | Text |\n|-|-|\n| A-1 | One |\n\n| A-2 | Two |\n\n"
    found = read({"a.md": table + "| Text | ID |\n|-|-|\n| Three | A-3 |"})
    assert contents(found) == [("A-1", "", "One"), ("A-2", "", "Two"), ("A-3", "", "Three")]
    assert fields(found, "line") == [3, 5, 9]


@pytest.mark.parametrize(
    "text",
    ["## A-1: One\n```\n## A-2: Two", "## A-1: One\n<!--\n- A-2: Two", "a~b~1\n```\na~c~1"],
)
def test_an_unclosed_block_that_hides_requirements_is_reported(read, text):
    assert problems(read({"a.md": text})) == [("a.md", 2, "malformed-row")]


def test_openfasttrace_items_beside_other_ids(read):
    found = read({"a.md": "## A-1: One\n`req~a~1` (new)\n\n`req~a~1` is it.\n## A-2: Two"})
    assert [row[0] for row in contents(found)] == ["req~a", "A-2"]


def test_own_id_pattern(read):
    found = read({"a.md": "## auth.lock: Lockout\n## REQ-1: Not one"}, id_pattern=r"[a-z]+\.[a-z]+")
    assert fields(found, "id") == ["auth.lock"]


WITHOUT_IDS = """
    # Bank
    An introduction.
    ## 1. Account lockout
    Locks it.
    ### Rationale
    Safety.
    ## 2. Fees
    Shown.
    ### Rationale
    Law.
"""


def test_headings_without_ids_in_a_named_file(read_settled):
    assert contents(read_settled({"a.md": WITHOUT_IDS})) == [
        ("account-lockout", "1. Account lockout", "Locks it.\n\nRationale\n\nSafety."),
        ("fees", "2. Fees", "Shown.\n\nRationale\n\nLaw."),
    ]


def test_a_discovered_file_without_ids_is_read_like_a_named_one(read_settled):
    found = read_settled({"requirements.md": WITHOUT_IDS}, named=[])
    assert [row[0] for row in contents(found)] == ["account-lockout", "fees"]


def test_openfasttrace_items(read):
    found = read(
        {
            "a.md": """
        # Login
        ## Lockout
        `req~auth.lockout~2`
        Status: approved

        Locks it.

        Rationale:
        Slows guessing.

        Needs: dsn

        Counter
        -------
        dsn~counter~1

        Counts.
        ```
        req~in-a-fence~1
        ```
        Covers:
        * [`req~auth.lockout~2`](#lockout)
          req~auth.lockout~2

        Needs:
        - impl
        - utest

        <!-- oft:off -->
        `req~off~1`
        <!-- oft:on -->
        `req~prose~1`
    """
        }
    )
    assert contents(found) == [
        ("req~auth.lockout", "Lockout", "Locks it.\n\nRationale:\nSlows guessing."),
        ("dsn~counter", "Counter", "Counts.\n\nreq~in-a-fence~1"),
        ("req~prose", "", ""),
    ]
    assert fields(found, "revision", "needs", "parents", "expects_code", "line") == [
        (2, ("dsn",), (), True, 2),
        (1, ("impl", "utest"), ("req~auth.lockout",), True, 13),
        (1, (), (), False, 32),
    ]


def test_openfasttrace_forwarding_across_files(read):
    found = read(
        {
            "design.md": "* `dsn --> impl, utest : arch~a~1`\n\narch --> dsn : req~a~1\n",
            "system.md": "`req~a~1`\nNeeds: arch\n\n`utest~b~1`\nCovers:\n- dsn~a~1\n",
        }
    )
    assert problems(found) == []
    assert found.by_id["req~a"].needs == ("impl", "utest")
    assert found.cited_as("dsn~a~1") == [found.by_id["req~a"]]
    assert found.by_id["utest~b"].parents == ("req~a",)


def test_openfasttrace_in_restructuredtext(read):
    found = read({"a.rst": "Lockout\n~~~~~~~\n``req~a~1``\n\nLocks it.\n\nNeeds: impl\n"})
    assert contents(found) == [("req~a", "Lockout", "Locks it.")]


SPEC_KIT = """
    # Feature Specification: Login
    ### User Story 1 - Sign in (Priority: P1)
    A member signs in.
    ### Functional Requirements
    - **FR-001**: System MUST lock
    - **FR-002**: System MUST keep it for [NEEDS CLARIFICATION: how long?]
    ### Measurable Outcomes
    - **SC-001**: Fewer calls
"""


@pytest.mark.parametrize("named", [[], ["specs"]])
def test_spec_kit_ids_are_qualified(read, named):
    files = {
        "specs/001-login/spec.md": SPEC_KIT,
        "specs/001-login/tasks.md": "- [ ] T001 Create it\n- [ ] T002 Test it",
        "specs/001-login/checklists/requirements.md": "- [ ] CHK001 One\n- [ ] CHK002 Two",
        "specs/002-fees/spec.md": "- **FR-001**: System MUST charge",
        "specs/003-new/spec.md": "# Feature Specification: [FEATURE NAME]\n- **FR-001**: [what]",
    }
    found = read(files, named)
    assert fields(found, "id", "expects_code") == [
        ("001-login/US1", False),
        ("001-login/FR-001", True),
        ("001-login/FR-002", True),
        ("001-login/SC-001", False),
        ("002-fees/FR-001", True),
    ]
    assert found.is_ambiguous("FR-001")
    assert not found.is_ambiguous("FR-002")
    assert [each.id for each in found.cited_as("FR-002")] == ["001-login/FR-002"]


def test_kiro_criteria_are_children(read):
    text = """
        ## Glossary
        - **User**: A person
        ### Requirement 2: Lockout
        **User Story:** As an owner, I want safety.
        #### Acceptance Criteria
        1. WHEN a login fails THEN count it
        1. WHEN five fail THEN lock
           - for an hour
    """
    found = read({".kiro/specs/login/requirements.md": text}, named=[])
    assert contents(found) == [
        ("login/2", "Lockout", "As an owner, I want safety."),
        ("login/2.1", "", "WHEN a login fails THEN count it"),
        ("login/2.2", "", "WHEN five fail THEN lock\n- for an hour"),
    ]
    assert found.cited_as("2.2")[0].parents == ("login/2",)
