"""Turns rows under a header into requirements, whichever kind of file they are in."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import zip_longest

from msgspec.structs import replace

from reqlens.base.settings import ColumnSettings, as_names
from reqlens.base.text import shorten
from reqlens.requirements.columns import TableColumns, absent_names, find_columns, is_prose, keyword
from reqlens.requirements.file import Part, RequirementFile
from reqlens.requirements.headers import TableLayout
from reqlens.requirements.ids import IdFinder, other_spellings, series_of, with_hyphens
from reqlens.requirements.model import Requirement
from reqlens.requirements.rows import TableRow
from reqlens.requirements.sentences import id_from_words, with_distinct_ids
from reqlens.requirements.statuses import status_after

_JIRA_EXPORT_LIMIT = 1000
# Such as a tick before or after an id.
_SYMBOLS = re.compile(r"^\W{1,8}|\W{1,8}$")

_LETTERED_ID = re.compile(r"(?![\d.]+$)\S*\d\S*")

_KINDS_OF_NO_REQUIREMENT = frozenset({
    "heading", "information", "folder", "test", "test case", "test plan", "test suite",
})  # fmt: skip


def read_sheet(file: RequirementFile, layout: TableLayout) -> list[Requirement]:
    """A table that is a whole file or a whole sheet."""
    named = find_columns(layout.header.cells, file.settings.columns)
    is_sure = layout.columns.id and (named.title or named.text)
    if not is_sure and file.settings.columns == ColumnSettings():
        lacks = "is named for a title or a text" if layout.columns.id else "holds ids"
        what = f"no column {lacks}, so its columns are guessed"
        file.report_guess(what, "set `columns` under [reading]")
    return read_rows(file, layout)


def read_rows(file: RequirementFile, layout: TableLayout) -> list[Requirement]:
    table = Table(file, layout.header, layout.columns)
    body = [row for row in table.join_continuations(layout.body) if not table.repeats_header(row)]
    if table.columns.is_jira:
        file.note_page(len(body), None, is_last=len(body) != _JIRA_EXPORT_LIMIT)
    requirements = [requirement for row in body for requirement in table.read(row)]
    if not layout.columns.id:
        labelled = _with_leading_ids(requirements, IdFinder(file.settings.id_pattern))
        unnamed = iter(with_distinct_ids([each for each in labelled if each.is_unstable]))
        return list(filter(None, (next(unnamed) if r.is_unstable else r for r in labelled)))
    # Whole numbers that a program wrote as 12.0. Beside a 12.1, it would be an id of its own.
    if all(re.fullmatch(r"\d+\.0", each.id) and not each.aliases for each in requirements):
        return [replace(r, id=r.id.removesuffix(".0"), aliases=(r.id,)) for r in requirements]
    return requirements


def _with_leading_ids(rows: list[Requirement], finder: IdFinder) -> list[Requirement]:
    """Where there is no column for them, most rows may have an id at the start of their text."""
    labels = [finder.leading(row.title or row.text) for row in rows]
    if sum(label is not None for label in labels) * 2 <= len(rows):
        return rows
    for index, (row, label) in enumerate(zip(rows, labels, strict=True)):
        if label:
            row = replace(row, title=label.rest) if row.title else replace(row, text=label.rest)
            aliases = other_spellings(label.id)
            rows[index] = replace(row, id=label.id, aliases=aliases, scope="", is_unstable=False)
    return rows


class Table:
    """Reads the rows under one header, in their order."""

    def __init__(
        self, file: RequirementFile, header: TableRow, columns: TableColumns, is_exact: bool = False
    ) -> None:
        """With `is_exact`, spaces around an id or a text are part of it, as they are in JSON."""
        self.file = file
        self._is_exact = is_exact
        self.header = header
        self.columns = columns
        # The latest id at each depth of a tree.
        self._ancestors: dict[int, str] = {}
        file.reading.headers.setdefault(file.path, header.cells)
        for name in absent_names(header.cells, file.settings.columns):
            message = f'there is no column "{name}", which [reading.columns] names'
            file.report(header.line, "unknown-column", header.placed(message), "warning")
        if file.parts is not None:
            file.parts.append(
                Part(header.line, header.place, " | ".join(header.cells), (), self._describe())
            )

    def _describe(self) -> str:
        columns = self.columns
        parts = {
            "id": columns.id, "title": columns.title, "text": columns.text,
            "text, where it is prose": columns.others, "status": columns.status,
            "type": columns.kind, "parent": columns.parent,
        }  # fmt: skip
        named = (
            f"{part}: {', '.join(_cells(self.header, at))}" for part, at in parts.items() if at
        )
        return f"it is a header; {'; '.join(named)}"

    def join_continuations(self, rows: Sequence[TableRow]) -> list[TableRow]:
        """Make one row of those that share a merged id."""
        columns = self.columns
        groups = [[self.header]]
        for row in rows:
            if columns.id and columns.id[0] in row.inherited:
                groups[-1].append(row)
            else:
                groups.append([row])
        lists = {*columns.title, *columns.text, *columns.others, *columns.parent}
        return [_joined(group, lists) for group in groups[1:]]

    def repeats_header(self, row: TableRow) -> bool:
        parts = self.columns.id, self.columns.title, self.columns.text
        return all(row.cell(part).lower() == self.header.cell(part).lower() for part in parts)

    def read(self, row: TableRow) -> Iterator[Requirement]:
        """The row's requirement, if it is one."""
        columns = self.columns
        identifier = self._id(row)
        # In a tree, a title that reaches down from above is an ancestor's.
        titled = TableRow(row.own_cells) if columns.is_tree else row
        title = next(iter(_cells(titled, columns.title, self._is_exact)), "")
        if not self._is_exact:
            title = " ".join(title.split())
        cells = _cells(row, columns.text, self._is_exact)
        cells += filter(is_prose, _cells(row, columns.others))
        texts = map(columns.to_plain_text, cells)
        text = "\n\n".join(dict.fromkeys(each for each in texts if each))
        if not columns.id and not self._is_exact:
            identifier = id_from_words(title or text)
        kind = row.cell(columns.kind)
        is_heading = keyword(kind) == "heading" or row.cell(columns.is_heading).lower() == "true"
        if is_heading or (columns.is_doors and not text):
            self._parents_in_tree(row, "")
        elif not columns.id and not self._is_exact and (not identifier or text.endswith(":")):
            # A subtitle between the rows.
            return
        elif not identifier:
            quoted = title or text or " ".join(row.cells)
            self.file.report_missing_id(row.place or row.line, quoted)
        elif not (title or text or self._is_exact or _LETTERED_ID.fullmatch(identifier)):
            # A subtitle between the rows, a note under them, or a row numbered in advance.
            message = f'"{shorten(identifier, 40)}" has no title or text, and is left out'
            self.file.report(row.line, "empty-requirement", row.placed(message), "warning")
        elif keyword(kind) not in _KINDS_OF_NO_REQUIREMENT or self._is_asked_for(kind):
            parents = [name for cell in _cells(row, columns.parent) for name in _split_ids(cell)]
            yield Requirement(
                id=identifier,
                title=title,
                text=text,
                path=self.file.path,
                line=row.line,
                last_line=row.last_line,
                place=row.place,
                parents=(*parents, *self._parents_in_tree(row, identifier)),
                status=status_after(row.cell(columns.status), row.cell(columns.resolution)),
                kind=kind,
                aliases=(*self._other_names(row, identifier), *other_spellings(identifier)),
                scope="" if columns.id else self.file.disk_path.stem + "/",
                cited_in=self.file.path if columns.is_matrix or self.file.may_only_cite else "",
                is_unstable=not columns.id,
            )

    def _id(self, row: TableRow) -> str:
        if self.columns.id and (shown := row.shown.get(self.columns.id[0])):
            return shown
        ids = _cells(row, self.columns.id, self._is_exact)
        if len(set(ids)) > 1:
            name = self.header.cell(self.columns.id)
            message = f'the columns named "{name}" differ; the first is read, so rename the other'
            line = self.header.line
            self.file.report(line, "ambiguous-column", self.header.placed(message), "warning")
        if not ids or self._is_exact or ids[0].isascii():
            return ids[0] if ids else ""
        bare = _SYMBOLS.sub("", with_hyphens(ids[0]))
        return bare if series_of(bare) else ids[0]

    def _other_names(self, row: TableRow, identifier: str) -> list[str]:
        names = _cells(row, self.columns.number) + _cells(row, self.columns.id[:1], self._is_exact)
        return [name for name in names if name != identifier]

    def _is_asked_for(self, kind: str) -> bool:
        return keyword(kind) in map(keyword, as_names(self.file.settings.types))

    def _parents_in_tree(self, row: TableRow, identifier: str) -> list[str]:
        if self.columns.is_tree:
            own = TableRow(row.own_cells)
            depth = next((index for index in self.columns.title if own.cell([index])), 0)
        elif (cell := row.cell(self.columns.depth)).isdecimal():
            depth = int(cell)
        else:
            return []
        above = {at: name for at, name in self._ancestors.items() if at < depth and name}
        self._ancestors = {**above, depth: identifier}
        return list(above.values())[-1:]


def _joined(rows: Sequence[TableRow], lists: Container[int]) -> TableRow:
    """The cells at the positions `lists` add up. Of the others, the first filled one counts."""
    if len(rows) == 1:
        return rows[0]
    columns = zip_longest(rows[0].cells, *(row.own_cells for row in rows[1:]), fillvalue="")
    cells = []
    for index, column in enumerate(columns):
        filled = list(dict.fromkeys(cell for cell in column if cell.strip()))
        cells.append("\n".join(filled if index in lists else filled[:1]))
    return rows[0]._replace(cells=cells)


def _cells(row: TableRow, positions: Sequence[int], is_exact: bool = False) -> list[str]:
    """The filled cells at these positions."""
    cells = (row.cells[index] for index in positions if index < len(row.cells))
    if not is_exact:
        cells = (cell.strip() for cell in cells)
    return [cell for cell in cells if cell]


def _split_ids(cell: str) -> list[str]:
    return [name for part in re.split(r"[,;\n]", cell) if (name := part.strip(" -–"))]
