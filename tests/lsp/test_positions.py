import pytest

from support.client import LITERAL_ACTIONS, Client
from support.projects import place_of, write

# The form feed and U+2028 end a line for Python, but not for the protocol.
CODE = (
    "class Größe { // \f \u2028\r\n"
    "  /* 😀 @req Ü-1 */ void größe() { if (a) b(); }\r\n"
    "  /* 😀é */ void 抽選() { if (zq) xj(); }\r\n"
    "  /* 😀 @req Ü-2x */ int a;\r\n"
    "}\r\n"
)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_columns_with_crlf_and_an_emoji_before_the_name(tmp_path, encoding):
    requirements = '{"id": "Ü-1", "title": "Size"}\n{"id": "Ü-2", "title": "Weight"}'
    settings = "suggestions.cutoff = 1"
    write(
        tmp_path,
        {"A.java": CODE.encode(), "requirements.jsonl": requirements, "reqlens.toml": settings},
    )

    def span(word):
        (line, start), size = (
            place_of(CODE, word, encoding),
            place_of(word + "\0", "\0", encoding)[1],
        )
        return {
            "start": {"line": line, "character": start},
            "end": {"line": line, "character": start + size},
        }

    def hover(line, character):
        return client.at("textDocument/hover", "A.java", line, character)

    capabilities = {"general": {"positionEncodings": [encoding]}, **LITERAL_ACTIONS}
    with Client(tmp_path, capabilities=capabilities) as client:
        assert client.capabilities["positionEncoding"] == encoding
        client.ready()
        ranges = {each["code"]: each["range"] for each in client.diagnostics["A.java"]}
        assert ranges == {
            "unknown-requirement": span("Ü-2x"),
            "unwatched": span("Ü-1"),
        }
        assert client.command("findCode", query="Ü-1")[0]["range"] == span("größe")
        client.open("A.java")
        client.ready()
        (lens,) = client.lenses("A.java")
        assert lens["range"]["start"] == span("void größe")["start"]
        for word in ("größe", "Ü-1"):
            start, end = span(word).values()
            assert hover(**start)["range"] == hover(**end)["range"] == span(word)
            assert hover(start["line"], start["character"] - 1) is None
        item = client.at("textDocument/completion", "A.java", **span("Ü-1")["end"])[0]
        assert item["textEdit"]["range"] == span("Ü-1")
        (fix, *_) = client.actions("A.java", span("Ü-2x")["start"]["line"]).values()
        (edit,) = fix["edit"]["changes"][client.uri("A.java")]
        assert edit == {"range": span("Ü-2x"), "newText": "Ü-2"}
