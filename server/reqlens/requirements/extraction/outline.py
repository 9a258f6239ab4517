"""What each section of a document is for, as its heading says."""

from collections import Counter
from collections.abc import Container, Sequence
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
        return self not in (Purpose.UNKNOWN, Purpose.REQUIREMENTS)


class Section(NamedTuple):
    # The position of its heading among the blocks, or -1 before the first.
    start: int
    title: str
    purpose: Purpose
    # Its heading, or one above it, has the very word "requirements" or "user stories".
    is_explicit: bool = False


_NUMBER = lazy(r"^\W*(?:(?:\d+|[ivx]+(?=\.)|[a-z](?=\.))[.)、]*\s*)*")
_FIRST_PART = lazy(r".*?(?= (?:and|und|et|e|y|и|và|-|–|—) |[,&/(（:：和与及、]|$)")
_BARE_TITLE = lazy(r"([\d.]*\s*[^\W\d]+(?:[ -][^\W\d]+){0,2})(?:(:)|\Z)")
_FUNCTIONAL = lazy(vocabulary.FUNCTIONAL)
_NOTES = lazy("notes?")
_CHAPTER = lazy(r"\d+\.?\s")
_EXPLICIT = lazy(f"{vocabulary.REQUIREMENT}|{vocabulary.STORY}")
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


def sections_of(blocks: Sequence[DocumentBlock], labelled: Container[int]) -> list[Section]:
    """For each block, the innermost section that it is in. A caption opens one too."""
    section = Section(-1, "", Purpose.UNKNOWN)
    # Each with the depth of its heading.
    open_sections = [(0, section)]
    title = title_position(blocks)
    headings = (b.text for n, b in enumerate(blocks) if b.kind == "heading" and n not in labelled)
    uses = Counter(map(_bare, headings))
    sections = []
    for index, block in enumerate(blocks):
        while block.kind == "heading" and open_sections[-1][0] >= block.depth:
            open_sections.pop()
        above = open_sections[-1][1]
        if block.kind == "heading" and (index in labelled or index == title):
            section = above._replace(start=index, title=block.text)
        elif block.kind == "heading":
            section = _subsection(above, index, block.text)
            # One that recurs, such as "Rationale" or "Overview", is part of the section above it.
            is_detail = purpose_of(block.text) in (Purpose.UNKNOWN, Purpose.BACKGROUND)
            if is_detail and uses[_bare(block.text)] > 1 and above.start not in (-1, title):
                section = above
        elif caption := caption_of(block):
            # A chapter's number says that it is no part of the section before it.
            above = (
                open_sections[0][1] if _CHAPTER.match(caption) and block.style != "bold" else above
            )
            is_in_topic = (
                above.start not in (-1, title) and purpose_of(above.title) is Purpose.UNKNOWN
            )
            is_detail = is_in_topic and purpose_of(caption) in (Purpose.UNKNOWN, Purpose.BACKGROUND)
            section = above if is_detail else _subsection(above, index, caption)
        if block.kind == "heading":
            open_sections.append((block.depth, section))
        sections.append(section)
    return _with_demands_believed(blocks, sections)


def _subsection(above: Section, start: int, title: str) -> Section:
    own = purpose_of(title)
    is_explicit = own is Purpose.REQUIREMENTS and _EXPLICIT.search(fold(title)) is not None
    # "Functions" in an introduction only previews them.
    is_preview = above.purpose.is_aside and own is Purpose.REQUIREMENTS and not is_explicit
    if own is Purpose.UNKNOWN or is_preview:
        return above._replace(start=start, title=title)
    return Section(start, title, own, is_explicit)


def _with_demands_believed(
    blocks: Sequence[DocumentBlock], sections: list[Section]
) -> list[Section]:
    """An introduction that is full of demands is none, or the next heading was not recognised."""
    demands = Counter(
        section.start
        for block, section in zip(blocks, sections, strict=True)
        if section.purpose is Purpose.BACKGROUND
        and block.kind != "verbatim"
        and is_statement(block.text[:200])
    )
    # Notes and remarks introduce nothing, and are where a forgotten demand ends up.
    for start in demands:
        if _NOTES.fullmatch(_bare(sections[start].title)):
            demands[start] += _MOST_STRAY_DEMANDS
    return [
        each._replace(purpose=Purpose.UNKNOWN)
        if demands[each.start] > _MOST_STRAY_DEMANDS
        else each
        for each in sections
    ]


def caption_of(block: DocumentBlock) -> str:
    """The title in a paragraph that serves as a heading: in bold, or in well-known words."""
    # Word's automatic numbers make a title an item.
    is_numbered = block.kind == "item" and block.style == "numbered" and block.line is None
    if (block.kind != "paragraph" or block.depth) and not (is_numbered and block.depth == 1):
        return ""
    if block.style == "bold" and len(block.text) <= _LONGEST_TITLE:
        return block.text
    if not (match := _BARE_TITLE.match(block.text)) or purpose_of(match[1]) is Purpose.UNKNOWN:
        return ""
    # Before a colon, "Note" or "Users" only labels the rest of its line.
    is_title = not match[2] or (" " in match[1] and _EXPLICIT.search(fold(match[1])))
    return match[1] if is_title else ""


def holds_the_functions(section: Section) -> bool:
    """Whether it is where a document lists what the system does, and not only some kind of it."""
    title = _bare(section.title)
    is_main = _REQUIREMENTS.fullmatch(title) or _FUNCTIONAL.search(title)
    is_own = purpose_of(section.title) is section.purpose is Purpose.REQUIREMENTS
    return is_own and bool(is_main)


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
    return Purpose.REQUIREMENTS if _REQUIREMENTS.search(bare) else Purpose.UNKNOWN


def _bare(title: str) -> str:
    return _NUMBER.sub("", fold(title)).strip(" .:")
