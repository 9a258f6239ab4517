"""Walks an OpenDocument spreadsheet's XML, for what the spreadsheet library does not tell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_REPEAT = re.compile(rb"""-repeated=["'](\d+)""")


class Tag(NamedTuple):
    """The start of a sheet, a row or a cell."""

    name: bytes
    attributes: bytes
    offset: int
    # From 1. Of a row or a cell that is repeated, the last.
    row: int
    column: int
    # How many cells it stands for.
    copies: int


def ods_tags(xml: bytes) -> Iterator[Tag]:
    row = column = row_repeat = 0
    for match in _TAG.finditer(xml):
        name, attributes = match.groups()
        repeat = int(found[1]) if (found := _REPEAT.search(attributes)) else 1
        copies = 0
        if name == b"table":
            row = 0
        elif name == b"table-row":
            row += repeat
            row_repeat = repeat
            column = 0
        else:
            column += repeat
            copies = row_repeat * repeat
        yield Tag(name, attributes, match.start(), row, column, copies)
