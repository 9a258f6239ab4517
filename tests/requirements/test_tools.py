import pytest

from reqlens.requirements.model import CodeReference
from requirements.results import contents, fields, problems


def test_strictdoc(read):
    files = {
        "a.sdoc": """
            [DOCUMENT]
            TITLE: Bank

            [GRAMMAR]
            ELEMENTS:
            - TAG: REQUIREMENT

            [[SECTION]]
            UID: SECTION-1
            TITLE: Login

            [REQUIREMENT]
            UID: REQ-1
            STATUS: Active
            TITLE: Lockout
            STATEMENT: >>>
            Lock ``it``.
            [REQUIREMENT]
            UID: REQ-9
            <<<
            RELATIONS:
            - TYPE: Child
              VALUE: REQ-2
            - TYPE: File
              VALUE: src/Auth.java
              LINE_RANGE: 10, 14
            - TYPE: File
              PATH: src/Auth.java
              ELEMENT: function
              ID: Auth.lock

            [[/SECTION]]

            [REQUIREMENT]
            STATEMENT: Has no id.

            [DOCUMENT_FROM_FILE]
            FILE: b.sdoc
        """,
        "b.sdoc": "[FEATURE]\nUID: REQ-2\nSTATEMENT: Count.\n\n[DOCUMENT_FROM_FILE]\nFILE: a.sdoc",
    }
    found = read(files, named=["a.sdoc"])
    assert fields(found, "id", "text", "status", "parents") == [
        ("REQ-1", "Lock it.\n[REQUIREMENT]\nUID: REQ-9", "Active", ()),
        ("REQ-2", "Count.", "", ("REQ-1",)),
    ]
    assert found.by_id["REQ-1"].references == (
        CodeReference("src/Auth.java", 10),
        CodeReference("src/Auth.java", keyword="lock"),
    )
    assert problems(found) == [("a.sdoc", 34, "missing-id")]


def test_strictdoc_in_markdown(read):
    found = read(
        {
            "a.md": """
        # Bank

        **UID**: DOC

        ## Safety

        **UID**: SYS-1

        Be safe.

        ## Lockout

        **UID**: REQ-1 \\
        **Status**: Active
        **Relations**:
        - **Type**: Parent \\
          **ID**: SYS-1
        - **Type**: File \\
          **Path**: Auth.java

        **Statement**: Lock it.
    """
        }
    )
    assert contents(found) == [("SYS-1", "Safety", "Be safe."), ("REQ-1", "Lockout", "Lock it.")]
    assert fields(found, "status", "parents", "references")[1] == (
        "Active",
        ("SYS-1",),
        (CodeReference("Auth.java"),),
    )


def test_doorstop(read):
    files = {
        "any/.doorstop.yml": "settings: {prefix: REQ}",
        "any/REQ001.yml": """
            header: Lockout
            text: |
              Lock **it**.
            links:
            - SYS001: abc
            references:
            - {type: file, path: src/Auth.java, keyword: lock}
            ref: Counter.java
        """,
        "any/REQ002.yml": "active: false\ntext: Gone",
        "any/REQ003.yml": "normative: false\ntext: A note\nlinks: [REQ001]",
        "any/REQ004.yml": "text: [",
        "any/system/.doorstop.yml": "settings: {prefix: SYS, itemformat: markdown}",
        "any/system/SYS001.md": "---\nactive: true\n---\n\n# Safety\n\nBe safe.\n",
        "reqs/.doorstop.yml": "settings: {prefix: OLD}",
        "reqs/.doorstop.skip": "",
        "reqs/OLD001.md": "---\nactive: true\n---\nSkipped",
    }
    found = read(files, named=[])
    assert fields(found, "id", "title", "text", "parents", "expects_code") == [
        ("REQ001", "Lockout", "Lock it.", ("SYS001",), True),
        ("REQ003", "", "A note", ("REQ001",), False),
        ("SYS001", "Safety", "Be safe.", (), True),
    ]
    assert found.by_id["REQ001"].references == (
        CodeReference("src/Auth.java", keyword="lock"),
        CodeReference("Counter.java"),
    )
    assert [(path, code) for path, _, code in problems(found)] == [
        ("any/REQ004.yml", "unreadable-file")
    ]


@pytest.mark.parametrize(
    ("filters", "selected"),
    [
        ("""requirement_ids: {includes: [A1]}, custom: {includes: 'ids == "B1"'}""", "A1 B1"),
        ("""custom: {excludes: 'ids == "sys:A1", "B1"'}""", "A2"),
        ("""custom: {includes: '(ids == /A.*/ and ids != "A1") or ids == "B1"'}""", "A2 B1"),
        ("""custom: {includes: 'not ids == "A1" or ids == "B1"'}""", "A2"),
        ("""custom: {includes: 'ids == A1'}""", None),
    ],
)
def test_the_custom_filters_of_reqstool(read, filters, selected):
    files = {
        "a/requirements.yml": f"""
            metadata: {{urn: a}}
            imports: {{local: [{{path: ../sys}}]}}
            filters: {{sys: {{{filters}}}}}
            requirements: []
        """,
        "sys/requirements.yml": """
            metadata: {urn: sys}
            requirements: [{id: A1, title: One}, {id: A2, title: Two}, {id: B1, title: Three}]
        """,
    }
    found = read(files, named=["a/requirements.yml"])
    assert [each.id for each in found.requirements if each.expects_code] == (selected or "").split()
    assert [code for *_, code in problems(found)] == ([] if selected else ["unreadable-file"])


