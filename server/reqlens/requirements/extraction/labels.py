"""Finds the blocks that start with an id, and learns which series of ids a document has."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence

from reqlens.requirements import vocabulary
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.ids import (
    IdFinder,
    Label,
    is_first,
    names_a_kind,
    says_requirement,
    series_of,
)
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import is_binding, is_statement
from reqlens.requirements.vocabulary import fold

_ID_FIELD = lazy(r"^([^\n:：]{1,40}?) ?[:：][ \t]*(\S+(?: \d+)?)[ \t]*$\n?", re.MULTILINE)
_ID_NAME = lazy(
    rf"(?:(?:{vocabulary.REQUIREMENT}|{vocabulary.STORY}|{vocabulary.USE_CASE}|story|req|feature)"
    rf" ?)?{vocabulary.ID_NAME}"
)
_CRITERIA = lazy(vocabulary.CRITERIA)
_COUNTED = lazy(rf"(?:.* )?{vocabulary.COUNTED}")
# The rest of a row of a matrix, in a format without tables.
_TICKS = lazy(r"\w(?:\s+\w)*")
_OPENING_BRACKETS = ("(", "[", "（")
# An id field is among this many blocks after its heading.
_FIELD_REACH = 2


def prepared(
    blocks: Sequence[DocumentBlock], finder: IdFinder, cited: Container[str]
) -> list[DocumentBlock]:
    """The blocks, with each id at the start of one. The ids in `cited` end sentences instead."""
    lifted = list(blocks)
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            _lift_id(lifted, index, finder)
        elif block.anchor and finder.is_certain(block.anchor) and block.anchor not in block.text:
            lifted[index] = block._replace(text=f"{block.anchor}: {block.text}")
    return [part for block in lifted for part in _split_at_ids(block, finder, cited)]


def candidates(blocks: Sequence[DocumentBlock], finder: IdFinder) -> dict[int, Label]:
    """By position, the blocks that start with an id of one of the document's series."""
    starts = {}
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            label = finder.in_heading(block.text)
        else:
            label = finder.leading(block.text) if block.kind in ("item", "paragraph") else None
        if label:
            starts[index] = label
    found = {n: label for n, label in starts.items() if _opens_definition(blocks, n, label)}
    # Lines in a row that each hold only an id are examples or references.
    bare = {n for n, label in found.items() if not label.rest and blocks[n].kind == "paragraph"}
    found = {n: e for n, e in found.items() if n not in bare or not bare & {n - 1, n + 1}}
    labels = _believable(blocks, found, finder)
    labels = dict(sorted((labels | _in_gaps(blocks, starts, labels)).items()))
    # Stories without ids may each count their acceptance criteria from 1.
    firsts = [n for n, label in labels.items() if n and is_first(label.id)]
    are_criteria = len(firsts) > 1 and all(
        _CRITERIA.match(fold(blocks[n - 1].text)) for n in firsts
    )
    return {} if are_criteria and len(set(map(series_key, labels.values()))) == 1 else labels


def series_key(label: Label) -> str:
    return label.noun or series_of(label.id)


def _in_gaps(
    blocks: Sequence[DocumentBlock], starts: Mapping[int, Label], labels: Mapping[int, Label]
) -> dict[int, Label]:
    """Whatever follows it, an id defines something if it is new, and laid out like its series."""
    ids = {label.id for label in labels.values()}
    layouts = Counter((series_key(each), _layout(blocks[n], each)) for n, each in labels.items())
    return {
        n: label
        for n, label in starts.items()
        if label.id not in ids
        and label.rest[:1].isalpha()
        and layouts[series_key(label), _layout(blocks[n], label)] > 1
    }


def _lift_id(blocks: list[DocumentBlock], index: int, finder: IdFinder) -> None:
    """Move a line "ID: REQ-1", or an anchor of that name, into the heading above it."""
    heading = blocks[index]
    name = heading.anchor if finder.is_certain(heading.anchor) else ""
    for position, block in enumerate(blocks[index + 1 : index + 1 + _FIELD_REACH], index + 1):
        if block.kind not in ("paragraph", "item"):
            break
        match = _ID_FIELD.search(block.text, 0, 200) if ":" in block.text[:100] else None
        if match and _ID_NAME.fullmatch(fold(match[1])) and finder.is_id(match[2]):
            label = finder.in_heading(heading.text)
            # "Use case information" only repeats the id of the heading above it.
            up = finder.in_heading(blocks[index - 1].text) if index else None
            if (label and not label.noun) or (up and up.id == match[2]):
                return
            blocks[position] = block._replace(text=block.text.replace(match[0], "", 1))
            name = match[2]
            break
    if name and name not in heading.text:
        blocks[index] = heading._replace(text=f"{name}: {heading.text}")


