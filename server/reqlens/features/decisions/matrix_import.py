"""Confirms the links of a matrix that was kept elsewhere."""

import re
from dataclasses import dataclass
from pathlib import Path

from reqlens.base.problems import Finding, InputError
from reqlens.base.text import count
from reqlens.engine.sources import Sources
from reqlens.features.decisions.ledger import deciding
from reqlens.features.decisions.places import code_at, relative_path, split_place
from reqlens.features.requirements import requirement_named
from reqlens.links.ends import RequirementEnd
from reqlens.links.model import Evidence, Pair
from reqlens.requirements.matrices import MatrixRow, read_matrix

# Spreadsheets write 12 as 12.0 in a column with gaps.
_LINE = re.compile(r"0*([1-9]\d{0,8})(?:[.,]0{1,2})?")


class BadRowsError(InputError):
    def __init__(self, rows: list[Finding]) -> None:
        super().__init__(f"{count(len(rows), 'bad row')}. Nothing was written.")
        self.rows = rows


@dataclass
class Imported:
    new: int = 0
    # Links that the ledger had already. A suspect one stays so: an old matrix is no new review.
    known: int = 0


def import_matrix(sources: Sources, file: Path, author: str = "") -> Imported:
    """All of its rows or none."""
    # The ledger is shared, so it must not tell where a file lies on this machine.
    path = relative_path(sources, str(file.absolute()))
    source = file.name if Path(path).is_absolute() else path
    result = Imported()
    seen = set()
    bad_rows = []
    with deciding(sources, author) as decisions:
        for row in read_matrix(file, sources.settings):
            try:
                if (pair := _pair_in(row, sources)) in seen:
                    continue
                _refuse_if_decided_otherwise(pair, sources.evidence)
                seen.add(pair)
                link = sources.evidence.link_between(*pair)
                if link and link.is_watched:
                    result.known += 1
                else:
                    decisions.confirm(*pair, source=source)
                    result.new += 1
            except InputError as error:
                bad_rows.append(row.problem(str(error)))
        if bad_rows:
            raise BadRowsError(bad_rows)
        if not seen:
            raise InputError(f"{file} has no rows below its header")
    return result


def _pair_in(row: MatrixRow, sources: Sources) -> Pair:
    if row.flaw:
        raise InputError(row.flaw)
    number = _LINE.fullmatch(row.line)
    if row.line and not number:
        raise InputError(f"{row.line} is no line number")
    requirement = requirement_named(row.requirement, sources.requirements).id
    if not row.path:
        return requirement, RequirementEnd(requirement_named(row.target, sources.requirements).id)
    path, line = (row.path, int(number[1])) if number else split_place(row.path)
    return requirement, code_at(sources, path, line)


def _refuse_if_decided_otherwise(pair: Pair, evidence: Evidence) -> None:
    if not evidence.link_between(*pair) and (rejection := evidence.rejection_of(*pair)):
        raise InputError(f"{rejection.by} rejected this link; drop the row, or undo that first")
    if any((each.requirement, each.end) == pair for each in evidence.disputed):
        raise InputError("two branches decided differently on this link; decide it first")
