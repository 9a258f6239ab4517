"""Reads what has no id where that is a document's way, and else reports it."""

import re
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from reqlens.base.text import shorten
from reqlens.requirements import vocabulary
from reqlens.requirements.documents.blocks import DocumentBlock, text_of
from reqlens.requirements.extraction.account import Account
from reqlens.requirements.extraction.document_tables import ReadTable
from reqlens.requirements.extraction.leftovers import report_demands, report_sections
from reqlens.requirements.extraction.outline import Purpose, Section, purpose_of, title_position
from reqlens.requirements.extraction.units import DEMAND, TITLED, Cutter, Unit
from reqlens.requirements.file import Expectation, NoRequirementsError, unread_statement
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import is_binding, is_statement, with_distinct_ids
from reqlens.requirements.vocabulary import fold

# Many projects have a page called "Requirements" on what to install first.
_INSTALLING = lazy(
    r"\b(?:install\w*|prerequisites?|JDK|JRE|JVM|Java ?(?:SE )?\d+|Maven|Gradle|Docker|RAM|CPUs?"
    r"|disk space|operating systems?|C?Python ?\d)\b",
    re.IGNORECASE,
)
_FUNCTIONS = lazy(
    f"fun[ck][ct]?ional|fonctionn|{vocabulary.STORY}|{vocabulary.USE_CASE}|{vocabulary.FEATURES}"
    rf"|\b{vocabulary.SPECIFICATION}\b"
)
_BY_THEIR_NAMES = Purpose.BACKGROUND, Purpose.OTHER_ITEMS
# So many demands or list items can stand in any text.
_FEW = 3
# So many ids are a habit.
_MANY = 8


def read_without_ids(account: Account, tables: Mapping[int, ReadTable], is_template: bool) -> None:
    """With `is_template`, a tool says where the requirements are, and other lists are notes."""
    file, count = account.file, len(account.found)
    if count and not account.free:
        return
    is_told = file.choices.unit != "auto"
    is_expected = file.expectation.is_high or is_told or _is_mostly_lists(account.blocks)
    stated = Cutter(account, tables, is_expected and not count).units()
    is_told |= not count and bool(file.choices.sections)
    told = [each for each in stated if is_told or account.sections[each.positions[0]].is_told]
    demands = [each for each in stated if each.reason == DEMAND]
    is_template = count > 0 and (is_template or file.expectation.is_doubtful)
    if told:
        _add(account, told)
        _report(account, demands)
    elif is_template:
        _report(account, demands)
    elif count and _has_ids_as_its_way(count, len(demands), len(stated)):
        _report(account, stated)
    elif count or file.expectation is Expectation.NAMED:
        _add(account, stated)
    elif cause := _why_something_else(account, stated):
        # Notes of that kind are seldom made in Word or printed to PDF.
        raise NoRequirementsError(cause, is_harmless=any(block.line for block in account.blocks))
    elif is_expected or demands or any(each.reason == TITLED for each in stated):
        _add(account, stated)
    if account.found:
        report_demands(account)
    if account.found and file.choices.unit != "statements":
        report_sections(account, is_template)


def _has_ids_as_its_way(ids: int, demands: int, stated: int) -> bool:
    """Unlike a document that labels a few things, and leaves most of its requirements bare."""
    least = max(ids, _FEW)
    return demands <= least and (ids >= _MANY or stated <= _FEW * least)


def _note_guess(account: Account, stated: Sequence[Unit]) -> None:
    """Only a demand that stands alone says by itself where it starts and ends."""
    guesses = [
        each
        for each in stated
        if each.reason != DEMAND
        or each.positions[1:]
        or not is_statement(account.blocks[each.positions[0]].text)
    ]
    if guesses:
        what = f"its requirements without ids ({len(stated)}) are guessed from its layout"
        if titles := _lists_set_aside(account):
            what += f", without the lists under {shorten(', '.join(titles), 150)}"
        account.file.report_guess(what, "add --unit, --section or --skip to that")