def _split_at_ids(
    block: DocumentBlock, finder: IdFinder, cited: Container[str]
) -> Iterator[DocumentBlock]:
    """Lines that each start with an id are one paragraph to Markdown, but not to their writer."""
    if block.kind not in ("paragraph", "item") or "\n" not in block.text:
        yield block
        return
    starts = [0]
    offset = 0
    above = ""
    for line in block.text.split("\n"):
        label = finder.leading(line) if above else None
        if label and label.id not in cited:
            is_sentence = label.rest[:1].isupper() and not above.endswith(",")
            is_alone = not label.rest and line.strip() == label.id
            is_new = (label.is_set_apart and label.rest) or is_sentence or is_alone
            # A wrapped sentence can end in an id that it cites.
            is_bracketed = line[0] in _OPENING_BRACKETS or line.startswith(f"{label.id}. ")
            is_wrapped = above[-1].isalpha() and not (finder.leading(above) or is_binding(line))
            is_cited = label.rest[:1] in tuple(";,.)") or (
                is_bracketed and is_wrapped and above.count(" ") > 4
            )
            starts += [offset] * bool(is_new and not is_cited)
        offset += len(line) + 1
        above = line.strip()
    if len(starts) == 1:
        yield block
        return
    line_number = block.line
    for start, end in zip(starts, [*starts[1:], len(block.text) + 1], strict=True):
        text = block.text[start : end - 1]
        part = block._replace(text=text, kind="paragraph" if start else block.kind)
        if line_number and block.last_line:
            last_line = min(line_number + text.count("\n"), block.last_line)
            part = part._replace(line=min(line_number, last_line), last_line=last_line)
            line_number = last_line + 1
        yield part


def _opens_definition(blocks: Sequence[DocumentBlock], index: int, label: Label) -> bool:
    block = blocks[index]
    if block.kind == "heading":
        return True
    # The page number after the dots of a list of contents can be an error message.
    if "." * 20 in label.rest[:100] and not says_requirement(label.id):
        return False
    if not label.rest and block.kind == "item":
        return any(each.depth > block.depth for each in blocks[index + 1 : index + 2])
    if label.is_set_apart:
        return True
    if _TICKS.fullmatch(label.rest):
        return False
    # "REQ-1 is met by …" and "REQ-1, REQ-2" only mention one.
    words = label.rest
    if words.startswith(_OPENING_BRACKETS):
        words = re.sub(r"^.[^\])）]*.\s*", "", words) or "X"
    words = words.lstrip("~\"“'")
    return words[:1].isalnum() and not words[0].islower()


def _believable(
    blocks: Sequence[DocumentBlock], found: Mapping[int, Label], finder: IdFinder
) -> dict[int, Label]:
    """A doubtful id needs others like it, or a colon and a telling place, prefix or company."""
    compact = {n: label for n, label in found.items() if not label.noun}
    # Priorities count from zero.
    if not finder.is_custom and any(label.id == "P0" for label in compact.values()):
        compact = {n: label for n, label in compact.items() if series_of(label.id) != "P"}
    sizes = Counter(map(series_key, {label.id: label for label in found.values()}.values()))
    labels = {}
    for index, label in compact.items():
        # A heading can well be just "S3".
        is_telling = (
            blocks[index].kind == "heading"
            and " " not in label.id
            and bool(label.rest or len(series_of(label.id)) > 2)
        )
        if (
            sizes[series_key(label)] > 1
            or finder.is_certain(label.id)
            or (is_telling and says_requirement(label.id) and len(series_of(label.id)) > 1)
            or (label.is_set_apart and (is_telling or says_requirement(label.id)))
        ):
            labels[index] = label
    layouts = {_layout(blocks[n], label) for n, label in labels.items() if label.is_set_apart}
    for index, label in compact.items():
        # Not a reference such as [NIST7628].
        if re.fullmatch(r"[A-Z]+\d\d?", label.id) and _layout(blocks[index], label) in layouts:
            labels[index] = label
    spelt_out = {n: label for n, label in found.items() if label.noun}
    labels |= _believable_nouns(blocks, spelt_out, sizes, has_others=bool(labels))
    return dict(sorted(labels.items()))


def _believable_nouns(
    blocks: Sequence[DocumentBlock],
    found: Mapping[int, Label],
    sizes: Mapping[str, int],
    has_others: bool,
) -> dict[int, Label]:
    """ "Use case 3" counts. Any other word does if nothing else does, and demands follow it."""
    known = {n: label for n, label in found.items() if names_a_kind(label.noun)}
    rows = (row.cells for block in blocks for row in block.rows)
    if (
        known
        or has_others
        or any(row[0][-1:].isdecimal() and is_statement(row[-1]) for row in rows)
    ):
        return known
    demands = Counter(
        label.noun
        for index, label in found.items()
        if any(is_statement(block.text) for block in blocks[index : index + 2])
    )
    return {
        index: label
        for index, label in found.items()
        if demands[label.noun] > max(1, sizes[label.noun] / 2)
        and not _COUNTED.fullmatch(label.noun)
    }


def _layout(block: DocumentBlock, label: Label) -> tuple[str, int, str]:
    """The kind of block, its depth, and what stands around the id."""
    frame = block.text[: len(block.text) - len(label.rest)].replace(label.id, "")
    return block.kind, block.depth, frame.strip()
