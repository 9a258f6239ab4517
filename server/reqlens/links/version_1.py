"""Reads the ledger's first format: one file whose lines were replaced, and had no ids."""

import hashlib
from collections.abc import Iterable, Iterator
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from reqlens.links.records import TIME, Decision


class OldLine(Decision, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: str = ""
    # The other verdicts that this link had, each with its time. A merge could bring their lines
    # back, and only this tells them from another branch's dissent.
    overrules: tuple[Annotated[str, Meta(pattern=f"^[a-z]+ {TIME}$")], ...] = ()


decode_old_line = msgspec.json.Decoder(OldLine).decode


def as_decisions(lines: Iterable[OldLine]) -> Iterator[Decision]:
    """Those that no other line overrules."""
    by_key: dict[tuple[str, ...], list[OldLine]] = {}
    for line in dict.fromkeys(lines):
        by_key.setdefault(line.key, []).append(line)
    for rivals in by_key.values():
        for line in [each for each in rivals if not _is_overruled(each, rivals)] or rivals:
            fields = msgspec.structs.asdict(replace(line, id=_id_of(line)))
            del fields["overrules"]
            yield Decision(**fields)


def _is_overruled(line: OldLine, rivals: list[OldLine]) -> bool:
    marks = (mark.split() for rival in rivals for mark in rival.overrules)
    return any(stance == line.stance and line.at <= at for stance, at in marks)


def _id_of(line: OldLine) -> str:
    """The same in every clone, and after a branch in the old format has followed a rename."""
    parts = [line.requirement, line.verdict, line.child, line.by, line.at, line.text, line.code]
    if line.ambiguous or not line.name or not line.code:
        parts += [line.path, line.name]
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:12]
