"""Changes on disk and in buffers, and what they cost."""

import random
import shutil
import subprocess

import pytest

from support.client import WATCHING_CLIENT, Client
from support.edits import random_edit
from support.projects import LOANS, MAIN, RAFFLE, REQUIREMENTS, edit, write

ROOM = "// @req REQ-20\nclass Room {}"
MARK = "✓ REQ-20: Study rooms"
CREATED, CHANGED, DELETED = 1, 2, 3


def marked_files(client):
    """The files with code that is confirmed for REQ-20."""
    found = client.command("findCode", query="REQ-20")
    return sorted(each["path"] for each in found if each["status"] == "confirmed")


@pytest.mark.parametrize("client_reports", [False, True])
def test_changes_on_disk(library, tmp_path, client_reports):
    """Helix says that it watches, and reports nothing from outside."""

    def after(kind, *paths, condition):
        if client_reports:
            changes = [{"uri": client.uri(path), "type": kind} for path in paths]
            client.notify("workspace/didChangeWatchedFiles", changes=changes)
        client.eventually(condition)

    def marked(*paths):
        return lambda: marked_files(client) == list(paths)

    with Client(library, capabilities=WATCHING_CLIENT) as client:
        client.ready()
        assert client.sent("client/registerCapability")

        edit(library / RAFFLE, "public class", "// @req REQ-20\npublic class")
        after(CHANGED, RAFFLE, condition=marked(RAFFLE))
        assert [each["code"] for each in client.diagnostics[RAFFLE]] == ["unwatched"]

        write(library, {f"{RAFFLE}.tmp": "class Raffle {}"})
        (library / f"{RAFFLE}.tmp").replace(library / RAFFLE)
        after(CREATED, RAFFLE, condition=marked())

        write(library, {"rooms/src/Room.java": ROOM})
        after(CREATED, "rooms/src/Room.java", condition=marked("rooms/src/Room.java"))
        (library / "rooms/src/Room.java").rename(library / "rooms/src/Hall.java")
        paths = ("rooms/src/Room.java", "rooms/src/Hall.java")
        after(CREATED, *paths, condition=marked("rooms/src/Hall.java"))
        (library / "rooms").rename(tmp_path / "away")
        after(DELETED, "rooms", condition=marked())
        (tmp_path / "away").rename(library / "src/back")
        after(CREATED, "src/back", condition=marked("src/back/src/Hall.java"))

        write(library, {".gitignore": "back/"})
        after(CREATED, ".gitignore", condition=marked())

        shutil.rmtree(library / "src")
        after(DELETED, "src", condition=lambda: client.statuses[-1]["methods"] == 0)
        assert not any(client.diagnostics.values())
        write(library, {"src/Room.java": ROOM})
        after(CREATED, "src", condition=marked("src/Room.java"))
        edit(library / "src/Room.java", "{}", "{ void open() {} }")
        after(CHANGED, "src/Room.java", condition=lambda: client.statuses[-1]["methods"] == 1)

        edit(library / REQUIREMENTS, "Study rooms\n", "Desks\n")
        after(
            CHANGED,
            REQUIREMENTS,
            condition=lambda: "✓ REQ-20: Desks" in client.titles("src/Room.java"),
        )

        write(tmp_path, {"outside/list.md": "## REQ-20: Halls"})
        write(library, {"reqlens.toml": 'requirements = "../outside/list.md"'})
        after(
            CREATED,
            "reqlens.toml",
            condition=lambda: "✓ REQ-20: Halls" in client.titles("src/Room.java"),
        )
        # No client reports files outside its folders.
        edit(tmp_path / "outside/list.md", "Halls", "Booths")
        client.eventually(lambda: "✓ REQ-20: Booths" in client.titles("src/Room.java"))
        assert client.messages == []


@pytest.mark.parametrize("how", ["deleted", "moved with its parent"])
def test_a_root_that_is_made_again_is_watched_again(tmp_path, how):
    root = tmp_path / "work/project"
    files = {"requirements.md": "## REQ-20: Study rooms", "src/Room.java": ROOM}
    write(root, files)
    with Client(root) as client:
        client.ready()
        shutil.rmtree(root) if how == "deleted" else root.parent.rename(tmp_path / "old")
        client.eventually(lambda: client.statuses[-1]["requirements"] == 0)
        write(root, files)
        client.eventually(lambda: MARK in client.titles("src/Room.java"))
        write(root, {"src/Hall.java": ROOM.replace("Room", "Hall")})
        client.eventually(lambda: MARK in client.titles("src/Hall.java"))


