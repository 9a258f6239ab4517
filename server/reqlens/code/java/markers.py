"""Ties each marker to the declaration that it stands above or inside."""

import re
from collections.abc import Iterator

from msgspec.structs import replace
from tree_sitter import Node, Query, QueryCursor

from reqlens.base.text import Position
from reqlens.code import markers
from reqlens.code.java.grammar import JAVA
from reqlens.code.java.outline import Entry, text_of
from reqlens.code.model import Marker

_NOTES = Query(JAVA, "[(line_comment) (block_comment) (annotation)] @note")


def read_markers(
    source: bytes, root: Node, entries: list[Entry], own_pattern: str
) -> tuple[list[Marker], bytes]:
    """The markers, and the source with them blanked: marking code must not change it."""
    if not own_pattern and not markers.may_be_marked(source):
        return [], source
    found: list[Marker] = []
    blanked = bytearray(source)
    declared = [entry for entry in entries if entry.kind != "anonymous"]
    # StrictDoc's ranges that have begun: by id, the first byte and the marker.
    open_ranges: dict[str, tuple[int, Marker]] = {}
    for node, text, mention in _mentions(source, root, own_pattern):
        if mention.scope == "range_end":
            if opened := open_ranges.pop(mention.requirement, None):
                found += _in_range(*opened, node.start_byte, declared)
            continue
        offset, start, end = (
            node.start_byte + len(text[:index].encode())
            for index in (mention.offset, *mention.span)
        )
        # A marker may take in a comment's delimiters, without which its prose would become code.
        erased = rb"[^\n/*]" if node.is_extra else rb"[^\n]"
        blanked[start:end] = re.sub(erased, b" ", source[start:end])
        prefix = source[source.rfind(b"\n", 0, offset) + 1 : offset].decode(errors="replace")
        line = node.start_point.row + 1 + text.count("\n", 0, mention.offset)
        target = _target(node, declared, mention.scope)
        at = Position.after(line, prefix)
        found.append(markers.as_marker(mention, at, target.full_name if target else ""))
        if mention.scope == "range_start":
            open_ranges[mention.requirement] = (node.start_byte, found[-1])
    for opened in open_ranges.values():
        found += _in_range(*opened, len(source), declared)
    return found, bytes(blanked)


def _in_range(start: int, marker: Marker, end: int, entries: list[Entry]) -> Iterator[Marker]:
    """The same marker for each further declaration that begins in its range, and in no other."""
    covered = start
    for entry in entries:
        if covered <= entry.node.start_byte < end:
            covered = entry.node.end_byte
            if entry.full_name != marker.marked:
                yield replace(marker, marked=entry.full_name)


def _mentions(
    source: bytes, root: Node, own_pattern: str
) -> Iterator[tuple[Node, str, markers.Mention]]:
    notes = QueryCursor(_NOTES).captures(root).get("note", [])
    end, is_on = 0, True
    for node in sorted(notes, key=lambda node: node.start_byte):
        if node.start_byte < end:
            continue
        text, mentions = text_of(node), []
        if name_node := node.child_by_field_name("name"):
            name = text_of(name_node).rpartition(".")[2]
            mentions = markers.mentions_in_annotation(name, text, own_pattern)
            end = node.end_byte if mentions else end
        elif own_pattern or markers.may_be_marked(node.text or b""):
            end = _end_of_comment(node) if markers.may_be_marked(node.text or b"") else 0
            text = source[node.start_byte : end].decode(errors="replace") or text
            mentions = markers.mentions_in_comment(text, own_pattern)
        for mention in mentions:
            is_on = markers.switched_on(mention, is_on)
            if mention.dialect != "strictdoc" or (is_on and mention.requirement != "skip"):
                yield node, text, mention


def _end_of_comment(comment: Node) -> int:
    """A list of ids that ends a `//` line with a comma goes on in the next."""
    while (
        comment.type == "line_comment"
        and text_of(comment).rstrip().endswith(",")
        and (below := comment.next_sibling)
        and below.type == "line_comment"
        and below.start_point.row == comment.end_point.row + 1
    ):
        comment = below
    return comment.end_byte


def _target(note: Node, entries: list[Entry], scope: str) -> Entry | None:
    main_type = next((entry for entry in entries if not entry.is_method), None)
    if scope == "file":
        return main_type
    at = _subject(note).start_byte
    around = (
        entry
        for entry in reversed(entries)
        if entry.node.start_byte <= at < entry.node.end_byte
        and not (scope == "class" and entry.is_method)
    )
    return next(around, main_type)


def _subject(note: Node) -> Node:
    """What a comment speaks of: the code that it follows on its line, else the code below it."""
    if not note.is_extra:
        return note
    before, after = note.prev_sibling, note.next_sibling
    if before and not before.is_extra and before.end_point.row == note.start_point.row:
        stands_before_code = after and after.start_point.row == note.end_point.row
        if not stands_before_code:
            return before
    while after and after.is_extra:
        after = after.next_sibling
    return after or note