def _lists_set_aside(account: Account) -> list[str]:
    """The titles over them. Whoever settles the file has to know what is missing."""
    items = (n for n in sorted(account.free) if account.outline[n].kind == "item")
    sections = dict.fromkeys(account.sections[n] for n in items)
    return [f'"{each.title}"' for each in sections if each.purpose in _BY_THEIR_NAMES]


def _is_mostly_lists(blocks: Sequence[DocumentBlock]) -> bool:
    """Unlike an essay on use cases, or an index of links."""
    items = [block.text for block in blocks if block.kind == "item" and block.style != "link"]
    size = sum(len(block.text) for block in blocks)
    return len(items) > _FEW and sum(map(len, items)) > size * 0.6


def _why_something_else(account: Account, stated: Sequence[Unit]) -> str:
    demands = [each for each in stated if each.reason == DEMAND]
    blocks, name = account.blocks, account.file.disk_path.stem
    titles = [block.text for block in account.outline if block.kind == "heading"]
    # A product's needs say "must", and a specification's tend to say more.
    is_specified = any(
        not _INSTALLING.search(each.requirement.text) and is_binding(each.requirement.text)
        for each in demands
    )
    names_functions = any(_FUNCTIONS.search(fold(title)) for title in (name, *titles))
    if is_specified or names_functions or len(demands) > 3 * _FEW:
        return ""
    top = None if account.file.expectation.is_high else title_position(blocks)
    own_titles = [] if top is None else [blocks[top].text]
    if any(purpose_of(title).is_aside for title in (name, *own_titles)):
        return "it is an introduction, a glossary or the like"
    names = [
        each
        for each in stated
        if len(each.requirement.text.split()) == 1 and each.requirement.text.isascii()
    ]
    if len(names) > max(_FEW, len(stated) / 2):
        return "it only lists the names of things that are needed"
    needs = [match.lower() for match in _INSTALLING.findall(text_of(blocks))]
    is_about_needs = len(set(needs)) >= max(1, len(demands)) and len(needs) * 8 >= len(stated)
    return "it only says what to install" if is_about_needs else ""


def _add(account: Account, stated: Sequence[Unit]) -> None:
    first: dict[tuple[str, str], Section] = {}
    titled = []
    for each, positions, _ in stated:
        # In another section, the same words are about something else.
        section = account.sections[positions[0]]
        is_again = first.setdefault((each.title, each.text), section) != section
        title = f"{section.title} {each.title}".strip()
        titled.append(replace(each, title=title) if is_again else each)
    distinct = with_distinct_ids(titled)
    names = {each.id for each in distinct if each}
    for (_, positions, reason), found in zip(stated, distinct, strict=True):
        if found:
            # 3.1.2 refines 3.1.
            above = found.id.rpartition(".")[0]
            parents = found.parents or ((above,) if above in names else ())
            account.add(_unstable(account, replace(found, parents=parents)), positions, reason)
        else:
            account.leave_out(positions, "it repeats an earlier statement word for word")
    _note_guess(account, stated)


def _report(account: Account, stated: Sequence[Unit]) -> None:
    file = account.file
    for found, positions, reason in stated:
        file.set_aside(_unstable(account, found))
        is_lead_in = found.text.endswith(":") and positions[-1] + 1 in account.labels
        demands = (account.blocks[n] for n in positions if is_statement(account.blocks[n].text))
        is_new = positions[0] in account.free and not is_lead_in
        if reason in (DEMAND, TITLED) and is_new and (first := next(demands, None)):
            place = max(found.line or 0, first.line or 0) or found.place
            file.report_all(
                [unread_statement(file.path, place, found.text or found.title, found.id)]
            )
            account.leave_out(positions, f"{reason}, but it has no id")


def _unstable(account: Account, found: Requirement) -> Requirement:
    return replace(found, scope=account.file.disk_path.stem + "/", is_unstable=True)
