"""Takes lines such as "Status: draft" out of a requirement's text, unless they are prose."""

import re
from collections.abc import Sequence

from reqlens.requirements.documents.blocks import DocumentBlock

# A longer value is prose.
_FIELD = re.compile(
    r"^(?:(?P<name>status|type) ?:[ \t]*(?P<value>[^\W\d][\w'’/-]*(?: [\w'-]+){0,2})"
    r"|parents? ?:(?P<parents>(?:[ \t,;]+[^\s,;\d]*\d[^\s,;]*)+))[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)
_NAME = re.compile(r"[^\W\d][\w/-]*(?: [\w/-]+){0,2} ?:")


def take_fields(
    blocks: Sequence[DocumentBlock], starts_with_own_line: bool
) -> tuple[Sequence[DocumentBlock], dict[str, str]]:
    """A field stands among other fields, before the prose or after it.

    With `starts_with_own_line`, the first line is the one that has the id.
    """
    if not any(":" in block.text and _FIELD.search(block.text) for block in blocks):
        return blocks, {}
    lines = [(n, line) for n, block in enumerate(blocks) for line in block.text.split("\n") if line]
    fields: dict[str, str] = {}
    kept: list[list[str]] = [[] for _ in blocks]
    has_prose = is_announced = False
    for index, (position, line) in enumerate(lines):
        block = blocks[position]
        match = _FIELD.fullmatch(line) if block.kind != "verbatim" else None
        if match and not is_announced:
            name = (match["name"] or "parents").lower()
            is_detail = block.kind == "item" and name == "type"
            is_last = _is_outside_prose(blocks, lines[index + 1 : index + 2]) and not is_detail
            if not has_prose or is_last or name == "parents":
                fields[name] = match["value"] or match["parents"]
                continue
        kept[position].append(line)
        is_named = _NAME.match(line) is not None
        has_prose |= not is_named and not (starts_with_own_line and index == 0)
        is_own_title = starts_with_own_line and index == 0 and not line.endswith(".")
        is_announced = (line.endswith(":") and not is_own_title) or (is_announced and is_named)
    rebuilt = zip(blocks, map("\n".join, kept), strict=True)
    return [b if b.kind == "verbatim" else b._replace(text=text) for b, text in rebuilt], fields


def _is_outside_prose(
    blocks: Sequence[DocumentBlock], following: Sequence[tuple[int, str]]
) -> bool:
    return all(
        _NAME.match(line) or blocks[n].kind == "heading" or blocks[n].style == "bold"
        for n, line in following
    )
