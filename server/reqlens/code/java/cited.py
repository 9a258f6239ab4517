"""Finds what may be a requirement's id in a plain remark, as in `// FR-12: no empty orders`."""

import re
from collections.abc import Sequence
from itertools import islice

from reqlens.base.words import id_key
from reqlens.code.model import Declaration

# Only ids in capitals: a search that could start at any letter takes six times as long.
_LETTERED = re.compile(
    rb"[A-Z](?<!\w.)[A-Z]*+(?:[-_][A-Z]++)*+(?:[-_]|(?<=[A-Z]{2}) ?)"
    rb"[0-9][0-9A-Za-z]*+(?:[-_.][0-9]++[A-Za-z]?)*+"
)
# As Kiro writes them: `Requirements: 1.2, 3.4`.
_NUMBERED = re.compile(rb"equirements?:? ?([0-9][0-9.]*+(?:, ?[0-9][0-9.]*+)*+)")
# A file with more is a table of data.
_MOST_NAMES = 300


def cited_in(source: bytes, declarations: Sequence[Declaration]) -> tuple[tuple[str, int], ...]:
    """As in `CodeFile`. A name belongs to the method around or below it, else to the type."""
    found = [(each.start(), each[0]) for each in islice(_LETTERED.finditer(source), _MOST_NAMES)]
    for listed in islice(_NUMBERED.finditer(source), _MOST_NAMES):
        found += ((listed.start(), name) for name in listed[1].split(b","))
    if not found:
        return ()
    places: dict[int, int] = {}
    for place, each in enumerate(declarations):
        if each.is_method or not each.owner:
            places.update(dict.fromkeys(range(each.first_line, each.last_line + 1), place))
    cited, line, counted = [], 1, 0
    for offset, name in sorted(found):
        line += source.count(b"\n", counted, offset)
        counted = offset
        if line in places:
            cited.append((id_key(name.decode()), places[line]))
    return tuple(dict.fromkeys(cited))
