"""What each section of a document is for, as its heading says."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from reqlens.requirements import vocabulary
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import is_statement
from reqlens.requirements.vocabulary import fold


class Purpose(Enum):
    """Each value completes "it is …"."""

    UNKNOWN = "neither labelled with an id nor a demand"
    REQUIREMENTS = "among requirements, but neither labelled with an id nor a demand"
    REPEATS = "part of a list of contents, a history or a matrix"
    BACKGROUND = "part of an introduction, a glossary or other background"
    OTHER_ITEMS = "among risks, tests, decisions, plans or open questions"

    @property
    def is_aside(self) -> bool:
        return self not in _SPECIFYING


class Section(NamedTuple):
    # The position of its heading among the blocks, or -1 before the first.
    start: int
    title: str
    purpose: Purpose
    # What its own heading says, whatever those above it do.
    own: Purpose
    # The starts of the sections that it is in.
    above: tuple[int, ...] = ()
    is_title: bool = False

    @property
    def holds_the_functions(self) -> bool:
        """Whether it is where a document lists what the system does, and not only some kind."""
        title = _bare(self.title)
        bare = _GENERAL.sub("", title).strip() if _EXPLICIT.search(title) else title
        is_main = _REQUIREMENTS.fullmatch(bare) or _FUNCTIONAL.search(title)
        return self.own is Purpose.REQUIREMENTS and bool(is_main)


_SPECIFYING = {Purpose.UNKNOWN, Purpose.REQUIREMENTS}
PREFACE = Section(-1, "", Purpose.UNKNOWN, Purpose.UNKNOWN)
_NUMBER = lazy(r"^\W*(?:(?:\d+|[ivx]+(?=\.)|[a-z](?=\.)|[一二三四五六七八九十]+(?=、))\W*)*")
_FIRST_PART = lazy(r".*?(?= (?:and|und|et|e|y|и|và|-|–|—) |[,&/(（:：和与及、]|$)")
_FUNCTIONAL = lazy(vocabulary.FUNCTIONAL)
_THINGS = lazy(rf"{vocabulary.THINGS}\b")
_QUALITIES = lazy(vocabulary.QUALITIES)
_EXPLICIT = lazy(f"{vocabulary.REQUIREMENT}|{vocabulary.STORY}|{vocabulary.USE_CASE}|constraints")
_DEMANDS = lazy(vocabulary.REQUIREMENT)
_OPENING = lazy(vocabulary.OPENING)
_GENERAL = lazy(vocabulary.GENERAL)
_FILLER = lazy(rf"\b{vocabulary.FILLER}\b\.?")
_ASIDES = {
    Purpose.REPEATS: lazy(vocabulary.REPEATS),
    Purpose.BACKGROUND: lazy(vocabulary.BACKGROUND),
    Purpose.OTHER_ITEMS: lazy(vocabulary.OTHER_ITEMS),
}
_REQUIREMENTS = lazy(
    rf"(?<![a-z])(?:{vocabulary.REQUIREMENT}|{vocabulary.STORY}|{vocabulary.USE_CASE}"
    rf"|{vocabulary.FEATURES}|(?:non[- ]?)?functional$)(?![a-z])"
)
# Longer than this, a heading is about something of its own.
_LONGEST_TITLE = 80
_MOST_STRAY_DEMANDS = 5
# In characters.
_LONGEST_ASIDE = 1000
# In blocks.
_LONGEST_COVER = 60
# Titles that are only typed come below.
DEEPEST_HEADING = 6


def sections_of(blocks: Sequence[DocumentBlock], labelled: Collection[int]) -> list[Section]:
    """For each block, the innermost section that it is in."""
    headings = {n: _bare(block.text) for n, block in enumerate(blocks) if block.kind == "heading"}
    said = {n: purpose_of(blocks[n].text) for n in headings if n not in labelled}
    opening = next((n for n, text in headings.items() if _OPENING.fullmatch(text)), 0)
    if opening <= _LONGEST_COVER:
        cover = (n for n in said if n < opening and blocks[n].depth > DEEPEST_HEADING)
        said |= dict.fromkeys(cover, Purpose.BACKGROUND)
    sections = _sections(blocks, said, skips_previews=True)
    said |= dict.fromkeys(_false_asides(blocks, sections), Purpose.UNKNOWN)
    sections = _sections(blocks, said, skips_previews=True)
    is_settled = labelled or names_its_functions(sections)
    return sections if is_settled else _sections(blocks, said, skips_previews=False)


def _sections(
    blocks: Sequence[DocumentBlock], said: Mapping[int, Purpose], skips_previews: bool
) -> list[Section]:
    # Each with the depth of its heading.
    open_sections = [(0, PREFACE)]
    title = title_position(blocks)
    uses = Counter(_bare(blocks[n].text) for n in said)
    sections = []
    for index, block in enumerate(blocks):
        if block.kind == "heading":
            while open_sections[-1][0] >= block.depth:
                open_sections.pop()
            above, name = open_sections[-1][1], _bare(block.text)
            own = Purpose.UNKNOWN if index == title else said.get(index, Purpose.UNKNOWN)
            is_among = above.purpose is Purpose.REQUIREMENTS
            is_in_topic = above.own is Purpose.UNKNOWN and above.start not in (-1, title)
            # Among requirements, "Tasks" are a feature, and a feature's "Overview" is part of it.
            is_feature = own.is_aside and is_among and _THINGS.match(name)
            is_detail = own is Purpose.BACKGROUND and is_in_topic and (is_among or uses[name] > 1)
            # "Functions" in an introduction only previews them, and a checklist only cites them.
            is_preview = skips_previews and not _EXPLICIT.search(name)
            if above.purpose is Purpose.OTHER_ITEMS and block.depth <= DEEPEST_HEADING:
                is_preview = not _FUNCTIONAL.search(name)
            is_preview &= above.purpose.is_aside and own is Purpose.REQUIREMENTS
            # The word "functions" or "security" in a part of another chapter says little.
            is_weak = own is Purpose.REQUIREMENTS and is_in_topic and not _EXPLICIT.search(name)
            is_preview |= is_weak and above.purpose is Purpose.UNKNOWN
            own = Purpose.UNKNOWN if is_feature or is_detail or is_preview else own
            purpose = above.purpose if own is Purpose.UNKNOWN else own
            path = (*above.above, above.start)
            section = Section(index, block.text, purpose, own, path, index == title)
            open_sections.append((block.depth, section))
        sections.append(open_sections[-1][1])
    return sections


def _false_asides(blocks: Sequence[DocumentBlock], sections: Sequence[Section]) -> Iterator[int]:
    """The headings that call front matter what is full of demands, or much of the document."""
    sizes: Counter[int] = Counter()
    demands: Counter[int] = Counter()
    for block, section in zip(blocks, sections, strict=True):
        if block.kind != "verbatim":
            sizes.update(dict.fromkeys((*section.above, section.start), len(block.text)))
            demands[section.start] += section.purpose.is_aside and is_statement(block.text[:200])
    siblings: dict[tuple[int, ...], list[Section]] = {}
    for each in dict.fromkeys(sections):
        siblings.setdefault(each.above, []).append(each)
    for run in siblings.values():
        for n, each in enumerate(run):
            # "Notes" or "Tasks" introduce nothing, and may be a feature like those around them.
            around = {other.purpose for other in run[max(n - 1, 0) : n + 2 : 2]}
            is_between = 0 < n < len(run) - 1 and around | {Purpose.REQUIREMENTS} == _SPECIFYING
            is_vague = each.own.is_aside and _THINGS.match(_bare(each.title))
            # Nothing says where the text under a typed title ends.
            is_typed = blocks[each.start].depth > DEEPEST_HEADING
            is_long = sizes[each.start] > max(_LONGEST_ASIDE, sizes[-1] * 0.4)
            is_long &= each.own is Purpose.BACKGROUND or (is_typed and each.own.is_aside)
            if is_long or (is_vague and (is_between or demands[each.start])):
                yield each.start
            elif each.purpose is Purpose.BACKGROUND and demands[each.start] > _MOST_STRAY_DEMANDS:
                yield from (n for n in (*each.above[1:], each.start) if sections[n].own.is_aside)


def names_its_functions(sections: Sequence[Section]) -> bool:
    """Whether a section says that it holds them. Else they may stand under any heading."""
    with_text = {each for position, each in enumerate(sections) if position != each.start}
    filled = {start for each in with_text for start in (*each.above, each.start)}
    chapters = [s for s in sections if s.above and not (s.is_title or s.purpose.is_aside)]
    chapters = [each for each in chapters if each.start in filled]
    # What comes right after the introduction is the main part.
    is_first = any(_DEMANDS.search(_bare(each.title)) for each in chapters[:1])
    return is_first or any(each.holds_the_functions for each in set(chapters))


def title_position(blocks: Sequence[DocumentBlock]) -> int | None:
    """Of the first heading, if all others are below it."""
    headings = [(block.depth, n) for n, block in enumerate(blocks) if block.kind == "heading"]
    is_above_all = all(depth > headings[0][0] for depth, _ in headings[1:])
    return headings[0][1] if headings and is_above_all else None


@lru_cache(maxsize=1024)
def purpose_of(title: str) -> Purpose:
    if len(title) > _LONGEST_TITLE:
        return Purpose.UNKNOWN
    bare = _bare(title)
    first = _FIRST_PART.match(bare)
    names = [first[0].strip(), _FILLER.sub("", first[0]).strip()] if first else []
    for purpose, pattern in _ASIDES.items():
        if any(map(pattern.fullmatch, names)):
            return purpose
    is_quality = any(map(_QUALITIES.fullmatch, names))
    return Purpose.REQUIREMENTS if is_quality or _REQUIREMENTS.search(bare) else Purpose.UNKNOWN


@lru_cache(maxsize=1024)
def _bare(title: str) -> str:
    return _NUMBER.sub("", fold(title)).strip(" .:：")
