"""Reads the requirements that start with an id, or stand in a table beside one."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.account import Account
from reqlens.requirements.extraction.definitions import Claim, claim_of, mentions, owners
from reqlens.requirements.extraction.document_tables import CARD, ReadTable
from reqlens.requirements.extraction.drafts import collect
from reqlens.requirements.extraction.layouts import Layout
from reqlens.requirements.extraction.numbering import continuing
from reqlens.requirements.extraction.outline import Purpose
from reqlens.requirements.file import Expectation
from reqlens.requirements.ids import (
    IdFinder,
    Label,
    adds_nothing,
    is_first,
    names_a_kind,
    says_other_item,
    says_requirement,
    series_of,
    slug,
)
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import is_statement, is_wish

# A requirement, the positions of its blocks, and why it is one.
_Found = tuple[Requirement, list[int], str]
_APPENDIX = lazy(r"(?:Appendix|Annexe?|Anhang|Anexo) [A-Z]\b")
_HAS_ID = "it starts with an id"


def read_with_ids(
    account: Account,
    layout: Layout,
    tables: Mapping[int, ReadTable],
    finder: IdFinder,
    trailing: set[str],
) -> None:
    """The ids in `trailing` are defined at the end of a sentence, and only listed elsewhere."""
    claims, rows = _claims(account, layout, tables)
    everything = sorted([*claims, *rows], key=lambda claim: claim.position)
    repeats = mentions(everything, finder)
    listed = {
        c.id: (row, c.position) for c, row in rows.items() if c in repeats and not c.is_citing
    }
    rows = {c: row for c, row in rows.items() if c not in repeats and c.id not in trailing}
    defining = dict.fromkeys(claim.position for claim in rows)
    dropped = {claim.position: claim.id for claim in claims if claim in repeats}
    labels = {n: label for n, label in account.labels.items() if n not in dropped}
    found = [
        _with_listed_text((draft.finish(account.file.path), draft.positions, draft.reason), listed)
        for draft in collect(_as_meant(account), labels, _HAS_ID, defining)
    ]
    found += [(row, [c.position], "the table has a column of ids") for c, row in rows.items()]
    citing = {claim.position for claim in everything if claim.is_citing}
    others = _other_series(account, [claim for claim in everything if claim not in repeats], finder)
    if not (finder.is_custom or layout.reason):
        others |= _doubtful_series(account, found, others)
    cards = {position for position in defining if tables[position].form == CARD}
    for requirement, positions, reason in found:
        name, start = requirement.id, positions[0]
        requirement = _without_parents_in(others, requirement)
        if name in trailing:
            account.leave_out(positions, f"it repeats {name}")
        elif account.sections[start].purpose is Purpose.SKIPPED:
            account.file.set_aside(layout.finish(requirement))
            account.leave_out(positions, f"it is {Purpose.SKIPPED.value}")
        elif series_of(name) in others and start not in layout.labels:
            account.file.set_aside(layout.finish(requirement))
            account.leave_out(positions, f"{name} is a decision, a risk, a test or the like")
        elif start + 1 in cards and not requirement.text and start not in defining:
            account.file.set_aside(layout.finish(requirement))
            account.leave_out(positions, "it is the title of the table under it")
        elif start in layout.labels:
            account.add(requirement, positions, layout.reason or reason)
        else:
            account.add(_in_context(account, requirement, start, citing), positions, reason)
    for position in defining:
        account.file.report_all(tables[position].problems)
    for position, name in (dict.fromkeys(tables, "requirements") | dropped).items():
        account.leave_out([position], f"it repeats {name}")
    _qualify_restarts(account)
    _note_guess(account, [each for n, each in labels.items() if n not in layout.labels])


def _with_listed_text(found: _Found, listed: Mapping[str, tuple[Requirement, int]]) -> _Found:
    """A heading may only name what a row in an overview describes."""
    requirement, positions, reason = found
    row, position = listed.get(requirement.id, (requirement, 0))
    if requirement.text or adds_nothing(row.text, requirement.title):
        return found
    return replace(requirement, text=row.text), [*positions, position], reason


def _as_meant(account: Account) -> list[DocumentBlock]:
    """A requirement takes the paragraph that runs on, and ends at a section that is only typed.

    Other typed titles and lists are the fields and the steps of its text.
    """
    sections = set(continuing(account.outline))
    return [
        meant if meant.kind == "paragraph" or (n in sections and block.kind != "heading") else block
        for n, (block, meant) in enumerate(zip(account.blocks, account.outline, strict=True))
    ]


def _note_guess(account: Account, labels: Sequence[Label]) -> None:
    """A word with a number, such as "Feature 1", may as well count chapters."""
    ids = account.ids
    for label in labels:
        is_word = (
            not names_a_kind(label.noun) if label.noun else series_of(label.id)[-1:] > "\u3000"
        )
        if is_word and label.id in ids:
            what = f"{label.id} and its like are guessed to be ids"
            account.file.report_guess(what, "set `id-pattern` under [reading]")
            return


def _claims(
    account: Account, layout: Layout, tables: Mapping[int, ReadTable]
) -> tuple[list[Claim], dict[Claim, Requirement]]:
    """Those of blocks, and those of rows."""
    blocks, sections = account.blocks, account.sections
    above = owners(blocks, account.labels)
    claims = [
        claim_of(blocks, n, label, above[n], sections[n])
        for n, label in account.labels.items()
        if n not in layout.labels and blocks[n].declared is None
    ]
    defined = {c.id for c in claims if not (c.is_citing or sections[c.position].purpose.is_aside)}
    for index, claim in enumerate(claims):
        # A chapter of tests has a heading for each requirement.
        if claim.id in defined and sections[claim.position].purpose.is_aside:
            claims[index] = claim._replace(is_citing=True)
    rows = {}
    for n, table in tables.items():
        for row in table.requirements:
            is_citing = bool(row.cited_in) or sections[n].purpose is Purpose.REPEATS
            text, rank = f"{row.title} {row.text}", int(table.form == CARD)
            place = row.line or row.place
            rows[Claim(n, row.id, text, table.form, rank, above[n], is_citing, place)] = row
    return claims, rows


def _other_series(account: Account, claims: Sequence[Claim], finder: IdFinder) -> set[str]:
    """The series that number decisions, risks, tests or references, by prefix or by section."""
    others: set[str] = set()
    rest: set[str] = set()
    for claim in claims:
        purpose, series = account.sections[claim.position].purpose, series_of(claim.id)
        is_in_brackets = account.blocks[claim.position].text.startswith("[")
        is_among_others = purpose is Purpose.OTHER_ITEMS or (
            purpose is Purpose.BACKGROUND and is_in_brackets
        )
        # Among risks, `R1` is one.
        if is_among_others and (series in ("R", "R-") or not says_requirement(claim.id)):
            others.add(series)
        else:
            (others if says_other_item(claim.id) else rest).add(series)
    has_appendix = any(_APPENDIX.match(block.text) for block in account.blocks)
    if has_appendix or any(says_requirement(claim.id) for claim in claims):
        # Then "B.1" is a section of an appendix.
        appendices = {series for series in rest if series[1:] == "." and series != "R."}
        others, rest = others | appendices, rest - appendices
    is_asked_for = not rest and account.file.expectation is Expectation.NAMED
    return set() if finder.is_custom or is_asked_for else others - rest - {""}


def _doubtful_series(account: Account, found: Sequence[_Found], others: set[str]) -> set[str]:
    """Beside `FR-1`, a series needs a telling prefix, a telling section or a demand. Reports it."""
    if not any(says_requirement(each.id) for each, _, _ in found):
        return set()
    members: dict[str, list[Requirement]] = {}
    sure = {"", *others}
    for each, (start, *_), _ in found:
        text, is_declared = f"{each.title} {each.text}", account.blocks[start].declared
        is_placed = account.sections[start].purpose in (Purpose.REQUIREMENTS, Purpose.SKIPPED)
        is_demand = says_requirement(each.id) or is_statement(text) or is_wish(text)
        if is_demand or is_placed or is_declared or each.parents:
            sure.add(series_of(each.id))
        members.setdefault(series_of(each.id), []).append(each)
    doubtful = {name: m[0] for name, m in members.items() if name not in sure and len(m) > 2}
    for name, first in doubtful.items():
        message = f"{first.id} and its series demand nothing, and are not taken for requirements"
        account.file.report_unread(first.line or first.place, "unread-section", message, name)
    return set(doubtful)


def _without_parents_in(others: set[str], requirement: Requirement) -> Requirement:
    parents = tuple(name for name in requirement.parents if series_of(name) not in others)
    return requirement if parents == requirement.parents else replace(requirement, parents=parents)


def _in_context(
    account: Account, requirement: Requirement, position: int, citing: set[int]
) -> Requirement:
    file = account.file
    if position in citing:
        section = account.sections[position].start
        requirement = replace(requirement, cited_in=f"{file.path}#{section}")
    elif file.may_only_cite:
        requirement = replace(requirement, cited_in=file.path)
    # Each document may have a "Requirement 1".
    is_bare = requirement.id[0].isdecimal()
    return replace(requirement, scope=file.disk_path.stem + "/") if is_bare else requirement


def _qualify_restarts(account: Account) -> None:
    """Some templates number the requirements of each feature from 1."""
    uses = Counter(found.id for _, found in account.found if not found.cited_in)
    repeated = [name for name, count in uses.items() if count > 1]
    sizes = Counter(map(series_of, repeated))
    restarts = {series_of(n) for n in repeated if is_first(n) and sizes[series_of(n)] > 1}
    if not restarts:
        return
    titles = Counter(slug(block.text) for block in account.blocks if block.kind == "heading")
    starts = {position for position, _ in account.found}
    scope, scopes = "", []
    for position, block in enumerate(account.blocks):
        if block.kind == "heading" and titles[slug(block.text)] == 1 and position not in starts:
            scope = slug(block.text) + "/"
        scopes.append(scope)
    for index, (position, found) in enumerate(account.found):
        if series_of(found.id) in restarts:
            scope = f"{found.parents[0]}/" if found.parents else scopes[position]
            account.found[index] = position, replace(found, scope=scope)
