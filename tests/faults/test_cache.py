"""Whatever happens to the cache costs only time."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from reqlens.runtime.cache import Cache
from support.client import TIMEOUT, Client
from support.confinement import with_a_small_disk, without_privileges
from support.projects import LOANS, RAFFLE, RENEW


def execute(file, script):
    with closing(sqlite3.connect(file)) as database:
        database.executescript(script)


def overwrite_pages(file):
    data = file.read_bytes()
    file.write_bytes(data[:8192] + b"\xa5" * (len(data) - 8192))


DAMAGE = {
    "not a database": lambda file: file.write_bytes(b"junk" * 5000),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:10_000]),
    "overwritten pages": overwrite_pages,
    "changed bytes inside values": lambda file: execute(
        file, "UPDATE entries SET value = CAST(zeroblob(40) || substr(value, 41) AS BLOB)"
    ),
    "values of the wrong type": lambda file: execute(
        file, "UPDATE entries SET value = 7, day = ''"
    ),
    "another version's table": lambda file: execute(
        file, "DROP TABLE entries; CREATE TABLE entries (name, data)"
    ),
    "deleted": lambda file: shutil.rmtree(file.parent),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_cache_gives_the_same_links_and_heals(command, library, cache_folder, damage):
    trace = ("trace", "--root", library, "--format", "jsonl")
    expected = command(*trace)
    assert RENEW in expected.out
    assert [file.name for file in cache_folder.iterdir()] == ["cache.sqlite"]
    damage(cache_folder / "cache.sqlite")
    assert command(*trace) == expected
    assert "embedded 0 methods" in command("index", "--root", library).out


def test_a_cache_that_another_process_cleared_is_taken_up_again(cache_folder):
    ours, theirs = Cache(cache_folder), Cache(cache_folder)
    ours.put({b"old": b"1"})
    theirs.clear()
    theirs.put({b"theirs": b"2"})
    ours.put({b"ours": b"3"})
    for cache in (ours, theirs):
        assert cache.get([b"old", b"theirs", b"ours"]) == {b"theirs": b"2", b"ours": b"3"}


def test_the_size_bound_drops_what_was_unused_for_longest(cache_folder):
    cache, keys = Cache(cache_folder), [b"%d" % n for n in range(100)]
    cache.put(dict.fromkeys(keys, bytes(10_000)))
    execute(cache.file, "UPDATE entries SET day = day - 30")
    cache.get(keys[:1])
    cache.trim(500_000)
    left = cache.get(keys)
    assert 20 < len(left) <= 50
    assert (keys[0] in left, keys[1] in left, keys[-1] in left) == (True, False, True)


@pytest.mark.parametrize("fault", ["read-only", "full disk"])
def test_the_server_says_once_that_it_works_without_a_cache(library, cache_folder, fault):
    if fault == "read-only":
        launcher = without_privileges()
        cache_folder.chmod(0o500)
    else:
        launcher = with_a_small_disk(cache_folder, kilobytes=100)
    with Client(library, launcher=launcher) as client:
        client.ready()
        client.change(LOANS, client.open(LOANS).replace("loan.renewals++;", "stampCard();"))
        client.ready()
        assert "REQ-11: Loan renewal (suggested)" in client.titles(LOANS)
        (message,) = client.messages
        assert "Working without it" in message


def test_two_servers_and_the_command_line_share_a_workspace(library):
    def confirm(client, requirement):
        subject = {"uri": client.uri(LOANS), "name": RENEW, "requirement": requirement}
        return client.start_request(
            "workspace/executeCommand", command="reqlens.confirm", arguments=[subject]
        )

    def confirmed(client):
        return [
            each["id"]
            for each in client.command("listRequirements")
            if each["state"] == "confirmed"
        ]

    with Client(library) as one, Client(library) as two:
        third = subprocess.Popen(
            [sys.executable, "-m", "reqlens", "confirm", "REQ-3", RAFFLE], cwd=library
        )
        answers = [confirm(one, "REQ-1"), confirm(two, "REQ-2")]
        assert [each.result(TIMEOUT) for each in answers] == [True, True]
        assert third.wait(TIMEOUT) == 0
        for client in (one, two):
            client.eventually(lambda c=client: confirmed(c) == ["REQ-1", "REQ-2", "REQ-3"])
            assert client.messages == []
        assert one.command("listRequirements") == two.command("listRequirements")
