"""Finds a table's header, and by their content the columns that its names leave open."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from reqlens.base.settings import ColumnSettings
from reqlens.base.text import shorten
from reqlens.requirements.columns import HOW_TO_NAME_COLUMNS, TableColumns, find_columns, is_prose
from reqlens.requirements.file import RequirementFile
from reqlens.requirements.ids import IdFinder, series_of, with_hyphens
from reqlens.requirements.patterns import lazy
from reqlens.requirements.reshaping import with_english_jira_header, with_whole_stories
from reqlens.requirements.rows import TableRow
from reqlens.requirements.sentences import is_statement

# The header is among this many filled rows.
HEADER_SEARCH_ROWS = 30
# What a column holds is judged by this many.
_SAMPLE_ROWS = 50
_LONGEST_NAME = 60
_PERSON = lazy(r"(?:[^\W\da-z][^\W\d]*[.'-]?[ ,]*+){1,4}")


class TableLayout(NamedTuple):
    header: TableRow
    columns: TableColumns
    body: Sequence[TableRow]

    def without_ids(self) -> "TableLayout":
        return self._replace(columns=replace(self.columns, id=[], has_named_id=False))


def find_layout(
    file: RequirementFile,
    rows: Sequence[TableRow],
    most_rows: int = HEADER_SEARCH_ROWS,
    will_do: Callable[[TableColumns], object] = lambda _: False,
) -> TableLayout | None:
    """`rows` are the filled ones. `will_do` accepts columns that say nothing of requirements."""
    finder = IdFinder(file.settings.id_pattern)
    if file.settings.columns == ColumnSettings():
        rows = with_whole_stories(with_english_jira_header(rows))
    layouts = [
        TableLayout(row, find_columns(row.cells, file.settings.columns), rows[n + 1 :])
        for n, row in enumerate(rows[:most_rows])
    ]
    if named := next((each for each in layouts if each.columns.are_enough), None):
        return _by_content(file, named, finder)
    for layout in layouts:
        cells = [cell.strip() for cell in layout.header.cells if cell.strip()]
        is_demand = layout is layouts[0] and len(cells) > 1 and is_statement(cells[-1])
        if is_demand or any(_is_id(cell, finder) for cell in cells[:3]):
            # There is no header, and the ids or the demands speak for themselves.
            layout = without_header(file, [layout.header, *layout.body])
            return (
                layout if layout.columns.are_enough or layout.columns.holds_requirements else None
            )
        widths = [sum(bool(c.strip()) for c in row.cells) for row in layout.body[:_SAMPLE_ROWS]]
        # A title above the table is narrower than it.
        if widths and len(cells) * 2 > max(widths) and max(map(len, cells)) <= _LONGEST_NAME:
            columns = (layout := _by_content(file, layout, finder)).columns
            is_likely = columns.holds_requirements and (columns.title or columns.text)
            if columns.are_enough or is_likely or will_do(columns):
                return layout
    return None


def without_header(file: RequirementFile, rows: Sequence[TableRow]) -> TableLayout:
    names = TableRow([f"column {n + 1}" for n in range(len(rows[0].cells))])
    layout = TableLayout(names, find_columns(names.cells, file.settings.columns), rows)
    return _by_content(file, layout, IdFinder(file.settings.id_pattern))


def find_header(rows: Iterable[TableRow], fits: Callable[[TableRow], bool]) -> TableRow | None:
    first_rows = islice((row for row in rows if row.is_filled), HEADER_SEARCH_ROWS)
    return next(filter(fits, first_rows), None)


def is_header(file: RequirementFile, row: TableRow) -> bool:
    return find_columns(row.cells, file.settings.columns).are_enough


def explain_missing_header(file: RequirementFile, rows: Sequence[TableRow]) -> str:
    if not rows:
        return "it is empty"
    widest = max(
        rows[:HEADER_SEARCH_ROWS], key=lambda row: sum(bool(cell.strip()) for cell in row.cells)
    )
    file.reading.headers.setdefault(file.path, widest.cells)
    names = shorten(", ".join(cell for cell in widest.cells if cell.strip()), 100)
    return f'no column holds ids, titles or texts among "{names}"; {HOW_TO_NAME_COLUMNS}'


def _by_content(file: RequirementFile, layout: TableLayout, finder: IdFinder) -> TableLayout:
    columns, named = layout.columns, file.settings.columns
    sample = _Sample(layout.body[:_SAMPLE_ROWS])
    # A column "No" may only count the rows, and "Requirement" may hold the ids.
    is_sure = layout.header.cell(columns.id).lower().endswith("id") or named.id or columns.is_jira
    if not is_sure and not any(sample.share(n, finder.is_id) > 0.5 for n in columns.id):
        columns = _with_ids(columns, sample, finder)
    if not named.title and layout.header.cell(columns.title).lower() in ("name", "nome", "nombre"):
        columns = _without_people(columns, sample)
    for n in () if named.text else columns.text:
        # A column "User story" may only cite one.
        if columns.others and sample.share(n, finder.is_id) > 0.8 * sample.share(n, bool) > 0:
            columns = _without(columns, n)
    if not columns.text and not columns.title:
        columns = _with_text(columns, sample)
    elif not (named.text or columns.has_named_id):
        columns = _with_demands_first(columns, sample)
    if columns.text and not columns.title and not columns.has_named_id:
        columns = _with_title(columns, sample)
    if any(sample.share(n, is_statement) > 0.5 for n in (*columns.title, *columns.text)):
        columns = replace(columns, holds_requirements=True)
    return layout._replace(columns=columns)


class _Sample(NamedTuple):
    rows: Sequence[TableRow]

    def values(self, position: int) -> list[str]:
        return [cell for row in self.rows if (cell := row.cell([position]))]

    def share(self, position: int, fits: Callable[[str], object]) -> float:
        """Of the filled cells, unless the column is mostly empty."""
        cells = self.values(position)
        return sum(map(bool, map(fits, cells))) / max(len(cells), len(self.rows) / 2, 1)

    def variety(self, position: int) -> float:
        """1 if no value repeats."""
        cells = self.values(position)
        return len(set(cells)) / max(len(cells), 1)


def _with_ids(columns: TableColumns, sample: _Sample, finder: IdFinder) -> TableColumns:
    for n in sorted({*columns.others, *columns.title, *columns.text} & {0, 1, 2}):
        # A number is no title.
        is_counted = n in columns.title and not columns.id and sample.share(n, str.isdecimal) == 1
        has_ids = is_counted or sample.share(n, lambda cell: _is_id(cell, finder)) > 0.5
        if has_ids and sample.variety(n) > 0.5:
            return _without(replace(columns, id=[n], number=columns.id), n)
    return columns


def _without_people(columns: TableColumns, sample: _Sample) -> TableColumns:
    position = columns.title[0]
    is_late = bool(columns.text) and position > columns.text[0]
    are_names = all(map(_PERSON.fullmatch, sample.values(position)))
    # A title has words in common with its text.
    pairs = [(row.cell([position]), row.cell(columns.text).lower()) for row in sample.rows]
    is_echoed = any(
        word[:4] in text for name, text in pairs for word in name.lower().split() if len(word) > 3
    )
    is_unrelated = (
        len(pairs) > 2 and all(" " in name and text for name, text in pairs) and not is_echoed
    )
    are_people = are_names and (is_late or is_unrelated or sample.variety(position) <= 0.5)
    return replace(columns, title=[]) if are_people else columns


def _with_text(columns: TableColumns, sample: _Sample) -> TableColumns:
    """The first column that is mostly prose or, beside ids, at least words."""
    for fits in (is_prose, _has_words) if columns.id else (is_prose,):
        shares = {n: sample.share(n, fits) for n in columns.others}
        if shares and max(shares.values()) > 0.3:
            position = max(
                shares, key=lambda n: (sample.share(n, is_statement), min(shares[n], 0.8))
            )
            return replace(_without(columns, position), text=[position])
    return columns


def _with_demands_first(columns: TableColumns, sample: _Sample) -> TableColumns:
    """A column full of stories or demands is the text, whatever it and the others are called."""
    ordered = (*columns.title, *columns.text, *columns.others)
    position = next((n for n in ordered if sample.share(n, is_statement) > 0.5), None)
    if position is None or position not in columns.others:
        return columns
    return replace(_without(columns, position), text=[position, *columns.text])


def _with_title(columns: TableColumns, sample: _Sample) -> TableColumns:
    """The column before the text, if its cells are short and all differ."""
    position = columns.text[0] - 1
    is_title = sample.variety(position) == 1 and sample.share(position, _is_title) > 0.8
    if position not in columns.others or not is_title or len(sample.rows) < 2:
        return columns
    return replace(_without(columns, position), title=[position])


def _without(columns: TableColumns, position: int) -> TableColumns:
    title, text, others = (
        [n for n in part if n != position] for part in (columns.title, columns.text, columns.others)
    )
    return replace(columns, title=title, text=text, others=others)


def _is_id(cell: str, finder: IdFinder) -> bool:
    name = with_hyphens(cell)
    return finder.is_certain(name) or (finder.is_id(name) and series_of(name).isupper())


def _has_words(cell: str) -> bool:
    """Unlike a matrix's ids, files and ticks."""
    return len(cell) > 5 and (" " in cell or not cell.isascii()) and not re.match(r"\S*[\d/]", cell)


def _is_title(cell: str) -> bool:
    return len(cell) <= _LONGEST_NAME and cell[0].isalpha() and not series_of(cell)