def test_reqstool(read):
    files = {
        "bank/requirements.yml": """
            metadata: {urn: bank}
            imports:
              local: [{path: ../system}]
            filters:
              sys: {requirement_ids: {excludes: [REQ_9]}}
            requirements:
              - id: REQ_1
                title: Lockout
                description: Lock it.
                references: {requirement_ids: ["sys:REQ_1"]}
              - {id: 1.10, title: Hosting, implementation: platform}
              - {id: REQ_3, title: Old, lifecycle: {state: obsolete}}
        """,
        "bank/software_verification_cases.yml": """
            cases:
              - {id: SVC_1, requirement_ids: [REQ_1, "sys:REQ_9"]}
        """,
        "system/requirements.yml": """
            metadata: {urn: sys}
            requirements: [{id: REQ_1, title: Safety}, {id: REQ_9, title: Audit}]
        """,
    }
    found = read(files, named=["bank/requirements.yml"])
    assert problems(found) == []
    assert fields(found, "id", "parents", "expects_code") == [
        ("bank:REQ_1", ("sys:REQ_1",), True),
        ("1.10", (), False),
        ("REQ_3", (), False),
        ("sys:REQ_1", (), True),
        ("REQ_9", (), False),
    ]
    assert fields(found, "line", "last_line")[0] == (7, 10)
    assert [each.id for each in found.cited_as("SVC_1")] == ["bank:REQ_1", "REQ_9"]
    assert not found.is_ambiguous("SVC_1")
    assert found.is_ambiguous("REQ_1")


def test_a_missing_dash_in_yaml_loses_nothing_in_silence(read):
    found = read({"a.yml": "requirements:\n  - id: A\n    title: One\n    id: B\n"})
    assert problems(found) == [("a.yml", 4, "malformed-row")]


FEATURE = """
    Feature: Login
      Scenario: Right password
        Given a member
      @REQ-1 @slow
      Rule: Lockout
        Scenario Outline: Wrong password
          Given <n> failures
          Examples:
            | n |
            | 5 |
"""


def test_gherkin(read):
    german = "# language: de\nFunktionalität: PIN\n @REQ-1\n Szenario: Sperre\n  Wenn es scheitert"
    found = read({"login.feature": FEATURE, "pin.feature": german})
    assert contents(found) == [
        ("login/right-password", "Right password", "Given a member"),
        (
            "REQ-1",
            "Lockout",
            "Wrong password\nGiven <n> failures\nn\n5\n\nSperre\nWenn es scheitert",
        ),
    ]
    assert fields(found, "line", "last_line") == [(2, 3), (5, 10)]


def test_a_tagged_scenario_yields_to_the_requirement_that_it_tests(read):
    found = read({"login.feature": FEATURE, "a.md": "## REQ-1: Defined here"})
    assert contents(found)[-1] == ("REQ-1", "Defined here", "")


def test_a_folder_of_text_files(read):
    files = {
        "cases/UC10.txt": "A sentence that is wrapped\nover two lines.",
        "cases/UC2.txt": "UC2: Lockout\n\nKeeps a List<String>.",
        "cases/UC3.md": "# Fees\n\nShown.",
        "cases/README.txt": "About these files",
        "cases/empty.txt": "",
    }
    found = read(files, named=["cases"])
    assert fields(found, "id", "title", "text") == [
        ("UC2", "Lockout", "Keeps a List<String>."),
        ("UC3", "Fees", "Shown."),
        ("UC10", "", "A sentence that is wrapped\nover two lines."),
    ]
    assert problems(found) == [("cases/empty.txt", None, "no-requirements")]


def test_a_named_text_file_can_be_a_table_or_a_list(read):
    files = {"a.txt": "ID\tText\nA-1\tOne".encode("utf-16"), "b.txt": "B-1: Two\nB-2: Three\n"}
    assert contents(read(files)) == [("A-1", "", "One"), ("B-1", "", "Two"), ("B-2", "", "Three")]


def test_gherkin_backgrounds_and_scenarios_of_one_name(read):
    text = """
        Feature: Loans
          Background:
            Given a desk
          Rule: Adults
            Background:
              Given an adult
            Scenario: Limit
              Then ten
          Rule: Children
            Scenario: Limit
              Then three
    """
    assert contents(read({"a.feature": text})) == [
        ("a/adults/limit", "Limit", "Given a desk\nGiven an adult\nThen ten"),
        ("a/children/limit", "Limit", "Given a desk\nThen three"),
    ]


def test_strictdoc_fields_with_hyphens_and_test_cases(read):
    text = """
        [REQUIREMENT]
        UID: A-1
        STATEMENT: It locks.
        FIT-CRITERION: >>>
        UID: is shown on the screen
        <<<

        [TEST_CASE]
        UID: T-1
        TITLE: Try it
    """
    assert fields(read({"a.sdoc": text}), "id", "text", "expects_code") == [
        ("A-1", "It locks.\n\nUID: is shown on the screen", True),
        ("T-1", "", False),
    ]
