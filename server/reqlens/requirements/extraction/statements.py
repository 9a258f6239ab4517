"""Finds the requirements that have no id: demands, user stories and use cases."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from itertools import groupby, pairwise, takewhile

from reqlens.requirements import vocabulary
from reqlens.requirements.columns import is_prose
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.definitions import is_contents_line
from reqlens.requirements.extraction.drafts import Draft, collect
from reqlens.requirements.extraction.outline import (
    Purpose,
    Section,
    caption_of,
    holds_the_functions,
    purpose_of,
    title_position,
)
from reqlens.requirements.extraction.use_cases import is_use_case
from reqlens.requirements.ids import Label, slug
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import (
    ends_in_verb,
    has_key_word,
    id_from_words,
    is_statement,
    is_story,
    is_wish,
    sentence_spans,
)
from reqlens.requirements.vocabulary import fold

DEMAND = "it says shall or must, or is a user story"
LISTED = "it is listed among requirements"
TITLED = "its heading stands over a user story or a use case"
DESCRIBED = "its heading stands over text, among requirements"

_TYPED_NUMBER = lazy(r"(\d+(?:\.\d+)+)\.?\s+")
_NUMBERED_LINE = lazy(r"^\d+(?:\.\d+)+\.?\s+[^\Wa-z]", re.MULTILINE)
_NAMED_KIND = lazy(
    rf"[\W\d]*(?:{vocabulary.USE_CASE}|{vocabulary.STORY}|{vocabulary.REQUIREMENT}|story) ?:."
)

_FIELD = lazy(r"([^\W\d][\w /-]{0,30})[:：]")
_TICK_BOX = lazy(r"^\[[ xX]\] +")
_FIGURE = lazy(r"(?:Fig(?:ur[ea])?|Abb(?:ildung)?|Table|Tab[e]?la|图|図)\.? ?\d[^\n]{0,120}$")
# In characters. Less is "None." or "(n/a)".
_SHORTEST_TEXT = 6
_MOST_NAME_WORDS = 5

_Run = list[tuple[int, DocumentBlock]]


def find_statements(
    blocks: Sequence[DocumentBlock],
    sections: Sequence[Section],
    free: Container[int],
    is_expected: bool,
) -> list[Draft]:
    """With `is_expected`, a document with no section for its functions is all about them."""
    titled = collect(blocks, _titled(blocks, sections, free), TITLED)
    taken = {position for draft in titled for position in draft.positions}
    starts = [n for n, block in enumerate(blocks) if block.kind == "heading"] or [-1]
    parents = {n for n, below in pairwise(starts) if blocks[below].depth > blocks[n].depth}
    is_all = is_expected and not any(
        each.start != starts[0] and holds_the_functions(each) for each in set(sections)
    )
    headings = [block.text for block in blocks if block.kind == "heading"]
    titles = {slug(text) for text in headings}
    titles.update(number[1] for text in headings if (number := _TYPED_NUMBER.match(text)))
    title = title_position(blocks)
    has_chapters = len(headings) > 1
    drafts = list(titled)
    rest = ((n, block) for n, block in enumerate(blocks) if n in free and n not in taken)
    for section, members in groupby(rest, lambda member: sections[member[0]]):
        if not section.purpose.is_aside:
            is_preface = has_chapters and section.start in (-1, title)
            is_among = section.purpose is Purpose.REQUIREMENTS or (is_all and not is_preface)
            found = _in_section(list(members), is_among, section.start not in parents, titles)
            # The document's title is no requirement's.
            is_title = section.start == title and blocks[section.start].depth == 1
            drafts += [each for each in found if each.reason != DESCRIBED or not is_title]
    return sorted(drafts, key=lambda draft: draft.positions[0])


def by_headings(blocks: Sequence[DocumentBlock]) -> list[Draft]:
    """Headings with text under them. One that recurs, such as "Rationale", is part of a text."""
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    uses = Counter(slug(blocks[index].text) for index in headings)
    if len(headings) > 1 and title_position(blocks) is not None:
        del headings[0]
    top = min((blocks[index].depth for index in headings), default=0)
    starts = [i for i in headings if uses[slug(blocks[i].text)] == 1 or blocks[i].depth == top]
    labels = {}
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        title = blocks[start].text
        if slug(title) and any(b.text and b.kind != "heading" for b in blocks[start + 1 : end]):
            labels[start] = Label(slug(title), title)
    return collect(blocks, labels, "its heading stands over text, and nothing else is a demand")


def _titled(
    blocks: Sequence[DocumentBlock], sections: Sequence[Section], free: Container[int]
) -> dict[int, Label]:
    """The headings over exactly one story or use case, with all their subsections."""
    headings = [n for n, block in enumerate(blocks) if block.kind == "heading"]
    uses = Counter(slug(blocks[index].text) for index in headings)
    labels: dict[int, Label] = {}
    fields = Counter(name for block in blocks if (name := _field_of(block)))
    for start, end in zip(headings, [*headings[1:], len(blocks)], strict=False):
        title, body = blocks[start].text, blocks[start + 1 : end]
        if start not in free or sections[start].purpose.is_aside:
            continue
        is_named = _NAMED_KIND.match(fold(title))
        is_one = _is_one_case(body) or _is_form(body, fields)
        if is_named or (purpose_of(title) is Purpose.UNKNOWN and is_one and uses[slug(title)] < 3):
            is_whole = all(n in free for n in range(start, end))
            name = slug(title.partition(":")[2] if is_named else title)
            labels |= {start: Label(name, title)} if name and is_whole else {}
        elif not body and is_story(title):
            labels[start] = Label(id_from_words(title), title)
    return labels


def _field_of(block: DocumentBlock) -> str:
    field = _FIELD.match(block.text) if block.depth <= 1 and block.kind != "heading" else None
    return field[1].lower() if field else ""


def _is_form(body: Sequence[DocumentBlock], uses: Mapping[str, int]) -> bool:
    """Whether it is mostly fields such as "Goal:", which other sections have too."""
    names = [name for block in body if uses.get(name := _field_of(block), 0) > 2]
    outer = [block for block in body if block.depth <= 1]
    return len(set(names)) == len(names) > max(1, len(outer) / 2)


def _is_one_case(body: Sequence[DocumentBlock]) -> bool:
    text = "\n".join(block.text for block in body)
    if stories := sum(map(is_story, text.split("\n"))):
        # A list of stories may have just one, so far.
        is_listed = any(block.kind == "item" and is_story(block.text) for block in body)
        return stories == 1 and not is_listed
    has_steps = any(block.style == "numbered" for block in body)
    return is_use_case(text, has_steps) or is_story(text.replace("\n", " "))


def _in_section(run: _Run, is_among: bool, is_leaf: bool, titles: Container[str]) -> list[Draft]:
    position, first = run[0]
    has_heading = first.kind == "heading" or caption_of(first) == first.text
    if has_heading and is_statement(first.text) and len(first.text.split()) > 3:
        if not ends_in_verb(first.text):
            return [_draft(run[0], run[1:], DEMAND)]
        has_heading = False
    body = [(n, block) for n, block in run[has_heading:] if _is_content(block, titles)]
    drafts = list(_in_body(body, is_among))
    is_topic = has_heading and (
        purpose_of(first.text) is Purpose.UNKNOWN
        or (is_leaf and not drafts and first.kind == "heading")
    )
    if is_among and is_topic and slug(first.text) and _is_one_description(body, drafts):
        reason = DEMAND if any(draft.reason == DEMAND for draft in drafts) else DESCRIBED
        draft = Draft(first, Label(slug(first.text), first.text), reason, [position])
        for part in run[1:]:
            draft.add(*part)
        return [draft]
    return drafts


def _is_content(block: DocumentBlock, titles: Container[str]) -> bool:
    """Not a remark, a figure's caption, or a line that points to a section."""
    if not block.text or block.style in ("note", "link") or is_contents_line(block.text):
        return False
    if block.kind == "item":
        number = _TYPED_NUMBER.match(block.text)
        return (number[1] if number else slug(block.text)) not in titles
    return not _FIGURE.match(block.text)


