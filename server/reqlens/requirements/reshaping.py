"""Rewrites tables of known kinds so that their columns have the usual names."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from reqlens.requirements.patterns import lazy
from reqlens.requirements.rows import TableRow

_TOP_ROWS = 30
_JIRA_START = "Summary", "Issue key", "Issue id", "Issue Type", "Status"
_JIRA_KEY_AND_ID = lazy(r"[A-Z][A-Z\d_]+-\d+ \d")
_FEWEST_JIRA_COLUMNS = 20
_JIRA_NAMES = (
    (lazy(r"^(?:Resolución|Resolução|Résolution|Lösung)$"), "Resolution"),
    (lazy(r"^Clave principal$"), "Parent key"),
    (lazy(r"^[^()]*(?:personali[sz]|[Bb]enutzerdefiniert)[^()]*(?=\()"), "Custom field "),
)
_STORY_PART = lazy(r"(?:(as an?)|(i (?:want|can)(?: to)?)|(so that(?: i can)?))[ .…:]*", re.I)


def with_english_jira_header(rows: Sequence[TableRow]) -> Sequence[TableRow]:
    """Jira names its columns in the user's language, but starts with the same five."""
    sample = enumerate(rows[:_TOP_ROWS])
    issues = [n for n, row in sample if _JIRA_KEY_AND_ID.match(" ".join(row.cells[1:3]))]
    wide = (n for n in reversed(range(min(issues, default=0))) if all(rows[n].cells[:5]))
    if (top := next(wide, None)) is None or len(issues) * 2 < len(rows[top + 1 : _TOP_ROWS]):
        return rows
    header = rows[top]
    if len(header.cells) < _FEWEST_JIRA_COLUMNS or "Issue key" in header.cells:
        return rows
    names = [*_JIRA_START, *header.cells[len(_JIRA_START) :]]
    for pattern, english in _JIRA_NAMES:
        names = [pattern.sub(english, name) for name in names]
    return [header._replace(cells=names), *rows[top + 1 :]]


def with_whole_stories(rows: Sequence[TableRow]) -> Sequence[TableRow]:
    """The columns "As a", "I want to" and "So that" are one sentence."""
    headers = ((n, _story_parts(row)) for n, row in enumerate(rows[:_TOP_ROWS]))
    top, parts = next((each for each in headers if len(each[1]) > 1), (0, {}))
    if not parts:
        return rows

    def joined(row: TableRow, text: str) -> TableRow:
        cells = ["" if n in parts else cell for n, cell in enumerate(row.cells)]
        cells[min(parts) : min(parts) + 1] = [text]
        return row._replace(cells=cells)

    def story(row: TableRow) -> str:
        return " ".join(f"{words} {row.cell([n])}" for n, words in parts.items() if row.cell([n]))

    header = rows[top]
    # They may stand under a header's cell "User story".
    if top and sum(map(bool, rows[top - 1].cells)) > 2:
        names = zip_longest(header.cells, rows[top - 1].cells, fillvalue="")
        header = header._replace(cells=[own or upper for own, upper in names])
    return [joined(header, "User story"), *(joined(row, story(row)) for row in rows[top + 1 :])]


def _story_parts(header: TableRow) -> dict[int, str]:
    """By position, the words that start each part."""
    matches = enumerate(_STORY_PART.fullmatch(cell.strip()) for cell in header.cells)
    return {n: match[match.lastindex or 0] for n, match in matches if match}
