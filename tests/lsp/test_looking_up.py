"""Lenses, hovers, search and diagnostics on the example, with nothing configured."""

import pytest

from support.client import RequestError
from support.projects import LOANS, MAIN, RAFFLE, RENEW, REQUIREMENTS, place_of


@pytest.fixture
def buffer(shared):
    """Sets the unsaved text of LoanService, which is closed again afterwards."""
    saved = shared.open(LOANS)

    def change(old, new):
        assert old in saved
        shared.change(LOANS, saved.replace(old, new))
        shared.ready()
        return saved.replace(old, new)

    yield change
    shared.close(LOANS)
    shared.ready()


def text_of(client, path):
    return (client.root / path).read_text()


def lenses_on(client, text, word):
    line, _ = place_of(text, word)
    return [
        each["command"] for each in client.lenses(LOANS) if each["range"]["start"]["line"] == line
    ]


def test_a_lens_names_the_suggestion_and_a_click_opens_it(shared):
    lens = lenses_on(shared, text_of(shared, LOANS), "renew(")[0]
    assert lens["title"] == "REQ-11: Loan renewal (suggested)"
    shared.request("workspace/executeCommand", command=lens["command"], arguments=lens["arguments"])
    shown = shared.sent("window/showDocument")[-1]
    assert shown["uri"] == shared.uri(REQUIREMENTS)
    line, _ = place_of(text_of(shared, REQUIREMENTS), "### REQ-11")
    assert shown["selection"]["start"]["line"] == line


def test_nothing_is_said_where_there_is_nothing_to_say(shared):
    place = place_of(text_of(shared, RAFFLE), "drawWinners")
    assert shared.lenses(RAFFLE) == shared.lenses("pom.xml") == []
    assert shared.at("textDocument/hover", RAFFLE, *place) is None
    assert shared.at("textDocument/hover", LOANS, *place_of(text_of(shared, LOANS), "++")) is None
    assert shared.messages == []


def test_a_lens_names_two_requirements_and_counts_the_rest(shared, buffer):
    text = buffer("public void renew", "// @req REQ-1, REQ-2, REQ-3\n    public void renew")
    first, second, rest = lenses_on(shared, text, "renew(")
    assert [first["title"], second["title"]] == [
        "✓ REQ-1: Member registration",
        "✓ REQ-2: Account lockout",
    ]
    others = rest["arguments"][0]["requirements"]
    assert (rest["title"], others[:2]) == (f"+{len(others)}", ["REQ-3", "REQ-11"])


def test_a_half_typed_method_keeps_its_lens_and_so_do_those_below(shared, buffer):
    before = shared.titles(LOANS)
    text = buffer(
        "        loan.renewals++;", "        if (loan.open) { say(\n        loan.renewals++;"
    )
    assert lenses_on(shared, text, "renew(")[0]["title"].startswith("REQ-11")
    assert shared.titles(LOANS) == before


def test_the_hover_card(shared):
    hover = shared.at("textDocument/hover", LOANS, *place_of(text_of(shared, LOANS), "renew("))
    card = hover["contents"]["value"].split("---")[0]
    line, _ = place_of(text_of(shared, REQUIREMENTS), "### REQ-11")
    assert card.startswith("**REQ-11: Loan renewal**")
    assert f"({shared.uri(REQUIREMENTS)}#L{line + 1})" in card
    assert "A loan can be renewed twice, unless another member is waiting for the book." in card
    assert "renew" in card.partition("likely: ")[2]


@pytest.mark.parametrize("query", ["REQ-11", " req-11 ", "renew a loan unless someone is waiting"])
def test_find_code(shared, query):
    found = shared.command("findCode", query=query, limit=3)
    line, column = place_of(text_of(shared, LOANS), "renew(")
    assert (found[0]["method"], found[0]["uri"]) == (RENEW, shared.uri(LOANS))
    assert found[0]["range"]["start"] == {"line": line, "character": column}
    scores = [each["score"] for each in found]
    assert len(scores) == 3
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize("argument", [{}, {"query": None}, {"query": "a", "limit": 0}])
def test_a_bad_argument_is_an_error(shared, argument):
    with pytest.raises(RequestError, match="-32602"):
        shared.command("findCode", **argument)


def test_an_unknown_id_finds_nothing(shared):
    assert shared.command("findCode", query="req-99") == []
    assert shared.command("findCode", query="isbn13")


def test_a_closed_untraced_type_has_one_diagnostic_on_its_name(shared):
    (diagnostic,) = shared.diagnostics[RAFFLE]
    line, column = place_of(text_of(shared, RAFFLE), "Raffle")
    assert diagnostic["range"] == {
        "start": {"line": line, "character": column},
        "end": {"line": line, "character": column + len("Raffle")},
    }
    assert [diagnostic[key] for key in ("source", "code", "severity")] == ["reqlens", "untraced", 3]
    assert diagnostic["message"].startswith(
        "No requirement traces to Raffle: none speaks of “raffle”"
    )
    assert shared.uri(RAFFLE) in [each["uri"] for each in shared.command("listUntraced")]
    assert not [path for path in shared.diagnostics if path.startswith("src/test")]