def _is_one_description(body: _Run, drafts: Sequence[Draft]) -> bool:
    """Whether a section describes one thing, and does not list several."""
    if not body or len(" ".join(block.text for _, block in body)) < _SHORTEST_TEXT:
        return False
    demands = [draft for draft in drafts if draft.reason == DEMAND]
    if len(demands) > 1 or any(d.start.kind == "item" or _is_numbered(d) for d in demands):
        return False
    listed = [draft for draft in drafts if draft.reason != DEMAND]
    if sum(draft.start.kind == "paragraph" for draft in listed) > 2 or any(
        map(_is_numbered, listed)
    ):
        return False
    before = list(takewhile(lambda block: block.kind != "item", (block for _, block in body)))
    # A list that follows a description gives its details.
    is_described = any(not b.text.endswith((":", "：")) and b.style != "bold" for b in before)
    are_attributes = sum(is_prose(draft.start.text) for draft in listed) * 3 < len(listed)
    return is_described or are_attributes or len(before) == len(body) or not drafts


def _is_numbered(draft: Draft) -> bool:
    return _TYPED_NUMBER.match(draft.start.text) is not None


def _in_body(body: _Run, is_among: bool) -> Iterator[Draft]:
    """Each paragraph goes with the list and the tables after it."""
    groups: list[_Run] = []
    story: DocumentBlock | None = None
    for position, block in body:
        is_outer = block.kind == "heading" or block.depth <= (block.kind == "item")
        if is_outer and block.kind in ("paragraph", "item") and is_story(block.text):
            story = block
            groups.append([])
        elif story and not (block.kind == story.kind == "item" and block.depth <= story.depth):
            # Notes and acceptance criteria, up to the next story.
            pass
        elif story or not groups or (is_outer and block.kind in ("paragraph", "heading")):
            story = None
            groups.append([])
        groups[-1].append((position, block))
    for group in groups:
        lead = group[0][1]
        if lead.kind == "item" and is_story(lead.text):
            yield _draft(group[0], group[1:], DEMAND)
        elif lead.kind == "paragraph":
            yield from _under_paragraph(group, is_among)
        else:
            yield from _in_list(group, is_among)


