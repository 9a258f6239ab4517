"""Code that names a requirement in a plain remark is suggested for it, and never confirmed."""

import pytest

from support.projects import RAFFLE, edit, write

SHOP = """
    class Cart {
        /** %s */
        void addItem(Item item) { if (item.price() > 0) items.add(item); }
    }
"""


def named(rows):
    found = (row for row in rows if any("it names" in each for each in row["reasons"]))
    return {(row["requirement"], row["code"], row["status"], row["score"] >= 0.5) for row in found}


@pytest.mark.parametrize(
    "remark",
    ["/* REQ-2: by lot */", "/* (see REQ-02.) */", "/* [REQ 2] */", 'log("[REQ-2] drawn");'],
)
def test_an_id_in_a_method_suggests_it(library, trace, remark):
    text = (library / RAFFLE).read_text()
    body = text.index("{", text.index("drawWinners")) + 1
    (library / RAFFLE).write_text(text[:body] + remark + text[body:])
    assert named(trace(library)) == {("REQ-2", "Raffle#drawWinners", "suggested", True)}


def test_an_id_above_a_type_suggests_the_type(library, trace):
    edit(library / RAFFLE, "\npublic ", "\n/** @see REQ-2 */\npublic ")
    assert named(trace(library)) == {("REQ-2", "Raffle", "suggested", True)}


@pytest.mark.parametrize("remark", ["REQ-200", "PREQ-2", "REQ-2.1", "REQ-2b", "@req REQ-2", "2"])
def test_another_name_or_a_marker_is_no_hint(library, trace, remark):
    write(library, {"src/Cart.java": SHOP % remark})
    assert named(trace(library)) == set()


def test_kiros_numbers(tmp_path, trace):
    specification = """
        # Requirements Document

        ### Requirement 1

        **User Story:** As a pilot, I want a flight plan, so that I can take off.

        #### Acceptance Criteria

        1. WHEN a plan is filed THEN the system SHALL check the weather
        2. WHEN a plan is late THEN the system SHALL warn the tower
        3. WHEN a plan is withdrawn THEN the system SHALL free its slot
    """
    files = {".kiro/specs/plans/requirements.md": specification}
    write(tmp_path, files | {"src/Cart.java": SHOP % "Requirements: 1.1, 1.3."})
    assert {each[0] for each in named(trace(tmp_path))} == {"plans/1.1", "plans/1.3"}


def test_an_id_of_two_features_means_the_one_that_fits(tmp_path, trace):
    def specification(*rules):
        items = (f"- **FR-00{n}**: The system MUST {rule}.\n" for n, rule in enumerate(rules, 1))
        return "# Feature\n\n## Requirements\n\n" + "".join(items)

    write(
        tmp_path,
        {
            "specs/001-login/spec.md": specification("check the password", "lock the account"),
            "specs/002-cart/spec.md": specification("add an item to the cart", "sum the prices"),
            "src/Cart.java": SHOP % "FR-001",
            "src/Login.java": """
                class Login {
                    // FR-001
                    void checkPassword(String password) { if (!matches(password)) deny(); }
                }
            """,
        },
    )
    assert {each[:2] for each in named(trace(tmp_path))} == {
        ("001-login/FR-001", "Login#checkPassword"),
        ("002-cart/FR-001", "Cart#addItem"),
    }
