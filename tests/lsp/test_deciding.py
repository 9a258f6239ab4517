"""Code actions and the ledger's commands."""

import pytest

from reqlens.links.ledger import read_ledger
from support.client import Client
from support.projects import (
    DRAW,
    LOANS,
    RAFFLE,
    RENEW,
    REQUIREMENTS,
    edit,
    place_of,
    unasked_features,
    write,
)

LEDGER = ".reqlens/ledger.jsonl"


@pytest.fixture
def client(library):
    with Client(library) as client:
        client.ready()
        yield client


def actions_on(client, path, word):
    return client.actions(path, place_of((client.root / path).read_text(), word)[0])


def act(client, title, path=LOANS, word="renew("):
    command = actions_on(client, path, word)[title]["command"]
    return client.request(
        "workspace/executeCommand", command=command["command"], arguments=command["arguments"]
    )


def statuses(client, name=RENEW):
    """Of the links between REQ-11 and that code."""
    (listed,) = [each for each in client.command("listRequirements") if each["id"] == "REQ-11"]
    return [link["status"] for link in listed["links"] if link["name"] == name]


def test_confirm_turn_suspect_confirm_again_and_undo(client, library):
    assert act(client, "Confirm REQ-11") is True
    assert "✓ REQ-11: Loan renewal" in client.titles(LOANS)
    assert [each.name for each in read_ledger(library).decisions] == [RENEW]
    place = place_of((library / LOANS).read_text(), "renew(")
    assert "**Confirmed** by" in client.at("textDocument/hover", LOANS, *place)["contents"]["value"]

    for path, old, new, cause in [
        (LOANS, ">= MAX_RENEWALS", "> MAX_RENEWALS", "the code changed"),
        (REQUIREMENTS, "twice", "once", "the requirement changed"),
    ]:
        edit(library / path, old, new)
        client.eventually(lambda: client.flagged(LOANS, "suspect"))
        assert client.flagged(LOANS, "suspect") == [f"The link to REQ-11 is suspect: {cause}"]
        assert "⚠ REQ-11: Loan renewal (suspect)" in client.titles(LOANS)
        card = client.at("textDocument/hover", LOANS, *place)["contents"]["value"]
        assert f"**Suspect**: {cause}" in card
        assert client.command("listReview")[0]["status"] == "suspect"
        assert act(client, "Confirm REQ-11 again")
        client.ready()
        assert (statuses(client), client.flagged(LOANS, "suspect")) == (["confirmed"], [])

    assert act(client, "Undo the confirmation of REQ-11")
    client.ready()
    assert statuses(client) == ["suggested"]


def test_reject_link_and_exempt(client):
    assert act(client, "Reject REQ-11")
    assert statuses(client) == ["rejected"]
    client.ready()
    assert RENEW not in [each["method"] for each in client.command("findCode", query="REQ-11")]
    assert act(client, "Undo the rejection of REQ-11")
    client.ready()
    assert statuses(client) == ["suggested"]

    assert act(client, "Link to another requirement…") is False  # The question is dismissed.
    client.answers["window/showMessageRequest"] = lambda question: question["actions"][0]
    assert act(client, "Link to another requirement…")
    assert statuses(client) == ["confirmed"]

    assert client.command("exempt", uri=client.uri(RAFFLE), name=DRAW, reason="For the festival")
    assert client.command("listReasons")[:2] == ["For the festival", "Infrastructure"]
    assert act(client, "Exempt from tracing…", RAFFLE, "class Raffle")
    client.ready()
    assert client.diagnostics[RAFFLE] == []
    hover = client.at("textDocument/hover", RAFFLE, *place_of(client.open(RAFFLE), "Raffle"))
    assert "**Needs no requirement:** For the festival" in hover["contents"]["value"]
    assert actions_on(client, RAFFLE, "tickets.add") == {}


def test_a_broken_link_can_be_moved_to_the_proposed_method(client, library):
    assert act(client, "Confirm REQ-11")
    edit(library / LOANS, "renew(Loan loan) {", "renew(Loan loan, int days) {")
    client.eventually(lambda: client.flagged(LOANS, "broken"))
    assert act(client, "Move REQ-11 here from LoanService#renew(Loan)")
    assert statuses(client, RENEW.replace("Loan)", "Loan,int)")) == ["confirmed"]


def test_a_refused_decision_says_why_and_writes_nothing(client, library):
    subject = {"uri": client.uri(LOANS), "name": RENEW, "requirement": "REQ-11"}
    for path in (LOANS, REQUIREMENTS):
        saved = client.open(path)
        client.change(path, saved + " ")
        assert client.command("listUnsaved", **subject) == [client.uri(path)]
        assert client.command("confirm", **subject) is False
        assert client.messages[-1].startswith(f"Save {(library / path).name} first")
        client.change(path, saved.replace("\n", "\r\n"))
    assert client.command("confirm", **subject | {"requirement": "REQ-111"}) is False
    assert "did you mean REQ-11?" in client.messages[-1]
    assert not (library / LEDGER).exists()

    assert client.command("confirm", **subject)
    conflicted = (library / LEDGER).read_text() + "<<<<<<< HEAD\n"
    (library / LEDGER).write_text(conflicted)
    client.eventually(lambda: client.flagged(LEDGER, "unreadable-ledger"))
    assert client.command("reject", **subject) is False
    assert (library / LEDGER).read_text() == conflicted


def test_a_marker_lands_on_its_method_right_after_an_edit(client):
    text = "\r\n\r\n" + client.open(LOANS).replace("\n", "\r\n")
    client.change(LOANS, text)
    line, _ = place_of(text, "renew(")
    action = client.actions(LOANS, line)["Confirm REQ-11 with a marker"]
    (change,) = action["edit"]["changes"][client.uri(LOANS)]
    assert change["range"]["start"] == {"line": line, "character": 4}
    assert change["newText"] == "// @req REQ-11\r\n    "


def test_a_finding_leads_to_the_other_places_that_it_stands_for(library):
    arcade = unasked_features(3, "org.example.arcade")
    with Client(write(library, arcade)) as client:
        client.ready()
        (path,) = [each for each in arcade if client.flagged(each, "untraced")]
        client.open(path)
        client.wait_for(lambda: "relatedInformation" in client.diagnostics[path][0])
        related = client.diagnostics[path][0]["relatedInformation"]
    assert {each["location"]["uri"] for each in related} == {
        *map(client.uri, arcade.keys() - {path})
    }


def test_untraced_code_can_get_a_requirement_or_be_put_out_of_scope(library):
    arcade = unasked_features(3, "org.example.arcade")
    with Client(write(library, arcade)) as client:
        client.ready()
        line = place_of((library / RAFFLE).read_text(), "class Raffle")[0]
        changes = client.actions(RAFFLE, line)["Write REQ-21 for this code"]["edit"]["changes"]
        assert "### REQ-21: Raffle" in changes[client.uri(REQUIREMENTS)][0]["newText"]
        (path,) = [each for each in arcade if client.flagged(each, "untraced")]
        command = client.actions(path, 0)["Put org.example.arcade out of scope"]["command"]
        assert client.request("workspace/executeCommand", **command)
        client.ready()
        assert client.flagged(path, "untraced") == []
