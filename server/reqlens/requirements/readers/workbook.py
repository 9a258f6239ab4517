"""Excel and OpenDocument spreadsheets: which of their sheets hold requirements."""

import re
from functools import partial
from itertools import islice

from reqlens.base.settings import as_names
from reqlens.requirements.columns import find_columns
from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.ids import IdFinder
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers.sheets import Sheet, load_sheets
from reqlens.requirements.tables import (
    HEADER_SEARCH_ROWS,
    explain_missing_header,
    find_header,
    is_header,
    read_table,
)

_DATE = re.compile(r"\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d:\d\d:\d\d")


def read(file: RequirementFile) -> list[Requirement]:
    sheets = load_sheets(file)
    wanted = [name.casefold() for name in as_names(file.settings.sheet)]
    chosen = [sheet for sheet in sheets if sheet.name.casefold() in wanted]
    if wanted and not chosen:
        names = ", ".join(sheet.name for sheet in sheets)
        raise NoRequirementsError(f"`sheet` under [reading] names none of its sheets: {names}")
    requirements = [
        requirement
        for sheet in chosen or _choose(file, sheets)
        for requirement in read_table(file, sheet.rows)
    ]
    for requirement in requirements:
        if _DATE.fullmatch(requirement.id):
            message = f"the id {requirement.id} was turned into a date; format its column as text"
            file.report(None, "ambiguous-id", f"{requirement.place}: {message}", "warning")
    return requirements


def _choose(file: RequirementFile, sheets: list[Sheet]) -> list[Sheet]:
    """The longest table, and those whose id column has the same name, unlike a history's."""
    id_names = {}
    for sheet in sheets:
        if header := find_header(sheet.rows, partial(is_header, file)):
            position = find_columns(header.cells, file.settings.columns).id[0]
            id_names[sheet.name] = header.cells[position].strip().casefold()
    tables = [sheet for sheet in sheets if sheet.name in id_names]
    if not tables:
        longest = max((sheet.rows for sheet in sheets), key=len, default=[])
        raise NoRequirementsError(explain_missing_header(longest))
    main = max(tables, key=lambda s: (s.is_visible, id_names[s.name].endswith("id"), len(s.rows)))
    chosen = []
    finder = IdFinder(file.settings.id_pattern)
    for sheet in sheets:
        first_cells = (row.cells[0] for row in islice(sheet.rows, HEADER_SEARCH_ROWS))
        if id_names.get(sheet.name) == id_names[main.name] and sheet.is_visible == main.is_visible:
            chosen.append(sheet)
        elif sheet.name in id_names or any(map(finder.is_certain, first_cells)):
            cause = f'has other columns than "{main.name}"' if sheet.is_visible else "is hidden"
            message = f'sheet "{sheet.name}" {cause}, and is left out; set `sheet` under [reading]'
            file.report(None, "skipped-sheet", message, "warning")
    return chosen
