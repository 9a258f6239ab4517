"""What each section of a document is for, as its heading says."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from reqlens.requirements import vocabulary
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import is_statement, word_count
from reqlens.requirements.vocabulary import fold


class Purpose(Enum):
    """Each value completes "it is …"."""

    UNKNOWN = "neither labelled with an id nor a demand"
    REQUIREMENTS = "among requirements, but neither labelled with an id nor a demand"
    REPEATS = "part of a list of contents, a history or a matrix"
    BACKGROUND = "part of an introduction, a glossary or other background"
    OTHER_ITEMS = "among risks, tests, decisions, plans or open questions"
    SKIPPED = "in a section that the settings skip"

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
    # It is, or is in, a section that says that it holds the functions or the qualities.
    is_core: bool = False
    # The settings say what it is for.
    is_told: bool = False

    @property
    def holds_the_functions(self) -> bool:
        """Whether it is where a document lists what the system does, and not only some kind."""
        title = _bare(self.title)
        bare = _GENERAL.sub("", title).strip() if _EXPLICIT.search(title) else title
        # A longer title is about one of them.
        is_main = _REQUIREMENTS.fullmatch(bare) or (
            _FUNCTIONAL.search(title) and word_count(title) <= _MOST_CHAPTER_WORDS
        )
        return self.own is Purpose.REQUIREMENTS and bool(is_main)


_SPECIFYING = {Purpose.UNKNOWN, Purpose.REQUIREMENTS}
PREFACE = Section(-1, "", Purpose.UNKNOWN, Purpose.UNKNOWN)
_NUMBER = lazy(r"^\W*(?:(?:\d+|[ivx]+(?=\.)|[a-z](?=\.)|[一二三四五六七八九十]+(?=、))\W*)*")
_FIRST_PART = lazy(r".*?(?= (?:and|und|et|e|y|и|và|-|–|—) |[,&/(（:：和与及と、]|$)")
_FUNCTIONAL = lazy(vocabulary.FUNCTIONAL)
_THINGS = lazy(rf"{vocabulary.THINGS}\b")
_QUALITIES = lazy(vocabulary.QUALITIES)
_EXPLICIT = lazy(f"{vocabulary.REQUIREMENT}|{vocabulary.STORY}|{vocabulary.USE_CASE}|constraints")
_DEMANDS = lazy(vocabulary.REQUIREMENT)
_CORE = lazy(
    f"{vocabulary.FUNCTION}|{vocabulary.FEATURES}|{vocabulary.STORY}|{vocabulary.USE_CASE}"
    f"|{vocabulary.QUALITIES}"
)
_LATER = lazy(vocabulary.LATER)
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
_MOST_CHAPTER_WORDS = 6
# In characters.
_LONGEST_ASIDE = 1000
# In blocks.
_LONGEST_COVER = 60
# Titles that are only typed come below.
DEEPEST_HEADING = 6


def sections_of(
    blocks: Sequence[DocumentBlock], labelled: Collection[int], told: Mapping[int, Purpose]
) -> list[Section]:
    """For each block, the innermost section that it is in. `told` is what the settings say."""
    headings = {n: _bare(block.text) for n, block in enumerate(blocks) if block.kind == "heading"}
    said = {n: purpose_of(blocks[n].text) for n in headings if n not in labelled}
    opening = next((n for n, text in headings.items() if _OPENING.fullmatch(text)), 0)
    if opening <= _LONGEST_COVER:
        cover = (n for n in said if n < opening and blocks[n].depth > DEEPEST_HEADING)
        said |= dict.fromkeys(cover, Purpose.BACKGROUND)
    sections = _sections(blocks, said, told, skips_previews=True)
    said |= dict.fromkeys(_false_asides(blocks, sections), Purpose.UNKNOWN)
    sections = _sections(blocks, said, told, skips_previews=True)
    is_settled = labelled or names_its_functions(sections)
    return sections if is_settled else _sections(blocks, said, told, skips_previews=False)


def _sections(
    blocks: Sequence[DocumentBlock],
    said: Mapping[int, Purpose],
    told: Mapping[int, Purpose],
    skips_previews: bool,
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
            if not _counts(
                own, name, above, block.depth > DEEPEST_HEADING, uses[name] > 1, skips_previews
            ):
                own = Purpose.UNKNOWN
            own = told.get(index, own)
            is_told = index in told or (above.is_told and own in _SPECIFYING)
            is_core = own is Purpose.REQUIREMENTS and (is_told or bool(_CORE.search(name)))
            section = Section(
                index,
                block.text,
                above.purpose if own is Purpose.UNKNOWN else own,
                own,
                (*above.above, above.start),
                index == title,
                is_core or above.is_core,
                is_told,
            )
            open_sections.append((block.depth, section))
        sections.append(open_sections[-1][1])
    return sections


def _counts(
    own: Purpose, name: str, above: Section, is_typed: bool, recurs: bool, skips_previews: bool
) -> bool:
    """Whether a heading means what it says, where it stands."""
    is_among = above.purpose is Purpose.REQUIREMENTS
    is_in_topic = above.own is Purpose.UNKNOWN and above.start >= 0 and not above.is_title
    # "9.1 Requirements to tests" is part of "9 Traceability".
    is_in_listing = above.purpose is Purpose.REPEATS and above.title[:1].isdecimal()
    if above.purpose is Purpose.SKIPPED or (is_in_listing and not is_typed):
        return False
    if own.is_aside:
        # Among requirements, "Tasks" are a feature, and a feature's "Overview" is part of it.
        is_detail = own is Purpose.BACKGROUND and is_in_topic and (is_among or recurs)
        return not (is_detail or (is_among and _THINGS.match(name)))
    if above.purpose is Purpose.OTHER_ITEMS:
        # A checklist only cites them.
        return bool(_EXPLICIT.search(name) and (is_typed or _FUNCTIONAL.search(name)))
    # The word "functions" or "security" says little in an introduction or in another chapter.
    is_weak = skips_previews if above.purpose.is_aside else is_in_topic and not is_among
    return not is_weak or bool(_EXPLICIT.search(name))


def _false_asides(blocks: Sequence[DocumentBlock], sections: Sequence[Section]) -> Iterator[int]:
    """The headings that call front matter what is full of demands, or much of the document."""
    sizes: Counter[int] = Counter()
    demands: Counter[int] = Counter()
    for block, section in zip(blocks, sections, strict=True):
        if block.kind != "verbatim":
            sizes.update(dict.fromkeys((*section.above, section.start), len(block.text)))
            demands[section.start] += section.purpose.is_aside and is_statement(block.text[:200])
    for each in dict.fromkeys(sections):
        # "Notes" or "Tasks" may be a feature, and so may whatever stands among the functions.
        is_doubtful = _THINGS.match(_bare(each.title)) or each.is_core
        is_demanding = bool(is_doubtful and demands[each.start])
        # Nothing says where the text under a typed title ends.
        is_open = each.own is Purpose.BACKGROUND or blocks[each.start].depth > DEEPEST_HEADING
        is_long = is_open and sizes[each.start] > max(_LONGEST_ASIDE, sizes[-1] * 0.4)
        if each.own.is_aside and (is_long or is_demanding):
            yield each.start


def names_its_functions(sections: Sequence[Section]) -> bool:
    """Whether a section says that it holds them. Else they may stand under any heading."""
    sizes = Counter(each for position, each in enumerate(sections) if position != each.start)
    filled = {start for each in sizes for start in (*each.above, each.start)}
    chapters = [s for s in dict.fromkeys(sections) if s.above and s.start in filled]
    chapters = [each for each in chapters if not (each.is_title or each.purpose.is_aside)]
    # What comes right after the introduction is the main part, and so is most of the document.
    is_first = any(_DEMANDS.search(_bare(each.title)) for each in chapters[:1])
    among = sum(sizes[each] for each in chapters if each.purpose is Purpose.REQUIREMENTS)
    is_most = among * 2 > sum(sizes[each] for each in chapters)
    return is_first or is_most or any(each.is_told or each.holds_the_functions for each in chapters)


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
    if any(map(_LATER.search, names)) or _LATER.match(bare.partition("(")[2]):
        return Purpose.OTHER_ITEMS
    is_quality = any(map(_QUALITIES.fullmatch, (*names, bare)))
    return Purpose.REQUIREMENTS if is_quality or _REQUIREMENTS.search(bare) else Purpose.UNKNOWN


@lru_cache(maxsize=1024)
def _bare(title: str) -> str:
    return _NUMBER.sub("", fold(title)).strip(" .:：")
