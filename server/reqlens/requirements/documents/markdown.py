"""Markdown."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from reqlens.requirements.documents.blocks import DocumentBlock, table_block, text_of
from reqlens.requirements.limits import MAX_NESTING, check_nesting
from reqlens.requirements.markup import html_to_text, is_html_tag
from reqlens.requirements.needs import declared_need
from reqlens.requirements.rows import TableRow

# Past its own limit on nesting the parser drops the rest in silence, so ours has to come first.
_BLOCK_PARSER = (
    MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 10})
    .enable("table")
    .disable(["inline", "text_join"])
)
# Inline parsing is the slow half, so it is done apart, and only for text that needs it.
_INLINE_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_INLINE_MARKUP = re.compile(r"[*`\[<&\\~]|(?<!\w)_")
# The commonest markup by far, which needs no parser where it is the only one.
_SIMPLE_BOLD = re.compile(r"(?<![^\s(])\*\*(\w(?:[\w .-]*\w)?(?:\*\*(?!\*)|:\*\*(?!\S)))")
_ALL_BOLD = re.compile(r"\*\*[^*\n]+\*\*:?")
_ALL_LINK = re.compile(r"\**!?\[[^\[\]]*\]\([^()]*\)\**")
_DIRECTIVE = re.compile(r"\{([\w-]+)\} *(.*)")
_OPTION = re.compile(r"^:([\w-]+): *(.*)", re.MULTILINE)
_STRUCK_TAG = re.compile(r"</?(?:s|strike|del)>")
# An empty line would end a table and hide the rows after it. A new table has its rule.
_GAP_IN_TABLE = re.compile(
    r"^(\|.*\n)((?:[ \t]*\n)++)(?=\|.*+(?!\n[|: \t]*+-[|: \t-]*+$))", re.MULTILINE
)
FRONT_MATTER = re.compile(r"\A---[ \t]*\n(\w.*?\n)---[ \t]*$", re.DOTALL | re.MULTILINE)


def markdown_to_text(markdown: str) -> str:
    return text_of(parse(markdown))


def parse(markdown: str) -> list[DocumentBlock]:
    markdown = FRONT_MATTER.sub(lambda match: "\n" * match[0].count("\n"), markdown)
    markdown = _GAP_IN_TABLE.sub(lambda match: match[1] + "| |\n" * match[2].count("\n"), markdown)
    links: dict[str, Any] = {}
    return list(_blocks(_BLOCK_PARSER.parse(markdown, links), links))


def inline_to_text(markdown: str, links: dict[str, Any] | None = None) -> str:
    if not _INLINE_MARKUP.search(markdown):
        return markdown
    unmarked = _SIMPLE_BOLD.sub(lambda bold: bold[1][:-2], markdown)
    if "\n" not in unmarked and not _INLINE_MARKUP.search(unmarked):
        return unmarked.strip()
    tokens = _INLINE_PARSER.parseInline(markdown, links)[0].children or []
    return "".join(map(_text_of_inline, tokens)).strip()


def _text_of_inline(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
        return "\n"
    if token.tag == "s" or (token.type == "html_inline" and _STRUCK_TAG.fullmatch(token.content)):
        return "~~"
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
                item = tokens[index - 2] if tokens[index - 2].type == "list_item_open" else None
                style = _style(token.content, item)
                yield DocumentBlock(
                    "item" if item else "paragraph", text, depth, line, last_line, style=style
                )
        elif token.content:
            block = DocumentBlock("verbatim", "", depth, line, last_line)
            yield from _need(token, depth) or _html_list(token, block) or [_verbatim(token, block)]


def _style(source: str, item: Token | None) -> Literal["", "bold", "link", "numbered"]:
    if _ALL_LINK.fullmatch(source):
        return "link"
    if item and item.info:
        return "numbered"
    return "bold" if _ALL_BOLD.fullmatch(source) else ""


def _need(fence: Token, depth: int) -> list[DocumentBlock]:
    """A directive of Sphinx-Needs, as MyST writes it. Empty for anything else."""
    if not (match := _DIRECTIVE.fullmatch(fence.info)) or not fence.map:
        return []
    declared = declared_need(match[1], dict(_OPTION.findall(fence.content)))
    if declared is None:
        return []
    line, last_line = fence.map[0] + 1, fence.map[1]
    text = inline_to_text(_OPTION.sub("", fence.content).strip())
    return [
        DocumentBlock("item", match[2], depth + 1, line, line, declared=declared),
        DocumentBlock("paragraph", text, depth + 1, line + 1, last_line),
    ]


def _html_list(token: Token, block: DocumentBlock) -> list[DocumentBlock]:
    """Empty for anything else."""
    if token.type != "html_block" or "<li" not in token.content or "<table" in token.content:
        return []
    from reqlens.requirements.documents.html import parse_fragment

    # After an empty line, a list goes on without its opening tag.
    opening = "<ul>" if token.content.lstrip().startswith("<li") else ""
    parts = parse_fragment(opening + token.content, block.line or 1)
    return [b if b.kind == "heading" else b._replace(depth=b.depth + block.depth) for b in parts]


def _verbatim(token: Token, block: DocumentBlock) -> DocumentBlock:
    if token.type != "html_block":
        style: Literal["", "code"] = "code" if token.type == "fence" else ""
        return block._replace(text=token.content.strip("\n"), style=style)
    block = block._replace(text=html_to_text(token.content).strip("\n"))
    if "<table" in token.content:
        from reqlens.requirements.documents.html import parse_fragment

        tables = [each for each in parse_fragment(token.content, block.line or 1) if each.rows]
        if len(tables) == 1:
            return block._replace(kind="table", rows=tables[0].rows)
    return block
