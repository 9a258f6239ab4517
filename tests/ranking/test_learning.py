"""What the ranker learns from the team's decisions and from its commits."""

import pytest

from support.projects import LOANS, MAIN, RAFFLE, REQUIREMENTS, made_up_code, place_of
from support.repositories import commit, git

WAIVERS = f"{MAIN}/fines/FineAccount.java"


def at(library, path, word):
    return f"{path}:{place_of((library / path).read_text(), word)[0] + 1}"


def row_of(rows, requirement, code):
    return next((r for r in rows if (r["requirement"], r["code"]) == (requirement, code)), None)


def test_a_confirmation_lifts_the_method_that_calls_it(library, command, trace):
    def rank():
        rows = [row for row in trace(library, "--top", "60") if row["requirement"] == "REQ-13"]
        return [row["code"] for row in rows if row["status"] != "confirmed"].index(
            "LoanService#renew"
        )

    before = rank()
    assert command("confirm", "REQ-13", "HoldQueue#hasWaiting", "--root", library).status == 0
    assert rank() < before - 1


def test_a_suggestion_names_the_confirmed_code_next_to_it(library, command, trace):
    assert command("confirm", "REQ-10", "LoanService#enforceLimit", "--root", library).status == 0
    caller = row_of(trace(library), "REQ-10", "LoanService#checkOut")
    assert "calls enforceLimit, which is linked to REQ-10" in caller["reasons"]


@pytest.mark.parametrize(("verb", "is_higher"), [("confirm", True), ("reject", False)])
def test_a_decision_carries_over_to_a_similar_requirement(library, command, trace, verb, is_higher):
    with (library / REQUIREMENTS).open("a") as stream:
        stream.write("\n### REQ-21: Waiving fees\n\nA librarian can waive a member's late fees.\n")
    before = row_of(trace(library, "--top", "40"), "REQ-21", "FineAccount#pay")
    assert command(verb, "REQ-17", at(library, WAIVERS, "pay("), "--root", library).status == 0
    after = row_of(trace(library, "--top", "40"), "REQ-21", "FineAccount#pay")
    assert (after["score"] > before["score"]) == is_higher
    assert abs(after["score"] / before["score"] - 1) > 0.2


def test_a_type_is_rejected_with_its_methods(library, command, trace):
    assert command("reject", "REQ-11", LOANS, "--members", "--root", library).status == 0
    for level in ("method", "file"):
        rows = trace(library, "--top", "50", "--level", level)
        assert {r["requirement"] for r in rows if r["path"] == LOANS} >= {"REQ-9", "REQ-12"}
        assert "REQ-11" not in {row["requirement"] for row in rows if row["path"] == LOANS}


def change_the_draw(library, message, more=()):
    commit(library, "Start", {})
    text = (library / RAFFLE).read_text().replace("limit(prizes)", "limit(prizes + 1)")
    commit(library, message, {RAFFLE: text, **dict(more)})
    return git(library, "rev-parse", "--short=7", "HEAD").strip()


@pytest.mark.parametrize(
    "message", ["REQ-20: spare", "Spare (req-20).", "From REQ-20-spare-winner"]
)
def test_a_commit_that_names_a_requirement_suggests_what_it_changed(library, trace, message):
    name = change_the_draw(library, message)
    rows = [row for row in trace(library) if row["path"] == RAFFLE]
    assert [(r["requirement"], r["code"]) for r in rows] == [("REQ-20", "Raffle#drawWinners")]
    assert {row["reasons"][0] for row in rows} == {f"changed in {name}, which names REQ-20"}
    assert {row["status"] for row in rows} == {"suggested"}


@pytest.mark.parametrize("message", ["REQ-200: spare", "PREQ-20", "Draw 20 winners"])
def test_a_longer_or_other_name_is_no_mention(library, trace, message):
    change_the_draw(library, message)
    assert not [row for row in trace(library) if row["path"] == RAFFLE]


def test_a_sweeping_commit_counts_for_little(library, trace):
    change_the_draw(library, "REQ-20 and much else", made_up_code(40, methods=4))
    assert not [row for row in trace(library) if row["requirement"] == "REQ-20"]


def test_a_method_is_followed_through_a_move_and_forgotten_when_deleted(library, trace):
    change_the_draw(library, "REQ-20")
    text, moved = (library / RAFFLE).read_text(), f"{MAIN}/fun/Raffle.java"
    commit(library, "Move", {RAFFLE: None, moved: text.replace(".games;", ".fun;")})
    assert row_of(trace(library), "REQ-20", "Raffle#drawWinners")["path"] == moved
    commit(library, "Drop", {moved: text[: text.index("    public List<String> draw")] + "}"})
    assert not [r for r in trace(library) if r["requirement"] == "REQ-20" and r["method"]]


def test_history_is_not_needed(library, trace, tmp_path, monkeypatch):
    change_the_draw(library, "REQ-20")
    git(tmp_path, "clone", "-q", "--depth=1", library.as_uri(), "shallow")
    # A shallow clone's oldest commit seems to add every file.
    plain = trace(tmp_path / "shallow")
    assert "REQ-20" not in {row["requirement"] for row in plain}
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        assert trace(library) == plain
    (library / "reqlens.toml").write_text("[suggestions]\nhistory = false\n")
    assert trace(library) == plain


def test_a_file_that_could_not_be_parsed_in_an_old_commit_stops_nothing(library, trace):
    table = "class Table {" + " " * 20_000 + "void m() {} }"
    change_the_draw(library, "REQ-20", {"Table.java": table})
    commit(library, "Drop the table", {"Table.java": None})
    assert row_of(trace(library), "REQ-20", "Raffle#drawWinners")
