"""Settings, several folders, and requirement files that are flawed, binary or absent."""

from pathlib import Path
from urllib.parse import unquote, urlparse

import openpyxl

from support.client import FULL_CLIENT, Client
from support.projects import (
    LOANS,
    LOGIC,
    RAFFLE,
    RENEW,
    REQUIREMENTS,
    place_of,
    unasked_features,
    write,
)


def untraced(client):
    client.ready()
    found = ((path, each) for path, listed in client.diagnostics.items() for each in listed)
    return [(path, each["severity"]) for path, each in found if each["code"] == "untraced"]


def configure(client, **settings):
    client.notify("workspace/didChangeConfiguration", settings={"reqlens": settings})


def change_folders(client, added=(), removed=()):
    added, removed = (
        [{"uri": f.as_uri(), "name": f.name} for f in each] for each in (added, removed)
    )
    client.notify("workspace/didChangeWorkspaceFolders", event={"added": added, "removed": removed})
    return client.ready()


def test_severity_scope_and_exempt_packages_are_settings(library):
    write(library, {"reqlens.toml": 'untraced.severity = "hint"'})
    with Client(
        library, options={"untraced": {"severity": "warning"}, "server": {"a": 1}}
    ) as client:
        assert (RAFFLE, 2) in untraced(client)
        configure(client, untraced={"severity": None, "exempt": []})
        assert (RAFFLE, 4) in untraced(client)
        configure(client, untraced={"scope": "open-files"})
        assert untraced(client) == []
        client.open(RAFFLE)
        assert untraced(client) == [(RAFFLE, 4)]
        configure(client, untraced={"scope": "off"})
        assert untraced(client) == []
        configure(client, untraced={"exempt": ["org.example.library.games"]})
        assert (RAFFLE, 4) not in untraced(client)
        assert client.messages == []


def test_bad_settings_are_reported_once_and_the_rest_goes_on(library):
    write(
        library, {"reqlens.toml": "untraced.severty = 1", "Room.java": "// @req REQ-20\nclass R {}"}
    )
    with Client(library) as client:
        assert (RAFFLE, 3) in untraced(client)
        client.open(RAFFLE)
        client.ready()
        (message,) = client.messages
        assert message.startswith("reqlens: reqlens.toml: unknown setting `untraced.severty`")

        write(library, {"reqlens.toml": 'model = "nowhere"'})
        client.eventually(lambda: "is not a model" in client.messages[-1])
        assert (client.titles("Room.java"), untraced(client)) == (["✓ REQ-20: Study rooms"], [])
        (library / "reqlens.toml").unlink()
        client.eventually(lambda: (RAFFLE, 3) in untraced(client))
        assert len(client.messages) == 2


def test_only_the_weightiest_are_marked_in_closed_files_and_the_total_is_told(library):
    code = unasked_features(210)
    write(
        library, code | {"src/Zeppelin.java": f"class Zeppelin {{ void fly() {{ {LOGIC * 40} }} }}"}
    )
    with Client(library) as client:
        shown = {path for path, _ in untraced(client)}
        assert (len(shown), "src/Zeppelin.java" in shown) == (200, True)
        assert (client.statuses[-1]["untraced"], len(client.command("listUntraced"))) == (213, 212)
        (total,) = client.flagged(REQUIREMENTS, "more-untraced")
        assert total.startswith("213 of 238 methods with logic are untraced")
        light = min(code.keys() - shown)
        client.open(light)
        assert {path for path, _ in untraced(client)} == {*shown, light}


def test_without_requirements_it_says_so_once_and_flags_nothing(library):
    (library / "docs/requirements.md").unlink()
    with Client(library) as client:
        client.ready()
        client.open(RAFFLE)
        assert (untraced(client), client.statuses[-1]["requirements"]) == ([], 0)
        (message,) = client.messages
        assert "Looked in" in message
        assert "## REQ-1: Title" in message
        assert client.command("findCode", query="renew a loan")[0]["method"] == RENEW
        write(library, {"requirements.csv": "id,title,text\nL-1,Loan renewal,Renew a loan twice."})
        client.eventually(lambda: "L-1: Loan renewal (suggested)" in client.titles(LOANS))


