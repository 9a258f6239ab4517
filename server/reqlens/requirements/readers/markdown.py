"""Markdown, in whichever dialect a file is written."""

import re
from collections.abc import Sequence

from reqlens.requirements.blocks import Block, text_of
from reqlens.requirements.discovery import is_named_by_id
from reqlens.requirements.markdown_blocks import UNCLOSED_BLOCK, parse_blocks
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_by_ids, read_by_titles
from reqlens.requirements.readers import features, openfasttrace, plain_text, strictdoc_markdown
from reqlens.requirements.source import Expectation, Source

_HEADING_WITH_ID = re.compile(r"^#{1,6} +[A-Z]{1,20}-\d", re.MULTILINE)
_STARTS_WITH_ID = re.compile(r"^[#*| -]{0,10}[A-Z]{1,20}-\d", re.MULTILINE)


def read(source: Source) -> list[Requirement]:
    items = openfasttrace.read(source)
    if items or source.has_had_a_say:
        return sorted(items + _read_beside(source, items), key=lambda item: item.line or 0)
    blocks = parse_blocks(source.text)
    _report_unclosed(source, blocks)
    if features.is_spec_kit(source, blocks):
        return features.read_spec_kit(source, blocks)
    if strictdoc_markdown.MARK.search(source.text):
        items = strictdoc_markdown.read_blocks(source, blocks)
    return (
        items
        or _read_with_ids(source, blocks)
        or _read_named_by_id(source, blocks)
        or read_by_titles(source, blocks)
    )


def _read_beside(source: Source, items: Sequence[Requirement]) -> list[Requirement]:
    """The headings with ids such as REQ-1 in a file of OpenFastTrace items."""
    if not _HEADING_WITH_ID.search(source.text):
        return []
    titles = {item.line for item in items}
    lines = source.text.split("\n")
    return [
        found
        for found in read_by_ids(source, parse_blocks(source.text))
        if found.line not in titles and _HEADING_WITH_ID.match(lines[(found.line or 1) - 1])
    ]


def _report_unclosed(source: Source, blocks: Sequence[Block]) -> None:
    if blocks and blocks[-1].kind == "verbatim" and (line := blocks[-1].line):
        *_, rest = source.text.rstrip().split("\n", line - 1)
        is_open = rest.lstrip().startswith(("```", "~~~", "<!--")) and not rest.endswith(
            ("```", "~~~")
        )
        if is_open and "-->" not in rest and _STARTS_WITH_ID.search(rest):
            source.report(line, "malformed-row", UNCLOSED_BLOCK)


def _read_with_ids(source: Source, blocks: Sequence[Block]) -> list[Requirement]:
    is_in_kiro_folder = ".kiro" in source.file.parts
    # Elsewhere, ids such as REQ-1 count for more than a heading "Requirement 1".
    if is_in_kiro_folder:
        return features.read_kiro(source, blocks) or read_by_ids(source, blocks)
    return read_by_ids(source, blocks) or features.read_kiro(source, blocks)


def _read_named_by_id(source: Source, blocks: Sequence[Block]) -> list[Requirement]:
    is_doubtful = source.expectation is Expectation.DOUBTFUL
    if is_doubtful or not blocks or not is_named_by_id(source.path):
        return []
    has_title = blocks[0].kind == "heading"
    title = blocks[0].text if has_title else ""
    return [plain_text.whole_file(source, title, text_of(blocks[has_title:]))]