def test_status_and_progress_of_the_first_pass(shared):
    states = [status["state"] for status in shared.statuses]
    assert list(dict.fromkeys(states)) == ["indexing", "searchable", "ready"]
    first = shared.statuses[states.index("ready")]
    assert first["requirements"] == 20
    assert 0 < first["embedded"] <= first["methods"]
    token = shared.sent("window/workDoneProgress/create")[0]["token"]

    def kinds():
        return [
            each["value"]["kind"] for each in shared.sent("$/progress") if each["token"] == token
        ]

    shared.wait_for(lambda: "end" in kinds())
    assert (kinds()[0], kinds()[-1]) == ("begin", "end")


def test_linked_code_is_never_untraced_while_the_first_pass_runs(shared):
    end = [params and params.get("state") for _, params in shared.received].index("ready")
    published = [params for _, params in shared.received[:end] if "diagnostics" in (params or {})]
    messages = [each["message"] for params in published for each in params["diagnostics"]]
    flagged = {message.split()[4].rstrip(":") for message in messages if "traces to" in message}
    assert "Raffle" in flagged
    assert flagged.isdisjoint({"LoanService", "renew"})


def test_an_id_in_a_marker_has_a_hover_a_definition_and_references(shared, buffer):
    text = buffer("public void returnCopy", "// @req REQ-20\n    public void returnCopy")
    place = place_of(text, "REQ-20")
    assert "wristband" in shared.at("textDocument/hover", LOANS, *place)["contents"]["value"]
    (definition,) = shared.at("textDocument/definition", LOANS, *place)
    line, _ = place_of(text_of(shared, REQUIREMENTS), "### REQ-20")
    assert definition["uri"] == shared.uri(REQUIREMENTS)
    assert definition["range"]["start"]["line"] == line
    context = {"includeDeclaration": False}
    found = shared.at("textDocument/references", LOANS, *place, context=context)
    assert found == shared.at("textDocument/references", REQUIREMENTS, line + 2, 3, context=context)
    assert found[0]["range"]["start"]["line"] == place[0] + 1


@pytest.mark.parametrize(
    ("line", "is_offered"),
    [
        ("// @req RE", True),
        ("/* @req REQ-1, RE", True),
        ("// [impl->RE", True),
        ("// @relation(RE", True),
        ('@Requirements({"REQ-1", "RE', True),
        ("// a required RE", False),
        ("int RE", False),
    ],
)
def test_completion_inside_a_marker_only(shared, buffer, line, is_offered):
    text = buffer("    public void renew", f"{line}\n    public void renew")
    items = shared.at("textDocument/completion", LOANS, place_of(text, f"{line}\n")[0], len(line))
    assert bool(items) == is_offered
    if is_offered:
        assert (items[10]["label"], items[10]["detail"]) == ("REQ-11", "Loan renewal")
        assert items[10]["textEdit"]["range"]["start"]["character"] == len(line) - len("RE")


def test_the_requirements_file_shows_what_has_code_and_what_has_none(shared, buffer):
    message = "REQ-20 has no confirmed or suggested implementation"
    assert message in shared.flagged(REQUIREMENTS, "unimplemented")
    test = "src/test/java/org/example/library/catalogue/IsbnTest.java"
    shared.open(test, "// @req REQ-20\nclass IsbnTest {}")
    buffer("public void renew", "// @req REQ-20\n    public void renew")
    assert shared.titles(REQUIREMENTS)[-1].startswith("1 implementation, 1 test")
    assert message not in shared.flagged(REQUIREMENTS, "unimplemented")
    shared.close(test)


def test_workspace_symbols(shared):
    (symbol,) = shared.request("workspace/symbol", query="isbn valid")
    assert symbol["name"] == "REQ-7: ISBN validation"
    assert symbol["location"]["uri"] == shared.uri(REQUIREMENTS)
    code = shared.request("workspace/symbol", query="?REQ-7")[0]
    assert code["location"]["uri"] == shared.uri(f"{MAIN}/catalogue/Isbn.java")


def test_listing_requirements(shared):
    listed = {each["id"]: each for each in shared.command("listRequirements")}
    assert (listed["REQ-11"]["state"], listed["REQ-20"]["state"]) == ("suggested", "missing")
    assert listed["REQ-11"]["links"][0]["method"] == RENEW
    some = {each["id"]: each for each in shared.command("listRequirements", linksOf=["REQ-2"])}
    assert some["REQ-2"] == listed["REQ-2"]
    assert some["REQ-11"] == listed["REQ-11"] | {"links": []}
    assert some["REQ-11"]["linkCount"] == len(listed["REQ-11"]["links"])
    nearest = shared.command("listNearest", uri=shared.uri(LOANS), name=RENEW)
    assert (len(nearest), nearest[0]["id"], nearest[0]["title"]) == (20, "REQ-11", "Loan renewal")
