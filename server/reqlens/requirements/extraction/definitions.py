"""Tells the place that defines an id from those that only mention it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reqlens.requirements.documents.blocks import DocumentBlock, is_contents_line
from reqlens.requirements.extraction.outline import Purpose, Section
from reqlens.requirements.ids import (
    IdFinder,
    Label,
    adds_nothing,
    is_first,
    says_requirement,
    series_of,
)
from reqlens.requirements.limits import MAX_NESTING


class Claim(NamedTuple):
    """A block, or a row of a table, that starts with an id."""

    position: int
    id: str
    text: str
    # Claims of one form are laid out alike: a kind of block, or a table's header.
    form: str
    # How much room the form gives a requirement: a heading or a table of its own has the most.
    rank: int
    # The position of the heading with an id that it is under, if any.
    owner: int | None
    # It stands where requirements are only cited: in contents, a matrix or a link.
    is_citing: bool
    # A row's line or place.
    row: int | str = 0
    # It is a title in bold over paragraphs, under a heading of its own series.
    is_chapter: bool = False


def owners(blocks: Sequence[DocumentBlock], labels: Mapping[int, Label]) -> list[int | None]:
    """For each block, the position of the innermost heading with an id that it is under."""
    above: list[int] = []
    found: list[int | None] = []
    for index, block in enumerate(blocks):
        label = labels.get(index)
        # A line such as "Use Case ID: 3" serves as a heading.
        is_heading = block.kind == "heading" or (block.kind == "paragraph" and label and label.noun)
        while is_heading and above and _level(blocks[above[-1]]) >= _level(block):
            above.pop()
        found.append(above[-1] if above else None)
        if is_heading and label:
            above.append(index)
    return found


def _level(block: DocumentBlock) -> int:
    return block.depth if block.kind == "heading" else MAX_NESTING


def claim_of(
    blocks: Sequence[DocumentBlock], index: int, label: Label, owner: int | None, section: Section
) -> Claim:
    block = blocks[index]
    is_heading = block.kind == "heading"
    is_citing = not is_heading and (
        section.purpose is Purpose.REPEATS or block.style == "link" or is_contents_line(block.text)
    )
    rank = 2 if is_heading else 1 if block.style == "bold" else 0
    is_over_text = any(b.kind == "paragraph" and not b.style for b in blocks[index + 1 : index + 3])
    is_chapter = rank == 1 and block.kind == "paragraph" and is_over_text and owner is not None
    is_chapter = is_chapter and series_of(label.id) in blocks[owner or 0].text
    return Claim(index, label.id, label.rest, block.kind, rank, owner, is_citing, 0, is_chapter)


def mentions(claims: Sequence[Claim], finder: IdFinder) -> set[Claim]:
    """The claims that define nothing. Two that are left with one id are duplicates."""
    by_id: dict[str, list[Claim]] = {}
    for claim in claims:
        by_id.setdefault(claim.id, []).append(claim)
    found = _details(by_id, finder)
    contested = {
        name: rivals
        for name, all_claims in by_id.items()
        if len(all_claims) > 1 and len(rivals := [c for c in all_claims if c not in found]) > 1
    }
    winners = _winners(contested)
    # One repeated id is a slip. Many in another form are a second listing.
    repeats = Counter(
        rival.form
        for name, rivals in contested.items()
        for rival in rivals
        if rival.form != winners[name].form
    )
    for name, rivals in contested.items():
        found.update(_repeats(winners[name], rivals, repeats))
    return found


def _details(by_id: Mapping[str, Sequence[Claim]], finder: IdFinder) -> set[Claim]:
    """Each requirement may have an `AC-1`, a `P1` or an alternative flow `A1` of its own."""
    repeated = [
        name
        for name, claims in by_id.items()
        if len(claims) > 1
        and all(claim.owner is not None for claim in claims)
        and len({claim.owner for claim in claims}) > 1
        and not says_requirement(name)
    ]
    # One id that repeats is a slip, unless it is where each count starts.
    sizes = Counter(map(series_of, repeated))
    local_series = {series_of(n) for n in repeated if is_first(n) or sizes[series_of(n)] > 1}
    heading_series = {series_of(name) for name, claims in by_id.items() if claims[0].rank == 2}
    return {
        claim
        for name, claims in by_id.items()
        for claim in claims
        if claim.owner is not None
        and (
            series_of(name) in local_series
            or not (
                claim.rank == 2
                or finder.is_certain(name)
                or says_requirement(name)
                or series_of(name) in heading_series
            )
        )
    }


def _winners(contested: Mapping[str, Sequence[Claim]]) -> dict[str, Claim]:
    """Chosen by form, so that rewording one requirement does not move its definition."""
    words: Counter[str] = Counter()
    sizes: Counter[str] = Counter()
    for rivals in contested.values():
        for rival in rivals:
            words[rival.form] += len(rival.text)
            sizes[rival.form] += 1
    winners = {}
    for name, rivals in contested.items():
        best = max(
            rivals,
            key=lambda c: (not c.is_citing, c.rank, c.owner is None, words[c.form] / sizes[c.form]),
        )
        # A list of titles often comes before the same list in full.
        fuller = (
            rival
            for rival in rivals
            if (rival.form, rival.is_citing) == (best.form, best.is_citing)
            and len(rival.text) > len(best.text)
            and best.rank < 2
            and adds_nothing(best.text, rival.text)
        )
        winners[name] = next(fuller, best)
    return winners


def _repeats(winner: Claim, rivals: Sequence[Claim], repeats: Mapping[str, int]) -> Iterator[Claim]:
    for rival in rivals:
        if rival is winner:
            continue
        if rival.form == winner.form:
            is_repeat = rival.rank < 2 and adds_nothing(rival.text, winner.text)
            is_repeat |= rival.owner is not None and winner.owner is None and rival.rank < 2
        else:
            is_repeat = (
                rival.owner is not None
                or rival.form not in ("item", "paragraph", "heading")
                or repeats[rival.form] > 1
                or adds_nothing(rival.text, winner.text)
            )
        if (is_repeat and not rival.is_chapter) or (rival.is_citing and not winner.is_citing):
            yield rival
