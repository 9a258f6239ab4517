"""Confirms the links of a matrix that was kept elsewhere."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from reqlens.base.problems import Finding, InputError
from reqlens.code.ends import and_enclosing
from reqlens.engine.sources import Sources
from reqlens.features.links import requirement_named
from reqlens.features.locating import code_at, relative_path, split_place
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, RequirementEnd
from reqlens.requirements.matrices import MatrixRow, read_matrix

# Spreadsheets write 12 as 12.0 in a column with gaps.
_LINE = re.compile(r"0*([1-9]\d{0,8})(?:[.,]0{1,2})?")


@dataclass
class Imported:
    new: int = 0
    # Links that the ledger had already. A suspect one stays so: an old matrix is no new review.
    known: int = 0
    bad_rows: list[Finding] = field(default_factory=list)


def import_matrix(sources: Sources, file: Path, decisions: Decisions) -> Imported:
    """The caller writes the decisions, if no row is bad."""
    # The ledger is shared, so it must not tell where a file lies on this machine.
    path = relative_path(sources, str(file.absolute()))
    source = file.name if Path(path).is_absolute() else path
    result, seen = Imported(), set()
    for row in read_matrix(file, sources.settings):
        try:
            if (pair := _link_in(row, sources)) in seen:
                continue
            seen.add(pair)
            link = sources.evidence.link_between(*pair)
            if link and link.is_watched:
                result.known += 1
            else:
                decisions.confirm(*pair, source=source)
                result.new += 1
        except InputError as error:
            result.bad_rows.append(row.problem(str(error)))
    if not seen and not result.bad_rows:
        raise InputError(f"{file} has no rows below its header")
    return result


def _link_in(row: MatrixRow, sources: Sources) -> tuple[str, End]:
    if row.flaw:
        raise InputError(row.flaw)
    number = _LINE.fullmatch(row.line)
    if row.line and not number:
        raise InputError(f"{row.line} is no line number")
    requirement = requirement_named(row.requirement, sources.requirements).id
    end: End
    if path := row.path:
        end = code_at(sources, *((path, int(number[1])) if number else split_place(path)))
    else:
        end = RequirementEnd(requirement_named(row.target, sources.requirements).id)
    evidence = sources.evidence
    around = [end] if isinstance(end, RequirementEnd) else [*and_enclosing(end)]
    for each in () if evidence.link_between(requirement, end) else around:
        if rejection := evidence.rejections.get((requirement, each)):
            raise InputError(f"{rejection.by} rejected this link; drop the row, or undo that first")
    if any((each.requirement, each.end) == (requirement, end) for each in evidence.disputed):
        raise InputError("two branches decided differently on this link; decide it first")
    return requirement, end
