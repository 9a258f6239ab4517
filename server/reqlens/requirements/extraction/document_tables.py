"""Reads the tables of a document, most of which are about something other than requirements."""

import dataclasses
import re
from collections.abc import Iterable, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from msgspec.structs import replace

from reqlens.base.problems import Finding
from reqlens.base.settings import ColumnSettings
from reqlens.requirements import vocabulary
from reqlens.requirements.columns import find_columns, is_bookkeeping, is_prose
from reqlens.requirements.documents.blocks import DocumentBlock, table_block
from reqlens.requirements.extraction.typed import is_known_field
from reqlens.requirements.file import RequirementFile
from reqlens.requirements.headers import find_layout
from reqlens.requirements.ids import IdFinder, slug, with_hyphens
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy
from reqlens.requirements.rows import TableRow
from reqlens.requirements.sentences import id_from_words
from reqlens.requirements.tables import read_rows
from reqlens.requirements.vocabulary import fold

CARD = "card"
_USE_CASE_FIELD = lazy(rf"{vocabulary.USE_CASE_FIELD}(?:\(s\))?")
_NAME_FIELD = lazy(rf".*(?:{vocabulary.TITLE_NAME}|{vocabulary.USE_CASE}).*")
# A range or a list, as in a matrix.
_SEVERAL_IDS = lazy(r"([A-Z]+-?)\d+ ?[-,] ?\1\d")
_LONGEST_NAME = 40
_MOST_FIELDS = 30


class ReadTable(NamedTuple):
    requirements: Sequence[Requirement]
    # `CARD` for a table that holds one requirement, or else its header.
    form: str
    has_ids: bool = True
    # They count only if the table turns out to define something.
    problems: Sequence[Finding] = ()
    # False for mere names and descriptions, which may be of anything.
    is_sure: bool = True


def with_whole_cards(blocks: Iterable[DocumentBlock]) -> list[DocumentBlock]:
    """A template or a page break may cut the table of one requirement in two."""
    joined: list[DocumentBlock] = []
    for block in blocks:
        if block.rows and joined and _continues(joined[-1].rows, block.rows):
            above = joined.pop()
            block = table_block([*above.rows, *block.rows], above.depth)._replace(place=above.place)
        joined.append(block)
    return joined


def _continues(above: Sequence[TableRow], below: Sequence[TableRow]) -> bool:
    """Whether the upper one names a thing, and the lower one has only further fields."""
    if not 0 < len(above) <= _MOST_FIELDS or any(len(_pairs(row)) > 1 for row in below):
        return False
    if any(find_columns(rows[0].cells, ColumnSettings()).are_enough for rows in (above, below)):
        return False
    upper, lower = ([name for row in rows for name, _ in _pairs(row)] for rows in (above, below))
    named, again = (find_columns(names, ColumnSettings()) for names in (upper, lower))
    is_new = bool(again.id or again.title or set(upper) & set(lower))
    return bool(named.id or named.title) and not is_new and any(map(is_known_field, lower))


def read_document_table(
    file: RequirementFile, rows: Sequence[TableRow], finder: IdFinder, is_in_requirement: bool
) -> ReadTable | None:
    filled = [row for row in rows if row.is_filled]
    if not filled:
        return None
    if card := _read_card(file, filled, finder):
        return card
    layout = find_layout(file, filled, most_rows=3, will_do=lambda columns: columns.is_titled)
    if layout is None or (is_in_requirement and not layout.columns.has_named_id):
        return None
    columns = layout.columns
    names = [row.cell(columns.id) for row in layout.body]
    if sum(bool(_SEVERAL_IDS.match(with_hyphens(name))) for name in names) * 3 > len(names):
        return None
    # Further down, "id" is the name of a field in a data dictionary.
    if not _may_head(layout.header, filled) and sum(map(finder.is_id, names)) * 2 <= len(names):
        return None
    has_ids = any(map(finder.is_id, names))
    if names and not has_ids and all(map(finder.leading, names)):
        # Each id shares its cell with a title.
        columns = dataclasses.replace(
            columns, title=columns.id, text=[*columns.title, *columns.text]
        )
        layout = layout._replace(columns=columns).without_ids()
    if not has_ids:
        # Bare numbers are ids only under "ID": steps and revisions are numbered too.
        are_numbered = file.settings.columns.id or any(
            re.fullmatch(r"\S*\d\S*", name) for name in names
        )
        says_id = layout.header.cell(columns.id).lower().endswith("id") or file.settings.columns.id
        has_ids = bool(says_id and are_numbered and file.expectation.is_high)
        if is_in_requirement or not (has_ids or columns.holds_requirements or columns.is_titled):
            return None
        layout = layout if has_ids else layout.without_ids()
    with file.holding_back_problems() as problems:
        requirements = read_rows(file, layout)
    has_ids = has_ids or not all(each.is_unstable for each in requirements)
    if columns.id == [0] and not columns.has_usual_names:
        cells = {row.cell([0]): (cell.strip() for cell in row.cells[1:]) for row in layout.body}
        whole = {name: " ".join(dict.fromkeys(row)) for name, row in cells.items()}
        requirements = [replace(each, whole_row=whole.get(each.id, "")) for each in requirements]
    return ReadTable(
        requirements,
        " | ".join(layout.header.cells),
        has_ids,
        problems,
        has_ids or columns.holds_requirements,
    )


