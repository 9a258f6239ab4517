"""The rows of a table, with each merged cell given to all rows that it covers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

# Word allows no more, and no table that people read has more.
MOST_COLUMNS = 63


class TableRow(NamedTuple):
    cells: Sequence[str]
    line: int | None = None
    last_line: int | None = None
    # For a file without lines.
    place: str = ""
    # The positions of the cells that are merged with those above, and repeat their text.
    inherited: Sequence[int] = ()
    # By position, how a spreadsheet shows a formatted number, or "" if that is not known.
    shown: Mapping[int, str] = {}

    @property
    def own_cells(self) -> Sequence[str]:
        if not self.inherited:
            return self.cells
        return ["" if index in self.inherited else cell for index, cell in enumerate(self.cells)]

    @property
    def is_filled(self) -> bool:
        return any(cell.strip() for cell in self.own_cells)

    def cell(self, positions: Sequence[int]) -> str:
        """The first filled cell at these positions."""
        cells = (self.cells[index].strip() for index in positions if index < len(self.cells))
        return next(filter(None, cells), "")

    def placed(self, message: str) -> str:
        """In a file without lines, a message has to say where the row is."""
        return f"{self.place}: {message}" if self.place else message


class MergedCells:
    """Takes the rows of one table from the top. Empty ones may be left out."""

    def __init__(self) -> None:
        # By column: the number of the last row that is covered, and the text.
        self._open: dict[int, tuple[int, str]] = {}

    def covers(self, number: int, column: int) -> bool:
        return column in self._open and number <= self._open[column][0]

    def fill(self, number: int, cells: list[str], heights: Mapping[int, int]) -> TableRow:
        """`heights` has, by column, how many rows the merged cells that start here cover."""
        inherited = tuple(column for column in range(len(cells)) if self.covers(number, column))
        for column in inherited:
            cells[column] = self._open[column][1]
        for column, height in heights.items():
            if 0 <= column < len(cells):
                self._open[column] = number + height - 1, cells[column]
        return TableRow(cells, inherited=inherited)


class Cell(NamedTuple):
    text: str
    line: int
    last_line: int
    width: int = 1
    height: int = 1


def grid_of(rows: Iterable[Sequence[Cell]]) -> list[TableRow]:
    """Markup leaves out what a merged cell covers, which would put cells under other headers."""
    merged = MergedCells()
    grid = []
    for number, row in enumerate(rows):
        texts: list[str] = []
        heights: dict[int, int] = {}
        for cell in (*row, None):
            while merged.covers(number, len(texts)):
                texts.append("")
            if cell is not None:
                start = len(texts)
                texts += [cell.text, *[""] * (cell.width - 1)]
                columns = range(start, min(len(texts), MOST_COLUMNS))
                heights |= dict.fromkeys(columns, cell.height)
        if row:
            filled = merged.fill(number, texts, heights)
            grid.append(filled._replace(line=row[0].line, last_line=row[-1].last_line))
    return grid
