"""Confirms the links of a matrix that was kept elsewhere."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

from reqlens.features.links import requirement_named
from reqlens.features.locating import code_at, relative_path, split_place
from reqlens.java.codebase import Target
from reqlens.links.deciding import Decisions
from reqlens.problems import InputError, Problem
from reqlens.text import decode, spreadsheet_text
from reqlens.workspace.sources import Sources

_SEPARATORS = ",;\t|"
_COLUMNS = ("requirement", "path", "line", "target")
# The key of what stands to the right of the last column.
_SURPLUS = "\n"
# Spreadsheets write 12 as 12.0 in a column with gaps.
_LINE = re.compile(r"0*([1-9]\d{0,8})(?:[.,]0{1,2})?")


@dataclass
class Imported:
    new: int = 0
    # Links that the ledger had already. A suspect one stays so: an old matrix is no new review.
    known: int = 0
    bad_rows: list[Problem] = field(default_factory=list)


def import_matrix(sources: Sources, file: Path, decisions: Decisions) -> Imported:
    """The caller writes the decisions, if no row is bad."""
    # The ledger is shared, so it must not tell where a file lies on this machine.
    path = relative_path(sources, str(file.absolute()))
    source = file.name if Path(path).is_absolute() else path
    result, seen = Imported(), set()
    text = decode(file.read_bytes(), sources.settings.encoding)
    for number, cells in _rows(text, str(file)):
        try:
            if (pair := _link_in(cells, sources)) in seen:
                continue
            seen.add(pair)
            link = sources.evidence.link_between(*pair)
            if link and link.is_watched:
                result.known += 1
            else:
                decisions.confirm(*pair, source=source)
                result.new += 1
        except InputError as error:
            result.bad_rows.append(Problem(str(file), number, "bad-row", str(error)))
    if not seen and not result.bad_rows:
        raise InputError(f"{file} has no rows below its header")
    return result


def _link_in(cells: dict[str, str], sources: Sources) -> tuple[str, Target]:
    name, path, line, child = (_unguarded(cells.get(column, "")) for column in _COLUMNS)
    if cells[_SURPLUS]:
        raise InputError("the row has more cells than the header")
    if not name or not (path or child):
        other = "target" if "target" in cells and "path" not in cells else "path"
        raise InputError(f"the {other if name else 'requirement'} is missing")
    number = _LINE.fullmatch(line)
    if line and not number:
        raise InputError(f"{line} is no line number")
    requirement = requirement_named(name, sources.requirements).id
    if path:
        target = code_at(sources, *((path, int(number[1])) if number else split_place(path)))
    else:
        target = Target("", requirement_named(child, sources.requirements).id)
    evidence = sources.evidence
    for each in () if evidence.link_between(requirement, target) else target.and_enclosing():
        if rejection := evidence.rejections.get((requirement, each)):
            raise InputError(f"{rejection.by} rejected this link; drop the row, or undo that first")
    if any((each.requirement, each.target) == (requirement, target) for each in evidence.disputed):
        raise InputError("two branches decided differently on this link; decide it first")
    return requirement, target


def _unguarded(cell: str) -> str:
    """Our own exports put a mark before what a spreadsheet would take for a formula."""
    return cell[1:] if cell and spreadsheet_text(cell[1:]) == cell else cell


def _rows(text: str, name: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The filled rows below the header, each with its first line."""
    lines = text.split("\n")
    start, separator, header = _header(lines, name)
    body = StringIO("\n".join(lines[start:]))
    reader = csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True)
    number = start + 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells) and [cell.casefold() for cell in cells] != header:
                surplus = {_SURPLUS: "".join(cells[len(header) :])}
                yield number, dict(zip(header, cells, strict=False)) | surplus
            number = start + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}:{number}: a quotation mark is out of place") from error


def _header(lines: list[str], name: str) -> tuple[int, str, list[str]]:
    """A title may stand above it. The right separator is the one that makes it appear."""
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS if "requirement" in line.casefold() else "":
            header = [cell.strip().strip('"').casefold().strip() for cell in line.split(separator)]
            if "requirement" in header and ("path" in header or "target" in header):
                if twice := [column for column in _COLUMNS if header.count(column) > 1]:
                    raise InputError(f"{name}:{number}: two columns are named {twice[0]}")
                return number, separator, header
    raise InputError(
        f"{name} must be CSV with the columns requirement, path and, if wanted, line; "
        "or requirement and target"
    )
