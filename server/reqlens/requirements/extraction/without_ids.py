"""Reads what has no id where that is a document's way, and else reports it."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from reqlens.base.text import shorten
from reqlens.requirements import vocabulary
from reqlens.requirements.documents.blocks import DocumentBlock, text_of
from reqlens.requirements.extraction import statements
from reqlens.requirements.extraction.account import Account
from reqlens.requirements.extraction.document_tables import CARD, ReadTable
from reqlens.requirements.extraction.drafts import Draft
from reqlens.requirements.extraction.outline import holds_the_functions, purpose_of, title_position
from reqlens.requirements.extraction.statements import DEMAND, DESCRIBED, LISTED, TITLED
from reqlens.requirements.file import Expectation, NoRequirementsError
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import is_statement, is_story, with_distinct_ids
from reqlens.requirements.vocabulary import fold

# Many projects have a page called "Requirements" on what to install first.
_INSTALLING = lazy(
    r"\b(?:install\w*|prerequisites?|JDK|JRE|JVM|Java ?(?:SE )?\d+|Maven|Gradle|Docker|RAM|CPUs?"
    r"|disk space|operating systems?|Python ?\d)\b",
    re.IGNORECASE,
)
_FUNCTIONS = lazy(
    f"fun[ck][ct]?ional|fonctionn|{vocabulary.STORY}|{vocabulary.USE_CASE}|{vocabulary.FEATURES}"
)
# So many demands or list items can stand in any text.
_FEW = 3


class _Stated(NamedTuple):
    requirement: Requirement
    positions: Sequence[int]
    reason: str


def read_without_ids(account: Account, tables: Mapping[int, ReadTable], is_template: bool) -> None:
    """With `is_template`, a tool says where the requirements are, and other lists are notes."""
    file, count = account.file, len(account.found)
    if count and not any(n in account.free for n in range(len(account.blocks))):
        return
    is_expected = not count and (file.expectation.is_high or _is_mostly_lists(account.blocks))
    stated = _find(account, tables, is_expected)
    demands = [each for each in stated if each.reason == DEMAND]
    if count and (is_template or file.expectation.is_doubtful):
        _report(account, demands)
    elif count and len(demands) <= max(count, _FEW) and len(stated) <= _FEW * max(count, _FEW):
        _report(account, stated)
    elif count:
        _add(account, stated)
        _note_guess(account, stated)
    elif file.expectation is Expectation.NAMED:
        _add(account, stated or _finished(account, statements.by_headings(account.blocks)))
    elif cause := _why_something_else(account, stated):
        raise NoRequirementsError(cause, is_harmless=True)
    elif is_expected or demands or any(each.reason == TITLED for each in stated):
        _add(account, stated)
        _note_guess(account, stated)


def _note_guess(account: Account, stated: Sequence[_Stated]) -> None:
    """Whoever names the file has looked at it. Discovery has to say when it is not sure."""
    file = account.file
    guesses = sum(each.reason in (LISTED, DESCRIBED) for each in stated)
    is_named = file.is_in_named_folder or file.expectation is Expectation.NAMED
    if guesses > max(_FEW, len(stated) / 4) and not is_named:
        message = (
            f"{guesses} of its list items and sections have no id, and are guessed to be "
            "requirements; check them with `requirements --explain`, then name it in reqlens.toml"
        )
        file.report(None, "guessed-requirements", message, "warning")


def _is_mostly_lists(blocks: Sequence[DocumentBlock]) -> bool:
    """Unlike an essay on use cases, or an index of links."""
    items = [block.text for block in blocks if block.kind == "item" and block.style != "link"]
    size = sum(len(block.text) for block in blocks)
    return len(items) > _FEW and sum(map(len, items)) > size * 0.6


def _find(account: Account, tables: Mapping[int, ReadTable], is_expected: bool) -> list[_Stated]:
    tables = {n: t for n, t in tables.items() if t.is_sure or _is_titled_as_such(account, n)}
    drafts = statements.find_statements(account.blocks, account.sections, account.free, is_expected)
    # The rows of a table of requirements are not the text of the line above it.
    drafts = [d for d in drafts if d.reason == TITLED or tables.keys().isdisjoint(d.positions)]
    stated = _finished(account, drafts)
    taken = {position for draft in drafts for position in draft.positions}
    for position, table in tables.items():
        is_aside = account.sections[position].purpose.is_aside
        if position in account.free and position not in taken and not is_aside:
            for row in table.requirements:
                is_demand = table.form == CARD or is_statement(f"{row.title}\n{row.text}")
                stated.append(_Stated(row, [position], DEMAND if is_demand else LISTED))
    return stated


def _is_titled_as_such(account: Account, position: int) -> bool:
    section = account.sections[position]
    return section.start == position - 1 and holds_the_functions(section)


def _finished(account: Account, drafts: Sequence[Draft]) -> list[_Stated]:
    file = account.file
    return [
        _Stated(draft.finish(file.path), draft.positions, draft.reason)
        for draft in drafts
        if draft.label.id
    ]


def _why_something_else(account: Account, stated: Sequence[_Stated]) -> str:
    demands = [each for each in stated if each.reason == DEMAND]
    blocks = account.blocks
    titles = [block.text for block in blocks if block.kind == "heading"]
    # A product's needs say "must", and a specification's tend to say more.
    is_specified = any(
        not _INSTALLING.search(each.requirement.text) and _is_sure(each) for each in demands
    )
    if is_specified or len(demands) > 3 * _FEW or any(_FUNCTIONS.search(fold(t)) for t in titles):
        return ""
    own_titles = titles[:1] if title_position(blocks) is not None else []
    if any(purpose_of(title).is_aside for title in (account.file.disk_path.stem, *own_titles)):
        return "it is an introduction, a glossary or the like"
    names = [
        each
        for each in stated
        if len(each.requirement.text.split()) == 1 and each.requirement.text.isascii()
    ]
    if len(names) > max(_FEW, len(stated) / 2):
        return "it only lists the names of things that are needed"
    needs = {match.lower() for match in _INSTALLING.findall(text_of(blocks))}
    return "it only says what to install" if needs and len(needs) >= len(demands) else ""


def _is_sure(demand: _Stated) -> bool:
    text = demand.requirement.text
    return is_story(text) or re.search(r"\bshall\b", text, re.IGNORECASE) is not None


def _add(account: Account, stated: Sequence[_Stated]) -> None:
    distinct = with_distinct_ids([each.requirement for each in stated])
    names = {each.id for each in distinct if each}
    for (_, positions, reason), found in zip(stated, distinct, strict=True):
        if found:
            # 3.1.2 refines 3.1.
            above = found.id.rpartition(".")[0]
            parents = found.parents or ((above,) if above in names else ())
            account.add(_unstable(account, replace(found, parents=parents)), positions, reason)
        else:
            account.leave_out(positions, "it repeats an earlier statement word for word")


def _report(account: Account, stated: Sequence[_Stated]) -> None:
    file = account.file
    with_ids = {account.sections[position].start for position, _ in account.found}
    for found, positions, reason in stated:
        file.set_aside(_unstable(account, found))
        section = account.sections[positions[0]]
        is_bare_list = section.is_explicit and section.start not in with_ids and reason != DESCRIBED
        is_lead_in = found.text.endswith(":") and positions[-1] + 1 in account.labels
        if (reason == DEMAND or is_bare_list) and not is_lead_in:
            quoted = shorten(found.title or found.text, 50)
            message = f'"{quoted}" reads like a requirement, but is in none; give it an id'
            file.report_unread(found.line or found.place, "unread-statement", message, found.id)
            account.leave_out(positions, f"{reason}, but it has no id")


def _unstable(account: Account, found: Requirement) -> Requirement:
    return replace(found, scope=account.file.disk_path.stem + "/", is_unstable=True)
