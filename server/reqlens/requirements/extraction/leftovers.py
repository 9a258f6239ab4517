"""Reports what was not read: lines like their neighbours with ids, and whole sections."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from reqlens.base.text import count, shorten
from reqlens.requirements import vocabulary
from reqlens.requirements.columns import is_prose
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.account import Account
from reqlens.requirements.extraction.definitions import owners
from reqlens.requirements.extraction.outline import Purpose, Section
from reqlens.requirements.file import unread_statement
from reqlens.requirements.ids import IdFinder, series_of, with_hyphens
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import (
    id_from_words,
    is_binding,
    is_statement,
    is_wish,
    sentences_of,
)

# An id counts as a label among this many characters from the start of a line.
_REACH = 60
_NEVER_DEMANDING = Purpose.REPEATS, Purpose.SKIPPED
_ABOUT = lazy(vocabulary.ABOUT)
_MOST_SERIES = 50
_TEXT = ("paragraph", "item", "table")
# In characters. More is no longer the lead-in to the requirements beside it.
_LONGEST_LEAD = 500
_LABELLED_LINE = re.compile(
    r"^(([A-Z][A-Za-z]{0,3}(?:[-_][A-Z]{1,12})*[-_ ]?)\d[\d.,]*?)[.:]? [^\Wa-z].*", re.MULTILINE
)
_ID_IN_TEXT = re.compile(r"(?<![\w-])[A-Z]++(?:[-_][A-Z]++)*+[-_]\d++(?![-.]?\w)")
_MOST_STALE_IDS = 2
_MOST_TITLES = 4
_MOST_OPENING_SENTENCES = 3
# So many times the length of the next longest.
_OUTLIER = 3
# Such as who wrote it, and when.
_SHORT_FIELD = re.compile(r"[^\n:：]{1,30}[:：].{0,60}")


def report_demands(account: Account) -> None:
    """Each "shall" or "must" that nothing took. No heading proves that it is no requirement."""
    for position, block in list(account.content(only_free=True)):
        purpose = account.sections[position].purpose
        if block.kind == "heading" or block.style == "code" or purpose in _NEVER_DEMANDING:
            continue
        cells = [cell for row in block.rows for cell in row.own_cells] or [block.text]
        sentences = (each.strip() for cell in cells for each in sentences_of(cell))
        # One that ends in a colon may announce the requirement under it.
        is_lead = position + 1 < len(account.blocks) and account.is_read(position + 1)
        demands = [s for s in sentences if is_statement(s) and not (is_lead and s.endswith(":"))]
        if demands and purpose.is_aside and _ABOUT.search(account.titles_over(position)):
            # "Must" is everyday talk there.
            demands = [each for each in demands if is_binding(each) or " MUST " in each]
        place = block.line or block.place
        account.file.report_all(unread_statement(account.file.path, place, s) for s in demands)
        if demands:
            account.leave_out([position], "it says shall or must, but is in no requirement")


def report_sections(account: Account, is_template: bool) -> None:
    """All text that is in no requirement, and not plainly front matter. One problem a stretch."""
    first = {account.sections[n]: n for n in sorted((n for n, _ in account.found), reverse=True)}
    end = len(account.blocks)
    # Only a sentence before a section's requirements leads up to them.
    account.leads -= {
        n
        for n in account.leads
        if n > first.get(account.sections[n], end) and account.blocks[n].text.endswith((".", "。"))
    }
    read, loose = account.sections_with_requirements(), account.free - account.leads
    if is_template:
        # Its other sections are notes, unless they are among its requirements.
        beside = {account.sections[position] for position, _ in account.found}
        beside |= {each for each in account.sections if each.purpose is Purpose.REQUIREMENTS}
        loose = {position for position in loose if account.sections[position] in beside}
    for is_read, stretch in groupby(account.content(), lambda part: account.is_read(part[0])):
        unread: dict[str, list[DocumentBlock]] = {}
        for section, parts in groupby(() if is_read else stretch, lambda p: account.sections[p[0]]):
            own = {n: block for n, block in parts if block.kind in _TEXT and n in loose}
            blocks = list(own.values())
            is_opening = section.start in read and min(own, default=0) < first.get(section, end)
            if (
                blocks
                and not section.purpose.is_aside
                and _may_specify(blocks, section, is_opening)
            ):
                unread.setdefault(shorten(section.title or blocks[0].text, 50), []).extend(blocks)
        if unread:
            _report_stretch(account, unread)


def _report_stretch(account: Account, unread: Mapping[str, Sequence[DocumentBlock]]) -> None:
    first = next(iter(unread.values()))[0]
    titles = ", ".join(f'"{title}"' for title in list(unread)[:_MOST_TITLES])
    rest = len(unread) - _MOST_TITLES
    more = f" and {count(rest, 'more section')}" if rest > 0 else ""
    settle = f"reqlens requirements --settle {shlex.quote(account.file.path)}"
    message = (
        f"text of {titles}{more} is in no requirement; give it an id, or run `{settle}` with "
        "`--section TITLE` to read it, or with `--skip TITLE` if it is none"
    )
    # A baseline that accepts these paragraphs and items accepts no further one.
    key = f"{id_from_words(first.text)} of {sum(map(len, unread.values()))}"
    account.file.report_unread(first.line or first.place, "unread-section", message, key)


def _may_specify(blocks: Sequence[DocumentBlock], section: Section, is_opening: bool) -> bool:
    """Unlike a cover, or a short lead-in to the requirements of its section."""
    is_preface = is_opening and (section.start < 0 or section.is_title)
    if sum(len(block.text) for block in blocks) > _LONGEST_LEAD * (3 if is_preface else 1):
        return True
    items = [block.text for block in blocks if block.kind == "item"]
    paragraphs = [block.text for block in blocks if block.kind == "paragraph"]
    if is_preface:
        sentences = sum(len(sentences_of(text)) for text in paragraphs if text.endswith("."))
        return sentences > _MOST_OPENING_SENTENCES or not all(map(_SHORT_FIELD.fullmatch, items))
    cells = [cell for block in blocks for row in block.rows for cell in row.cells]
    prose = [
        t for t in paragraphs if not t.endswith((":", "：")) and (is_wish(t) or not is_opening)
    ]
    return bool(items) or any(map(is_prose, cells + prose))


def report_lookalikes(account: Account, finder: IdFinder) -> None:
    ids = account.ids
    stems = {re.split(r"[-_. ]", series_of(name))[0] for name in ids if name[0].isalpha()} - {""}
    choices = "|".join(map(re.escape, sorted(stems, key=lambda s: (-len(s), s))[:_MOST_SERIES]))
    # Also a prefix whose number is missing or mistyped.
    of_series = re.compile(
        rf"(?<![\w-])(?:{choices or '(?!)'})(?:[-_]+[\w?]*(?:[-_.]\w+)*|[ .]?\d\w*(?:[-.]\w+)*)"
    )
    for position, block in enumerate(account.blocks):
        section = account.sections[position]
        is_inner_heading = block.kind == "heading" and position not in account.labels
        is_aside = section.purpose.is_aside or (section.is_title and section.start == position)
        if is_aside or not (position in account.free or is_inner_heading):
            continue
        for part, name in _ids_near_starts(block, of_series, finder):
            if name not in ids:
                fix = f'write "{name}:" at its start' if finder.is_id(name) else "give it an id"
                quoted = shorten(part.text, 50)
                message = (
                    f'"{quoted}" looks like the requirements around it, but is not read; {fix}'
                )
                # An id that any file defines is only mentioned here.
                place = part.line or part.place
                account.file.report_unread(place, "unread-line", message, name, name)
                account.leave_out([position], "it looks like its neighbours, but defines no id")


def report_swallowed(account: Account) -> None:
    """A line that starts with an id of its own, and only went into the text above it."""
    ids, above = account.ids, owners(account.blocks, account.labels)
    series = set(map(series_of, ids))
    for position, block in enumerate(account.blocks):
        is_text = block.kind in _TEXT and account.is_read(position) and not block.rows
        for line in _LABELLED_LINE.finditer(block.text) if is_text else ():
            # Under a heading with an id, another series counts its steps or its criteria.
            is_own = line[2] in series or (above[position] is None and is_binding(line[0]))
            if (
                is_own
                and line[1] not in ids
                and not (position in account.labels and not line.start())
            ):
                message = f'"{shorten(line[0], 50)}" is read as part of the requirement above it'
                place = block.part(*line.span()).line or block.place
                account.file.report_unread(place, "unread-line", message, line[1], line[1])


def report_overlong(account: Account) -> None:
    """Nothing ends the text after a line with an id, so it may have taken in another chapter."""
    by_series: dict[str, list[tuple[int, int, Requirement]]] = {}
    for position, each in account.found:
        if account.blocks[position].kind == "paragraph":
            size = len(each.title) + len(each.text)
            by_series.setdefault(series_of(each.id), []).append((size, position, each))
    for members in by_series.values():
        size, _, longest = max(members, key=lambda member: member[0])
        others = [other for other, _, each in members if each is not longest]
        is_outlier = len(others) > 1 and size > max(_LONGEST_LEAD, _OUTLIER * max(others))
        if is_outlier and "\n\n" in longest.text:
            message = (
                f"{longest.id} is far longer than the others of its series, and may have taken in "
                "what follows it; if so, put a heading after it"
            )
            place = longest.line or longest.place
            account.file.report_unread(place, "unread-section", message, longest.id)


def report_undefined(account: Account, finder: IdFinder) -> None:
    """Several ids of a series that are in the text, and were not read. One may just be stale."""
    ids = account.ids | {each.id for each in account.file.reading.set_aside}
    series = set(map(series_of, filter(finder.is_certain, account.ids)))
    missing: dict[str, dict[str, DocumentBlock]] = {}
    for block in account.blocks if series else ():
        for name in _ID_IN_TEXT.findall(with_hyphens(block.text)):
            if name not in ids and series_of(name) in series:
                missing.setdefault(series_of(name), {}).setdefault(name, block)
    for names in missing.values():
        if len(names) > _MOST_STALE_IDS:
            name, block = next(iter(names.items()))
            message = f"{name} and {len(names) - 1} more ids like it are mentioned, but not read"
            account.file.report_unread(
                block.line or block.place, "unread-line", message, name, name
            )


def _ids_near_starts(
    block: DocumentBlock, of_series: re.Pattern[str], finder: IdFinder
) -> Iterator[tuple[DocumentBlock, str]]:
    for part in _lines_of(block):
        text = with_hyphens(part.text.lstrip()[:_REACH])
        if not (match := of_series.search(text)):
            continue
        # In prose, an id after the first words is cited.
        words_before = len(re.findall(r"[^\W\d]+", text[: match.start()]))
        is_label = block.kind == "heading" or words_before <= (block.kind != "paragraph")
        # Unlike "R-value".
        if is_label and (not match[0][-1].islower() or finder.is_id(match[0])):
            yield part, match[0]


def _lines_of(block: DocumentBlock) -> list[DocumentBlock]:
    """The parts of a block that could each be a requirement."""
    if block.style in ("code", "note"):
        return []
    if block.kind == "verbatim":
        lines = enumerate(block.text.split("\n"))
        return [block._replace(text=text, line=block.line and block.line + n) for n, text in lines]
    rows = [
        block._replace(text=" | ".join(r.cells), line=r.line, place=r.place) for r in block.rows
    ]
    return rows or [block]