def _under_paragraph(group: _Run, is_among: bool) -> Iterator[Draft]:
    (position, lead), *rest = group
    items = [block.text for _, block in rest if block.kind == "item"]
    opening = lead.text[[*sentence_spans(lead.text)][-1][0] :]
    if items and ends_in_verb(opening) and (is_among or is_statement(opening)):
        for first, *below in _items(rest):
            completed = first[1]._replace(text=f"{opening[:-1]} {first[1].text}")
            yield _draft((first[0], completed), below, DEMAND if is_statement(opening) else LISTED)
        return
    parts = list(_demands(lead, is_among))
    has_own_items = not is_story(lead.text) and any(map(is_statement, items))
    if parts and has_own_items and parts[-1].text.endswith(":") and "following" in parts[-1].text:
        parts.pop()
    for part in parts:
        below = rest if part is parts[-1] and not has_own_items else []
        yield _draft((position, part), below, DEMAND if is_statement(part.text) else LISTED)
    if has_own_items or not parts:
        yield from _in_list(rest, is_among)


def _demands(block: DocumentBlock, is_among: bool) -> Iterator[DocumentBlock]:
    """Each demand of a paragraph, with the sentences that explain it."""
    text = block.text
    starts = [match.start() for match in _NUMBERED_LINE.finditer(text)]
    if starts and (is_among or is_statement(text)):
        starts = sorted({0, *starts} if is_statement(text[: starts[0]]) else starts)
    else:
        is_stories = is_story(text)
        starts = [
            start
            for start, end in sentence_spans(text)
            if (is_story(text[start:end]) if is_stories else _is_demand(text[start:end], is_among))
        ]
        starts[:1] = [0] if starts or is_stories else []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=False):
        yield block.part(start, end)


def _is_demand(sentence: str, is_among: bool) -> bool:
    if is_statement(sentence) or has_key_word(sentence):
        return True
    return is_among and re.search(r"\bshould\b", sentence) is not None and is_wish(sentence)


def _in_list(run: _Run, is_among: bool) -> Iterator[Draft]:
    items = _items(run)
    demands = sum(is_statement(item[0][1].text) for item in items)
    for first, *below in items:
        text = first[1].text
        inner = [is_statement(block.text) for _, block in below if block.kind == "item"]
        has_own_items = sum(inner) * 2 > len(inner) or (any(inner) and not text.endswith(":"))
        if is_story(text) or (is_statement(text) and not has_own_items):
            yield _draft(first, below, DEMAND)
        elif has_own_items or (is_among and _is_group_name(text, below)):
            # Sub-items that are demands of their own may be built, and change, on their own.
            if is_statement(text) and not ends_in_verb(text):
                yield _draft(first, [], DEMAND)
            yield from _in_list(below, is_among or is_statement(text))
        elif any(is_statement(block.text) for _, block in below):
            yield _draft(first, below, DEMAND)
        elif is_among or demands > len(items) / 2 or has_key_word(text):
            yield _draft(first, below, LISTED)


def _is_group_name(text: str, below: _Run) -> bool:
    """A few words over items that are phrases or have items, and so are no mere attributes."""
    items = _items(below)
    if len(text.split()) > _MOST_NAME_WORDS or not items or is_wish(text) or text.endswith(":"):
        return False
    full = sum(len(item) > 1 or is_prose(item[0][1].text) for item in items)
    return len(items) > 1 and full * 2 > len(items)


def _items(run: _Run) -> list[_Run]:
    """The outermost items, each with what is under it."""
    items: list[_Run] = []
    for part in run:
        if part[1].kind == "item" and (not items or part[1].depth <= items[-1][0][1].depth):
            items.append([])
        if items:
            items[-1].append(part)
    return items


def _draft(first: tuple[int, DocumentBlock], below: _Run, reason: str) -> Draft:
    position, block = first
    text = _TICK_BOX.sub("", block.text)
    number = _TYPED_NUMBER.match(text)
    label = Label(number[1], text[number.end() :]) if number else Label(id_from_words(text), text)
    draft = Draft(block, label, reason, [position])
    for part in below:
        draft.add(*part)
    return draft
