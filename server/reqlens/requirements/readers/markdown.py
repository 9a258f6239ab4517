"""Markdown, in whichever dialect a file is written."""

from reqlens.requirements.markdown_blocks import parse_blocks
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_document
from reqlens.requirements.readers import openfasttrace
from reqlens.requirements.source import Source


def read(source: Source) -> list[Requirement]:
    amendments = len(source.reading.amendments)
    items = openfasttrace.read(source)
    if items or len(source.reading.amendments) > amendments:
        return items
    return read_document(source, parse_blocks(source.text))
