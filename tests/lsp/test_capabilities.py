"""What the specification asks of a server, whatever its client can do."""

from queue import SimpleQueue

import pytest

from support.client import LITERAL_ACTIONS, TIMEOUT, Client, RequestError
from support.projects import write
from support.workspace import stored_files

SOURCE = "class A {\n  // @req REQ-1\n  void m() {}\n  // @req REQ-1x\n  void n() {}\n}"
FILES = {"requirements.md": "## REQ-1: Lock\n\nUse a_b and `<c>`.", "A.java": SOURCE}
POINT = {"line": 3, "character": 0}


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A client with no Markdown and no literal actions, and with values from the future."""
    root = tmp_path_factory.mktemp("plain")
    write(root, FILES)
    capabilities = {
        "workspace": {
            "applyEdit": True,
            "workspaceEdit": {"documentChanges": True, "resourceOperations": ["copy"]},
            "symbol": {"symbolKind": {"valueSet": [1, 99]}},
        },
        "textDocument": {
            "hover": {"contentFormat": ["asciidoc", "plaintext", "markdown"]},
            "publishDiagnostics": {"tagSupport": {"valueSet": [1, 7]}},
            "completion": {"insertTextMode": 9, "completionItemKind": {"valueSet": [0, 99]}},
        },
    }
    environment = {"REQLENS_CACHE_DIR": str(tmp_path_factory.mktemp("cache"))}
    answers = {"workspace/applyEdit": lambda params: {"applied": True}}
    with Client(
        root, capabilities=capabilities, environment=environment, answers=answers
    ) as client:
        client.open("A.java")
        client.change("A.java", SOURCE)
        client.ready()
        yield client


def test_a_hover_in_plain_text(plain):
    contents = plain.at("textDocument/hover", "A.java", 1, 12)["contents"]
    assert contents["kind"] == "plaintext"
    assert contents["value"].startswith("REQ-1: Lock · requirements.md:1\n\nUse a_b and <c>.")


def test_a_fix_as_a_command_with_a_versioned_edit(plain):
    fix, *_ = plain.actions("A.java", 3).values()
    assert (sorted(fix), fix["command"]) == (["arguments", "command", "title"], "reqlens.applyEdit")
    assert plain.command("applyEdit", **fix["arguments"][0]) is True
    [[change]] = [each["edit"]["documentChanges"] for each in plain.sent("workspace/applyEdit")]
    assert change["textDocument"] == {"uri": plain.uri("A.java"), "version": 1}
    assert change["edits"][0]["newText"] == "REQ-1"


@pytest.mark.parametrize(
    ("only", "is_offered"), [(["source.fixAll"], False), (["refactor", "quickfix"], True)]
)
def test_only_the_kinds_of_action_that_are_asked_for(plain, only, is_offered):
    found = plain.request(
        "textDocument/codeAction",
        textDocument={"uri": plain.uri("A.java")},
        range={"start": POINT, "end": POINT},
        context={"diagnostics": [], "only": only, "triggerKind": 9},
    )
    assert bool(found) == is_offered


@pytest.mark.parametrize("method", ["textDocument/rename", "$/new", "reqlens/new"])
def test_an_unknown_method(plain, method):
    with pytest.raises(RequestError, match="-32601"):
        plain.request(method, type_name="not a name")


def test_a_cancelled_command_writes_nothing(tmp_path):
    def cancel_and_answer(question):
        client.notify("$/cancelRequest", id=requests.get(timeout=TIMEOUT).id)
        return question["actions"][0]

    write(tmp_path, FILES)
    requests = SimpleQueue()
    with Client(tmp_path, answers={"window/showMessageRequest": cancel_and_answer}) as client:
        link = {"uri": client.uri("A.java"), "name": "A#n()"}
        asked = client.start_request(
            "workspace/executeCommand", command="reqlens.exempt", arguments=[link]
        )
        requests.put(asked)
        assert "-32800" in str(asked.exception(TIMEOUT))
        # Writes take turns, so after this one the first would be done.
        client.command("confirm", uri=link["uri"], name="A", requirement="REQ-1")
    assert b"".join(stored_files(tmp_path).values()).count(b'"verdict"') == 1


def test_other_spellings_of_a_file_are_that_file(tmp_path):
    write(tmp_path / "real", FILES)
    (tmp_path / "link").symlink_to("real")
    real = (tmp_path / "real/A.java").as_uri()
    with Client(tmp_path / "link", capabilities=LITERAL_ACTIONS) as client:
        client.ready()
        for uri in (real, client.uri("A.java").replace("file://", "file://localhost")):
            document = {"uri": uri, "languageId": "java", "version": 0, "text": "\n" + SOURCE}
            client.notify("textDocument/didOpen", textDocument=document)
            client.ready()
            lenses = client.request("textDocument/codeLens", textDocument={"uri": uri})
            assert lenses[0]["range"]["start"]["line"] == 3
            sent = client.sent("textDocument/publishDiagnostics")
            last = {each["uri"]: each["diagnostics"] for each in sent if "A.java" in each["uri"]}
            assert [each for each in last if last[each]] == [uri]
            client.notify("textDocument/didClose", textDocument={"uri": uri})
