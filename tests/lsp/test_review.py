"""A review through the protocol."""

import pytest
from pygls.uris import to_fs_path

from support.client import Client
from support.projects import LOANS, RENEW, REQUIREMENTS, edit, place_of
from support.workspace import stored_files


@pytest.fixture
def client(library):
    with Client(library) as client:
        yield client


def places(files):
    return {place["name"]: place for file in files for place in file["places"]}


def done(client, screen, *names, **more):
    ticked = [places(screen["files"])[name]["key"] for name in names]
    return client.command("reviewDone", **screen, ticked=ticked, **more)


def run(client, command):
    return client.request(
        "workspace/executeCommand", command=command["command"], arguments=command["arguments"]
    )


def listed(client, name):
    return next(each for each in client.command("listRequirements") if each["id"] == name)


def test_a_sitting(client, library):
    first = client.command("reviewScreen")
    second = client.command("reviewScreen", after=first["requirement"])
    assert (first["requirement"], second["requirement"]) == ("REQ-1", "REQ-2")
    screen = client.command("reviewScreen", requirement="REQ-11")
    assert "renew(" in places(screen["files"])[RENEW]["code"]
    assert done(client, screen, RENEW, note="Both limits") == {"message": "REQ-11: 1 confirmed"}
    assert done(client, screen, RENEW) is False
    assert "✓ REQ-11: Loan renewal · Both limits" in client.titles(LOANS)
    queue = client.command("reviewQueue")
    assert queue["done"] == first["done"] + 1
    assert "REQ-11" not in [each["requirement"] for each in queue["items"]]
    assert client.command("reviewScreen", after="REQ-11")["requirement"] == "REQ-12"

    screen = client.command("reviewScreen", requirement="REQ-12")
    found = places(client.command("reviewSearch", requirement="REQ-12", query="renew a loan"))
    assert client.command("reviewDone", **screen, ticked=[found[RENEW]["key"]])
    assert client.command("assess", requirement="REQ-12", verdict="partial", reason="No fee")
    assert listed(client, "REQ-12")["summary"].startswith("partly met: No fee · 1 implementation")
    undone = [client.command("undoLast")["requirement"] for _ in range(3)]
    assert undone == ["REQ-12", "REQ-12", "REQ-11"]
    assert client.command("undoLast") is False
    assert list(stored_files(library)) == [".reqlens/ledger.jsonl"]


def test_what_changed_and_a_broken_link(client, library):
    link = {"uri": client.uri(LOANS), "name": RENEW, "requirement": "REQ-11"}
    assert client.command("confirm", **link, note="Both limits")
    assert client.command("assess", requirement="REQ-11", verdict="partial", reason="No fee")
    edit(library / LOANS, ">= MAX_RENEWALS", "> MAX_RENEWALS")
    edit(library / REQUIREMENTS, "twice", "once")
    client.eventually(lambda: len(client.command("listChanges", **link)) == 2)
    words, code = client.command("listChanges", **link)
    assert "twice" in words["before"]
    assert code["before"].replace(">= MAX", "> MAX") == code["after"] != code["before"]
    assert client.command("listChanges", requirement="REQ-11") == [words]
    [lens] = [each for each in client.lenses(LOANS) if "⚠" in each["command"]["title"]]
    run(client, lens["command"])
    shown = library / to_fs_path(client.sent("window/showDocument")[-1]["uri"])
    assert "# REQ-11 changed\n" in shown.read_text()

    (library / LOANS).write_text("class Loans {\n  int again(int n) { return n + 1; }\n}\n")
    client.eventually(lambda: listed(client, "REQ-11")["state"] == "broken")
    assert client.ready()["states"]["broken"] == 1
    assert client.titles(LOANS)[0].startswith("✗ REQ-11 (broken: ")
    line = place_of((library / REQUIREMENTS).read_text(), "REQ-11")[0]
    assert any(each.startswith("Drop the broken") for each in client.actions(REQUIREMENTS, line))
    broken = listed(client, "REQ-11")["links"][0]
    assert client.command("move", **broken, to={"uri": client.uri(LOANS), "line": 2})
    moved = listed(client, "REQ-11")["links"][0]
    assert (moved["label"], moved["note"]) == ("Loans#again(int)", "Both limits")
    client.command("undoLast")
    assert listed(client, "REQ-11")["links"][0] == broken
