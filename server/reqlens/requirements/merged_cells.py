"""Gives a cell that is merged downwards to each row that it covers."""

from collections.abc import Mapping

from reqlens.requirements.tables import TableRow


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