def _may_head(header: TableRow, rows: Sequence[TableRow]) -> bool:
    """Only a title may stand above a header."""
    above = takewhile(lambda row: row is not header, rows) if header in rows else ()
    return all(sum(bool(cell.strip()) for cell in row.cells) == 1 for row in above)


def _read_card(
    file: RequirementFile, rows: Sequence[TableRow], finder: IdFinder
) -> ReadTable | None:
    """A table for one requirement, with the names of its fields down the left."""
    fields = [pair for row in rows for pair in _pairs(row)]
    names, values = [name for name, _ in fields], [value for _, value in fields]
    if len(fields) < 2 or sum(finder.leading(name) is not None for name in names) > 1:
        return None
    columns = find_columns(names, file.settings.columns)
    title = next((fields[n][1] for n in columns.title), "")
    # The id is in a field of that name, or heads the table.
    places = [(n, 1) for n in columns.id] + [(0, 0), (0, 1)]
    found = ((n, side, finder.leading(fields[n][side], is_heading=True)) for n, side in places)
    # "Use case ID: 1" is `UC1`.
    spelt_out = ((n, 1, finder.leading(": ".join(fields[n]))) for n in columns.id)
    labelled = (each for each in chain(found, spelt_out) if each[2])
    position, side, label = next(labelled, (-1, 0, None))
    is_use_case = sum(bool(_USE_CASE_FIELD.fullmatch(fold(name))) for name in names) > 1
    is_headed = (position, side) == (0, 0) and not fields[0][1] and len(rows[-1].cells) == 2
    if label and (is_use_case or columns.title or columns.text or is_headed):
        name = with_hyphens(label.id)
        title = "" if label.rest and title == fields[position][side] else title
        title = title or label.rest or (fields[0][1] if side == 0 else "")
    elif is_use_case:
        named = (value for name, value in fields if _NAME_FIELD.fullmatch(fold(name)))
        # An actor is no title.
        first = "" if is_known_field(names[0]) else fields[0][1] or names[0]
        title = title or next(named, "") or first
        name = slug(title) or id_from_words(TableRow(values).cell([*columns.text, 1]))
        label, position = None, -1
    else:
        return None
    used = {position, *columns.title[:1], *columns.text, *columns.status, *columns.kind}
    texts = [fields[n][1] for n in columns.text]
    texts += [
        ": ".join(filter(None, pair))
        for n, pair in enumerate(fields)
        if n not in used and not is_bookkeeping(pair[0]) and is_prose(" ".join(pair))
    ]
    row = TableRow(values)
    requirement = Requirement(
        id=name,
        title=" ".join(title.split()),
        text="\n\n".join(filter(None, texts)),
        path=file.path,
        line=rows[0].line,
        last_line=rows[-1].last_line,
        place=rows[0].place,
        parents=tuple(re.findall(r"[^\s,;–-][^\s,;]*", row.cell(columns.parent))),
        status=row.cell(columns.status),
        kind=row.cell(columns.kind),
    )
    return ReadTable([requirement], CARD, has_ids=label is not None) if name else None


def _pairs(row: TableRow) -> list[tuple[str, str]]:
    """A row's fields, as names and values."""
    cells = [cell.strip() for cell in row.cells if cell.strip()]
    if len(cells) <= 1:
        name, colon, value = "".join(cells).partition(":")
        is_field = colon and len(name) <= _LONGEST_NAME
        return [(name.strip(), value.strip()) if is_field else ("".join(cells), "")]
    if len(cells) == 4 and (cells[2].endswith(":") or _NAME_FIELD.fullmatch(fold(cells[2]))):
        return [(cells[0].rstrip(":"), cells[1]), (cells[2].rstrip(":"), cells[3])]
    return [(cells[0].rstrip(": "), " | ".join(cells[1:]))]