def test_one_server_for_several_folders_each_with_its_own_settings(library, tmp_path):
    other = write(tmp_path / "other", {"requirements.md": "## REQ-11: Doors\n\n## D-1: Keys"})
    door = "// @req REQ-11, D-1\nclass Door { void doors() { open(); } void keys() { cut(); } }"
    write(other, {"Door.java": door} | unasked_features(40))
    write(other, {"reqlens.toml": "suggestions.cutoff = 1"})

    def settings(asked):
        hint = {"untraced": {"severity": "hint"}}
        return [hint if each["scopeUri"] == library.as_uri() else None for each in asked["items"]]

    capabilities = FULL_CLIENT | {"workspace": {"configuration": True, "workspaceFolders": True}}
    answers = {"workspace/configuration": settings}
    with Client(library, other, capabilities=capabilities, answers=answers) as client:
        client.eventually(lambda: (RAFFLE, 4) in untraced(client))
        assert {severity for path, severity in untraced(client) if path.startswith("../")} == {3}
        assert client.statuses[-1]["requirements"] == 22
        assert client.titles(other / "Door.java") == ["✓ D-1: Keys", "✓ REQ-11: Doors"]
        assert {each["root"] for each in client.command("findCode", query="D-1")} == {
            other.as_uri()
        }
        found = client.command("findCode", query="REQ-11", root=library.as_uri())
        assert found[0]["method"] == RENEW

        assert change_folders(client, removed=[library])["requirements"] == 2
        assert (client.lenses(LOANS), client.diagnostics[RAFFLE]) == ([], [])
        assert change_folders(client, added=[library])["requirements"] == 22
        assert client.titles(LOANS)


def test_a_module_opened_beside_its_project_takes_nothing_away(library):
    with Client(library, library / "src") as client:
        assert (RAFFLE, 3) in untraced(client)
        assert "REQ-11: Loan renewal (suggested)" in client.titles(LOANS)
        found = [each["method"] for each in client.command("findCode", query="renew a loan")]
        assert found.count(RENEW) == 1
        change_folders(client, removed=[library / "src"])
        assert (RAFFLE, 3) in untraced(client)


def test_flaws_of_requirement_files_are_marked_and_a_spreadsheet_row_can_be_read(tmp_path):
    code = "// @req X-2\nclass A {}"
    rows = "id,title\nC-1,One\n,Nameless\nC-1,Again\n"
    write(tmp_path, {"A.java": code, "requirements.csv": rows, "requirements.reqif": "<REQ-IF"})
    book = openpyxl.Workbook()
    for row in (["ID", "Title", "Text"], ["X-1", "Keys", ""], ["X-2", "Türen", "Doors open."]):
        book.active.append(row)
    book.save(tmp_path / "requirements.xlsx")
    with Client(tmp_path) as client:
        assert client.ready()["requirements"] == 3
        flaws = [each for each in client.diagnostics["requirements.csv"] if each["severity"] < 3]
        assert sorted(each["range"]["start"]["line"] for each in flaws) == [2, 3]
        assert client.flagged("requirements.csv", "duplicate-id")
        assert client.diagnostics["requirements.reqif"][0]["severity"] == 1

        (place,) = client.at("textDocument/definition", "A.java", *place_of(code, "X-2"))
        client.command("openRequirement", requirements=["X-2"])
        assert client.sent("window/showDocument")[-1]["uri"] == place["uri"]
        text = Path(unquote(urlparse(place["uri"]).path)).read_text("utf-8")
        assert text.startswith(
            "X-2: Türen\n\nDoors open.\n\nFrom requirements.xlsx, sheet Sheet, row 3"
        )
