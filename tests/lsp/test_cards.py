"""Requirement text stays text."""

from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from reqlens.lsp.hover import as_message, requirement_card
from reqlens.requirements.model import Requirement

PIECES = [
    *"*_`[]()<>!#|~\\&-=+: \n\t",
    *("\n\n", "    ", "```", "word", "1. ", "&lt;", "<img src=x>", "$(bug)"),
    *("![a](https://example.org/a.png)", "[a](command:quit)", "[a]: file:///a"),
]
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
# Editors follow links of any scheme.
MARKDOWN.validateLink = lambda url: True
TEXTS = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(title=TEXTS, text=TEXTS)
@example(title="List<String>", text="a*b*c and __init__")
def test_a_card_has_only_our_own_markup(title, text):
    card = requirement_card(
        Path("/project").absolute(), Requirement("REQ-1", title, text, "a.md", 3)
    )
    blocks = MARKDOWN.parse(card)
    kinds = {block.type.removesuffix("_open").removesuffix("_close") for block in blocks}
    assert kinds <= {"paragraph", "inline", "ordered_list", "bullet_list", "list_item"}
    inline = [token for block in blocks for token in block.children or ()]
    plain = ("text", "code_inline", "hardbreak", "softbreak")
    markup = [token.type for token in inline if token.type not in plain]
    assert markup == ["strong_open", "strong_close", "link_open", "link_close"]
    shown = "".join(token.content for token in inline)
    assert shown.count("word") == (title + text).count("word")


def test_a_lens_or_message_holds_no_link_and_no_icon():
    assert as_message("[a](command:quit) $(bug)") == "[a] (command:quit) $ (bug)"
