"""Ids at the end of their sentence, as standards have them: "… MUST be 0 [MQTT-3.1.0-2]."."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.drafts import Draft
from reqlens.requirements.ids import IdFinder, Label, says_requirement, series_of
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import is_demand, is_statement, sentence_spans, sentences_of

_ENDS_CLAUSE = lazy(r"\s*(?:[.;。]|$)|[ \t]*\n[^a-z]")
_CITING_WORD = lazy(r"\b(?:see|also|in|by|to|of|per|cf\.|and|or|with)\s*$", re.IGNORECASE)
_VERBS = ("MUST", "SHALL", "SHOULD", "MAY")
_REASON = "its sentence ends in the id"
# The list or the table between a statement and its id has at most this many blocks.
_REACH = 12


def trailing_ids(blocks: Sequence[DocumentBlock], finder: IdFinder) -> set[str]:
    """The ids that are defined at the end of a sentence, and not only cited there."""
    by_series: dict[str, dict[str, bool]] = {}
    for block in blocks:
        if block.kind in ("paragraph", "item") and ("]" in block.text or ")" in block.text):
            for name, start, _ in _endings(block.text, finder):
                says_must = is_statement(block.text[max(start - 600, 0) : start])
                by_series.setdefault(series_of(name), {}).setdefault(name, says_must)
    if by_series:
        for series in _series_that_lead(blocks, finder):
            by_series.pop(series, None)
    return {
        name
        for names in by_series.values()
        for name in names
        if (sum(names.values()) > len(names) / 2 and (len(names) > 1 or finder.is_certain(name)))
        or (len(names) > 1 and says_requirement(name))
    }


def find_cited(
    blocks: Sequence[DocumentBlock], free: Container[int], ids: set[str], finder: IdFinder
) -> list[Draft]:
    """A draft for each of the ids, at its first place among the free blocks."""
    if not ids:
        return []
    drafts: dict[str, Draft] = {}
    # The blocks since the last id or heading, which a statement may start in.
    waiting: list[tuple[int, DocumentBlock]] = []
    for index, block in enumerate(blocks):
        if index not in free or block.kind == "heading":
            waiting = []
            continue
        offset = 0
        last: Draft | None = None
        for name, start, end in finder.bracketed(block.text):
            if name not in ids or _CITING_WORD.search(block.text[max(start - 10, 0) : start]):
                continue
            own = block.part(offset, start)
            if own.text.strip(" .,"):
                parts = _statement([*waiting[-_REACH:], (index, own)])
                last = _draft(name, _with_subject(parts, blocks), index)
            elif last:
                # One sentence with two ids.
                last = replace(last, label=last.label._replace(id=name))
            else:
                last = _draft(name, _statement(waiting[-_REACH:]), index) if waiting else None
            if last:
                drafts.setdefault(name, last)
            waiting, offset = [], end + (block.text[end : end + 1] in (".", ";", "。"))
        if (rest := block.part(offset, len(block.text))).text:
            waiting.append((index, rest))
    return list(drafts.values())


def _endings(text: str, finder: IdFinder) -> Iterator[tuple[str, int, int]]:
    for name, start, end in finder.bracketed(text):
        is_cited = _CITING_WORD.search(text[max(start - 10, 0) : start])
        if start > 10 and not is_cited and _ENDS_CLAUSE.match(text, end):
            yield name, start, end


def _series_that_lead(blocks: Sequence[DocumentBlock], finder: IdFinder) -> Iterator[str]:
    """An appendix may list the ids again in their brackets. Any other start defines them."""
    for block in blocks:
        for text in [cell for row in block.rows for cell in row.cells[:2]] or [block.text]:
            is_heading = block.kind == "heading"
            label = finder.in_heading(text) if is_heading else finder.leading(text)
            if label and (is_heading or not text.startswith(("[", "("))):
                yield series_of(label.id)


def _statement(parts: list[tuple[int, DocumentBlock]]) -> list[tuple[int, DocumentBlock]]:
    """The last sentence and the demands just before it, or the list that a demand leads up to."""
    position, last = parts[-1]
    spans = list(sentence_spans(last.text))
    demands = [is_demand(last.text[start:end]) for start, end in spans]
    if not any(demands):
        for back in range(len(parts) - 2, -1, -1):
            if is_demand(parts[back][1].text):
                return [*_statement(parts[: back + 1]), *parts[back + 1 :]]
        return parts[-1:]
    first = max(n for n, demand in enumerate(demands) if demand)
    while first and demands[first - 1]:
        first -= 1
    return [(position, last.part(spans[first][0], len(last.text)))]


def _with_subject(
    parts: list[tuple[int, DocumentBlock]], blocks: Sequence[DocumentBlock]
) -> list[tuple[int, DocumentBlock]]:
    """An item such as "MUST close it" completes the paragraph above its list."""
    position, first = parts[0]
    if not first.text.startswith(_VERBS):
        return parts
    above = reversed(blocks[max(position - _REACH, 0) : position])
    lead = next((b.text for b in above if not b.depth and not b.text.startswith(_VERBS)), "")
    opening = sentences_of(lead)[-1].rstrip(":")
    return [(position, first._replace(text=f"{opening} {first.text}")), *parts[1:]]


def _draft(name: str, parts: Sequence[tuple[int, DocumentBlock]], position: int) -> Draft:
    (first, start), *rest = parts
    text = " ".join(start.text.split())
    is_cut = not rest and text[-1].isalnum()
    draft = Draft(start, Label(name, text + "." * is_cut), _REASON, [first, position])
    for part in rest:
        draft.add(*part)
    return draft
