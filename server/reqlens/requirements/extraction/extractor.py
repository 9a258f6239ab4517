"""Finds the requirements in a document of any format, and accounts for every other block."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from reqlens.base.text import shorten
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.account import Account
from reqlens.requirements.extraction.citations import find_cited, trailing_ids
from reqlens.requirements.extraction.definitions import owners
from reqlens.requirements.extraction.document_tables import (
    ReadTable,
    read_document_table,
    with_whole_cards,
)
from reqlens.requirements.extraction.drafts import by_headings, collect
from reqlens.requirements.extraction.labels import candidates, prepared
from reqlens.requirements.extraction.layouts import Layout, find_layout
from reqlens.requirements.extraction.leftovers import (
    report_lookalikes,
    report_overlong,
    report_swallowed,
    report_undefined,
)
from reqlens.requirements.extraction.typed import split_lines
from reqlens.requirements.extraction.with_ids import read_with_ids
from reqlens.requirements.extraction.without_ids import read_without_ids
from reqlens.requirements.file import RequirementFile
from reqlens.requirements.ids import IdFinder, Label, says_requirement, series_of, slug
from reqlens.requirements.model import Requirement
from reqlens.requirements.sentences import id_from_words, is_binding, is_statement

# What it takes to call a document a specification, when its name does not.
_LEAST_SERIES = 3


def extract(
    file: RequirementFile, blocks: Sequence[DocumentBlock], is_one_item: bool = False
) -> list[Requirement]:
    """With `is_one_item`, the caller takes what has no id, so that is neither read nor reported."""
    finder = IdFinder(file.settings.id_pattern)
    trailing = trailing_ids(blocks, finder)
    layout = find_layout(file, prepared(with_whole_cards(blocks), finder, trailing), finder)
    labels = _without_relatives(_labels(layout, finder), layout.blocks, file.disk_path.stem)
    if not (labels or trailing or is_one_item or file.expectation.is_doubtful):
        layout.blocks = [part for block in layout.blocks for part in split_lines(block)]
    account = Account(file, layout.blocks, labels)
    tables = _tables(account, finder)
    with file.holding_back_problems() as problems:
        read_with_ids(
            account, layout, {n: t for n, t in tables.items() if t.has_ids}, finder, trailing
        )
    for draft in find_cited(account.blocks, account.free, trailing, finder):
        # A design that cites requirements looks the same.
        cited = replace(draft.finish(file.path), cited_in=file.path)
        account.add(cited, draft.positions, draft.reason)
    if file.expectation.is_doubtful and not (layout.labels or _is_specification(account, finder)):
        for _, each in account.found:
            file.set_aside(each)
        account.leave_all_out("neither the file's name nor its ids say that these are requirements")
    else:
        file.report_all(problems)
        if not is_one_item:
            _set_headings_aside(account, blocks)
            _report_broken_markup(account)
            report_lookalikes(account, finder)
            report_swallowed(account)
            report_overlong(account)
            report_undefined(account, finder)
        if not is_one_item and (account.found or not file.may_only_cite):
            read_without_ids(
                account, {n: t for n, t in tables.items() if not t.has_ids}, bool(layout.reason)
            )
    if file.parts is not None:
        file.parts.extend(account.parts())
    return [layout.finish(each) for _, each in sorted(account.found, key=lambda pair: pair[0])]


def _labels(layout: Layout, finder: IdFinder) -> dict[int, Label]:
    labels = candidates(layout.blocks, finder)
    if layout.is_complete:
        # Only such as "NFR-1", in a section after the tool's own.
        taken = {n for draft in collect(layout.blocks, layout.labels, "") for n in draft.positions}
        labels = {n: label for n, label in labels.items() if n not in taken and not label.noun}
    for position, block in enumerate(layout.blocks):
        if block.declared is not None:
            # Other extensions than Sphinx-Needs have the id in the place of the title.
            own = None if block.declared["id"] else finder.leading(block.text)
            label = own or Label(block.declared["id"] or slug(block.text), block.text)
            labels |= {position: label} if label.id else {}
    return dict(sorted((labels | layout.labels).items()))


def _without_relatives(
    labels: dict[int, Label], blocks: Sequence[DocumentBlock], name: str
) -> dict[int, Label]:
    """`UC-1.md`, under that heading, only cites other use cases: they have files of their own."""
    if not any(label.id == name and blocks[n].kind == "heading" for n, label in labels.items()):
        return labels
    family = re.split(r"[\W\d_]", name)[0]
    relative = re.compile(rf"(?!{re.escape(name)}[-_.]){family}[\W\d_]")
    return {
        n: label
        for n, label in labels.items()
        if blocks[n].kind == "heading" or not relative.match(label.id)
    }


def _tables(account: Account, finder: IdFinder) -> dict[int, ReadTable]:
    if not any(block.rows for block in account.blocks):
        return {}
    above = owners(account.blocks, account.labels)
    found = (
        (n, read_document_table(account.file, block.rows, finder, above[n] is not None))
        for n, block in enumerate(account.blocks)
        if block.rows
    )
    return {position: table for position, table in found if table}


def _is_specification(account: Account, finder: IdFinder) -> bool:
    """Whether a document with these ids is one, and no note on a ticket."""
    spelt_out = [label for label in account.labels.values() if label.noun and label.id[0].isdigit()]
    if len(spelt_out) >= _LEAST_SERIES:
        return True
    ids = account.ids
    if any(finder.is_certain(r.id) and r.title and is_binding(r.text) for _, r in account.found):
        return True
    # A document numbers its own items from the start. Tickets have long numbers.
    sizes = Counter(series_of(name) for name in ids if not re.search(r"[1-9]\d{3}", name))
    if "design" in account.file.path.lower():
        # A design numbers its decisions and its parts too.
        demands = {series_of(r.id) for _, r in account.found if r.parents or is_statement(r.text)}
        sizes = Counter({series: sizes[series] for series in demands})
    for name in ids:
        series = series_of(name)
        is_telling = says_requirement(name) and len(series) > 1
        signs = finder.is_certain(name), is_telling, sizes[series] >= _LEAST_SERIES
        if finder.is_custom or sum(signs) > 1:
            return True
    return False


def _report_broken_markup(account: Account) -> None:
    for position, block in enumerate(account.blocks):
        if block.style == "broken" and position in account.free:
            message = f'the markup of "{shorten(block.text, 50)}" is broken, so it is not read'
            account.file.report_unread(
                block.line or 1, "unread-line", message, id_from_words(block.text)
            )
            account.leave_out([position], "its markup is broken")


def _set_headings_aside(account: Account, original: Sequence[DocumentBlock]) -> None:
    """In a file that is named and has no plain id, a link may name a heading by its words."""
    file, ids = account.file, account.ids
    has_plain_id = any(
        label.id in ids and account.blocks[n].text.startswith(label.id) and " " not in label.id
        for n, label in account.labels.items()
    )
    if not has_plain_id and (file.expectation.is_high or file.is_in_named_folder):
        for draft in by_headings(original):
            file.set_aside(replace(draft.finish(file.path), scope=file.disk_path.stem + "/"))
