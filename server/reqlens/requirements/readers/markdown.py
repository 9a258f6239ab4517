"""Markdown, in whichever dialect a file is written."""

import re
from collections.abc import Sequence

from reqlens.requirements.blocks import DocumentBlock, text_of
from reqlens.requirements.discovery import is_named_by_id
from reqlens.requirements.file import Expectation, RequirementFile
from reqlens.requirements.markdown_blocks import UNCLOSED_BLOCK, parse_blocks
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_by_ids, read_by_titles
from reqlens.requirements.readers import features, openfasttrace, plain_text, strictdoc_markdown

_HEADING_WITH_ID = re.compile(r"^#{1,6} +[A-Z]{1,20}-\d", re.MULTILINE)
_STARTS_WITH_ID = re.compile(r"^[#*| -]{0,10}[A-Z]{1,20}-\d", re.MULTILINE)


def read(file: RequirementFile) -> list[Requirement]:
    items = openfasttrace.read(file)
    if items or file.has_reported:
        return sorted(items + _read_beside(file, items), key=lambda item: item.line or 0)
    blocks = parse_blocks(file.text)
    _report_unclosed(file, blocks)
    if features.is_spec_kit(file, blocks):
        return features.read_spec_kit(file, blocks)
    if strictdoc_markdown.MARK.search(file.text):
        items = strictdoc_markdown.read_blocks(file, blocks)
    return (
        items
        or _read_with_ids(file, blocks)
        or _read_named_by_id(file, blocks)
        or read_by_titles(file, blocks)
    )


def _read_beside(file: RequirementFile, items: Sequence[Requirement]) -> list[Requirement]:
    """The headings with ids such as REQ-1 in a file of OpenFastTrace items."""
    if not _HEADING_WITH_ID.search(file.text):
        return []
    titles = {item.line for item in items}
    lines = file.text.split("\n")
    return [
        found
        for found in read_by_ids(file, parse_blocks(file.text))
        if found.line not in titles and _HEADING_WITH_ID.match(lines[(found.line or 1) - 1])
    ]


def _report_unclosed(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> None:
    if blocks and blocks[-1].kind == "verbatim" and (line := blocks[-1].line):
        *_, rest = file.text.rstrip().split("\n", line - 1)
        is_opened = rest.lstrip().startswith(("```", "~~~", "<!--"))
        is_closed = rest.endswith(("```", "~~~")) or "-->" in rest
        if is_opened and not is_closed and _STARTS_WITH_ID.search(rest):
            file.report(line, "malformed-row", UNCLOSED_BLOCK)


def _read_with_ids(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    is_in_kiro_folder = ".kiro" in file.disk_path.parts
    # Elsewhere, ids such as REQ-1 count for more than a heading "Requirement 1".
    if is_in_kiro_folder:
        return features.read_kiro(file, blocks) or read_by_ids(file, blocks)
    return read_by_ids(file, blocks) or features.read_kiro(file, blocks)


def _read_named_by_id(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    is_doubtful = file.expectation is Expectation.DOUBTFUL
    if is_doubtful or not blocks or not is_named_by_id(file.path):
        return []
    if blocks[0].kind == "heading":
        return [plain_text.whole_file(file, blocks[0].text, text_of(blocks[1:]))]
    return [plain_text.whole_file(file, "", text_of(blocks))]