def test_named_requirements_are_watched_in_hidden_and_linked_folders(library, tmp_path):
    def requirements(number):
        return lambda: client.statuses[-1]["requirements"] == number

    write(library, {"reqlens.toml": 'requirements = [".specs", "linked/b.md"]'})
    write(tmp_path, {"elsewhere/b.md": "## B-1: One"})
    (library / "linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "root").symlink_to(library)
    with Client(tmp_path / "root") as client:
        client.ready()
        write(library, {".specs/a.md": "## A-1: One"})
        client.eventually(requirements(2))
        write(library, {".specs/more/c.md": "## C-1: One"})
        client.eventually(requirements(3))
        write(tmp_path, {"elsewhere/b.md": "## B-1: One\n\n## B-2: Two"})
        client.eventually(requirements(4))
        assert client.messages == ["reqlens: .specs: no such file or folder of requirements"]


def test_unsaved_buffers_win_over_the_disk(library):
    with Client(library) as client:
        client.ready()
        refreshes = len(client.sent("workspace/codeLens/refresh"))
        client.open(RAFFLE, ROOM)
        client.ready()
        assert (client.titles(RAFFLE)[0], client.flagged(RAFFLE, "untraced")) == (MARK, [])
        assert len(client.sent("workspace/codeLens/refresh")) > refreshes

        write(library, {RAFFLE: "class Raffle {}", f"{MAIN}/Room.java": ROOM})
        client.eventually(lambda: marked_files(client) == [f"{MAIN}/Room.java", RAFFLE])
        client.open(REQUIREMENTS, "## REQ-20: Desks")
        assert client.ready()["requirements"] == 1
        assert client.titles(RAFFLE)[0] == "✓ REQ-20: Desks"

        client.close(REQUIREMENTS)
        client.close(RAFFLE)
        assert client.ready()["requirements"] == 20
        assert marked_files(client) == [f"{MAIN}/Room.java"]


def test_only_what_changed_is_embedded(library):
    def git(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        subprocess.run(["git", *identity, *arguments], cwd=library, check=True, capture_output=True)

    def embedded():
        return client.ready()["embedded"] - at_first

    git("init", "-b", "main")
    git("add", ".")
    git("commit", "-m", "Start")
    with Client(library) as client:
        text = client.open(LOANS)
        at_first, titles = client.ready()["embedded"], client.titles(LOANS)
        client.change(LOANS, "\n\n" + text.replace("    ", "\t").replace(") {", ")\r\n{"))
        assert (embedded(), client.titles(LOANS)) == (0, titles)
        client.change(LOANS, text.replace("loan.renewals++;", "loan.renewals++; stampCard();"))
        assert embedded() == 1
        client.close(LOANS)

        git("switch", "-c", "rooms")
        shutil.rmtree(library / MAIN / "loans")
        write(library, {"src/Room.java": ROOM.replace("{}", "{ void unlockDoor() { beep(); } }")})
        git("add", ".")
        git("commit", "-m", "Rooms")
        client.eventually(lambda: marked_files(client) and not client.titles(LOANS))
        assert embedded() == 2
        git("switch", "main")
        client.eventually(lambda: not marked_files(client) and client.titles(LOANS) == titles)
        assert embedded() == 2

    with Client(library) as client:
        assert (client.ready()["embedded"], client.titles(LOANS)) == (0, titles)


def test_a_random_series_of_edits_ends_as_a_fresh_start(library, tmp_path):
    def state(client):
        client.ready()
        shown = {path: found for path, found in client.diagnostics.items() if found}
        return client.command("listRequirements"), shown

    chance = random.Random(7)
    with Client(library, capabilities=WATCHING_CLIENT) as client:
        for _ in range(40):
            for path in random_edit(library, chance):
                client.close(path)
                change = {"uri": client.uri(path), "type": CHANGED}
                client.notify("workspace/didChangeWatchedFiles", changes=[change])
                if (library / path).exists() and chance.random() < 0.5:
                    text = client.open(path)
                    client.change(path, text[: chance.randrange(len(text))])
                    client.change(path, text)
            if chance.random() < 0.2:
                client.ready()
        with Client(library, environment={"REQLENS_CACHE_DIR": str(tmp_path / "new")}) as fresh:
            assert state(client) == state(fresh)
