import csv
import io
import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import pytest

from support.projects import LOANS, RAFFLE, RENEW, REQUIREMENTS, place_of, write


@pytest.fixture(autouse=True)
def inside(library, monkeypatch):
    monkeypatch.chdir(library)


@pytest.fixture
def rows(command):
    def run(*arguments):
        outcome = command(*arguments, "--format", "jsonl")
        assert outcome.status == 0
        return [json.loads(line) for line in outcome.out.splitlines()]

    return run


def test_version_and_help(command, capsys):
    assert command("--version") == (0, f"reqlens {version('reqlens')}\n", "")
    for arguments, word in [([], "untraced"), (["index"], "--cluster"), (["serve"], "--stdio")]:
        with pytest.raises(SystemExit, match="0"):
            command(*arguments, "--help")
        assert word in capsys.readouterr().out


def test_requirements_in_each_format(command, rows):
    listed = rows("requirements")
    assert len(listed) == 20
    assert [listed[6][key] for key in ("id", "title", "text", "path")] == [
        "REQ-7", "ISBN validation", "An ISBN with a wrong check digit is refused.", REQUIREMENTS
    ]  # fmt: skip
    table = csv.DictReader(io.StringIO(command("requirements", "--format", "csv").out))
    assert [each["text"] for each in table] == [each["text"] for each in listed]
    assert re.search(
        r"\nREQ-7 +docs/requirements.md:\d+ +ISBN validation\n", command("requirements").out
    )


def test_named_requirements_may_lie_outside_the_root(rows, tmp_path):
    write(tmp_path, {"a.csv": "id,title,text\nA-1,One,", "more/b.md": "## B-1: Two"})
    listed = rows("requirements", "--requirements", "../a.csv", "--requirements", tmp_path / "more")
    assert [(each["id"], each["path"]) for each in listed] == [
        ("A-1", str(tmp_path / "a.csv")),
        ("B-1", str(tmp_path / "more/b.md")),
    ]


def test_users_text_steers_neither_terminal_nor_spreadsheet(command, tmp_path):
    write(tmp_path, {"a.jsonl": json.dumps({"id": "A-1", "title": "=1+1 \x1b[2J"})})
    listing = ("requirements", "--requirements", tmp_path / "a.jsonl")
    assert "\x1b" not in command(*listing).out
    assert "A-1,'=1+1" in command(*listing, "--format", "csv").out


def test_index_then_inspect_and_clear_the_cache(command, cache_folder):
    first = command("index")
    assert re.fullmatch(
        r"Indexed \d+ methods in \d+ files against 20 requirements; .*\n", first.out
    )
    assert command("index").out.endswith("embedded 0 methods.\n")
    assert command("cache").out.startswith(f"{cache_folder / 'cache.sqlite'}: ")
    write(cache_folder, {"mine.txt": "", "cache.copies/a/REQ-1.txt": ""})
    assert command("cache", "--clear").status == 0
    assert [file.name for file in cache_folder.iterdir()] == ["mine.txt"]
    assert command("index") == first


@pytest.mark.parametrize("query", [["REQ-11"], ["renew", "a", "loan"]])
def test_search(rows, library, query):
    found = rows("search", *query, "--top", 4)
    line = place_of((library / LOANS).read_text(), "renew(")[0] + 1
    assert [found[0][key] for key in ("path", "line", "method")] == [LOANS, line, RENEW]
    scores = [each["score"] for each in found]
    assert (len(scores), scores) == (4, sorted(scores, reverse=True))


def test_a_search_that_finds_nothing_says_so(command, tmp_path):
    assert "Nothing matched well" in command("search", "photosynthesis in algae").err
    outcome = command("search", "loan", "--root", write(tmp_path / "empty", {"a.txt": ""}))
    assert (outcome.status, outcome.out, "no Java files" in outcome.err) == (0, "", True)


def test_untraced(command, rows):
    (raffle,) = [each for each in rows("untraced") if each["path"] == RAFFLE]
    assert (raffle["method"], raffle["type"], raffle["methods"]) == (
        None, "org.example.library.games.Raffle", 2
    )  # fmt: skip
    assert raffle["feature"] == raffle["type"]
    assert re.fullmatch(
        r"reqlens: untraced: \d+ of \d+ methods with logic\nreqlens: Code in doubt [^.]*\n",
        command("untraced").err,
    )


def test_a_bad_java_file_is_a_warning(command, library):
    odd = {os.fsdecode(b"Gr\xf6\xdfe.java"): "// @req REQ-20\nclass A {}", "B.java": b"\0\1\0\2"}
    write(library, odd)
    for form in ("table", "jsonl", "csv"):
        status, out, err = command("search", "REQ-20", "--format", form)
        assert (status, "e.java" in out) == (0, True)
        assert err.startswith("reqlens: B.java: is binary")


BAD = {
    "no verb": ("", {}, "name a verb"),
    "an unknown verb": ("trase", {}, "invalid choice: 'trase'"),
    "an unknown option": ("index --fast", {}, "--fast"),
    "a bad number": ("search loan --top 0", {}, "0 is not a whole number above 0"),
    "no such root": ("index --root nowhere", {}, "nowhere: no such folder"),
    "a file as the root": ("untraced --root pom.xml", {}, "pom.xml: no such folder"),
    "no such requirements": ("index --requirements no.md", {}, "no.md: no such file"),
    "no requirements at all": ("trace --root src", {}, "No requirements found in src. Looked in"),
    "a damaged spreadsheet": ("requirements --requirements a.xlsx", {"a.xlsx": "PK"}, "a.xlsx: "),
    "bad settings": ("search loan", {"reqlens.toml": "encoding = "}, "reqlens.toml: "),
    "settings that name nothing": (
        "untraced",
        {"reqlens.toml": 'requirements = "x"'},
        "x: no such",
    ),
    "no such model": ("index", {"reqlens.toml": 'model = "docs"'}, "docs is not a model"),
    "no such user's model": ("index", {"reqlens.toml": 'model = "~nobody9/m"'}, "m is not a model"),
    "no such user's file": ("index", {"reqlens.toml": 'requirements = "~$a.docx"'}, "no such file"),
}


@pytest.mark.parametrize(("arguments", "files", "words"), BAD.values(), ids=BAD)
def test_bad_input_gives_one_line_and_status_2(command, library, arguments, files, words):
    write(library, files)
    status, out, err = command(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


def test_a_terminal_gets_a_progress_bar_and_a_closed_pipe_no_traceback():
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "reqlens", "trace"],
        stdout=subprocess.PIPE,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
    )
    process.stdout.close()
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
        while data := terminal.read(4096):
            shown += data
    assert process.wait() == 141
    assert b"Embedding code" in shown
    assert b"Traceback" not in shown
