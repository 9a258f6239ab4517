"""Splits Markdown into blocks of plain text."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reqlens.requirements.blocks import DocumentBlock, table_block, text_of
from reqlens.requirements.limits import MAX_NESTING, check_nesting
from reqlens.requirements.markup import html_to_text, is_html_tag
from reqlens.requirements.tables import TableRow

# Past its own limit on nesting the parser drops the rest in silence, so ours has to come first.
_BLOCK_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 10})
    .enable("table")
    .disable(["inline", "text_join"])
)
# Inline parsing is the slow half, so it is done apart, and only for text that needs it.
_INLINE_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_INLINE_MARKUP = re.compile(r"[*`\[<&\\~]|(?<!\w)_")
# An empty line would end a table and hide the rows after it. A new table has its rule.
_GAP_IN_TABLE = re.compile(
    r"^(\|.*\n)((?:[ \t]*\n)++)(?=\|.*+(?!\n[|: \t]*+-[|: \t-]*+$))", re.MULTILINE
)
FRONT_MATTER = re.compile(r"\A---[ \t]*\n(\w.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)
UNCLOSED_BLOCK = "this code block or comment is never closed, which hides the requirements after it"


def markdown_to_text(markdown: str) -> str:
    return text_of(parse_blocks(markdown))


def parse_blocks(markdown: str) -> list[DocumentBlock]:
    markdown = FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), markdown)
    markdown = _GAP_IN_TABLE.sub(lambda match: match[1] + "| |\n" * match[2].count("\n"), markdown)
    links: dict[str, Any] = {}
    return list(_blocks(_BLOCK_PARSER.parse(markdown, links), links))


def inline_to_text(markdown: str, links: dict[str, Any] | None = None) -> str:
    if not _INLINE_MARKUP.search(markdown):
        return markdown
    tokens = _INLINE_PARSER.parseInline(markdown, links)[0].children or []
    return "".join(map(_text_of_inline, tokens)).strip()


def _text_of_inline(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
        return "\n"
    return "" if token.type == "html_inline" and is_html_tag(token.content) else token.content


def _blocks(tokens: Sequence[Token], links: dict[str, Any]) -> Iterator[DocumentBlock]:
    depth = nesting = 0
    rows: list[TableRow] = []
    cells: list[str] = []
    for index, token in enumerate(tokens):
        line, last_line = (token.map[0] + 1, token.map[1]) if token.map else (None, None)
        if token.type.startswith(("list_item", "blockquote")):
            if token.tag == "li":
                depth += token.nesting
            nesting += token.nesting
            check_nesting(nesting, line)
        if token.type == "tr_open":
            cells = []
            rows.append(TableRow(cells, line, last_line))
        elif token.type == "table_close":
            yield table_block(rows, depth)
            rows = []
        elif token.type == "inline":
            text = inline_to_text(token.content, links)
            opener = tokens[index - 1]
            if rows:
                cells.append(text)
            elif opener.type == "heading_open":
                yield DocumentBlock("heading", text, int(opener.tag[1]), line, last_line)
            else:
                is_item = tokens[index - 2].type == "list_item_open"
                yield DocumentBlock(
                    "item" if is_item else "paragraph", text, depth, line, last_line
                )
        elif token.content:
            text = html_to_text(token.content) if token.type == "html_block" else token.content
            yield DocumentBlock("verbatim", text.strip("\n"), depth, line, last_line)
