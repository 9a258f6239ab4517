"""Two ways to account for untraced code: a new requirement, and a narrower scope."""

import re
from collections import defaultdict
from collections.abc import Callable

from reqlens.base.text import Position
from reqlens.base.words import split_words
from reqlens.code.model import Declaration
from reqlens.engine.sources import Sources
from reqlens.features.editor.markers import TextEdit
from reqlens.features.settings import editing_settings
from reqlens.requirements.model import Requirement

_NUMBERED = re.compile(r"(.*?)(\d+)")
# What stands around an id at the start of a heading or of a list item.
_FORM = r"(?P<before>(?:(?P<heading>[#=]+)|[-*+]) +\**){}(?P<after>\**[:.]?\** +(?:[-–—] +)?)\S"
_CELL = re.compile(r"\|((?:\\.|[^|\\])*)")
_PLAIN_PROSE = re.compile(r"[^\W\d_][\w ,.;'()-]*")


def new_requirement(
    sources: Sources, code: Declaration, text_of: Callable[[str], str]
) -> tuple[str, str, TextEdit] | None:
    """Its id, its file, and the edit there: a heading, item or row like the last of its series."""
    series: dict[tuple[str, str], list[Requirement]] = defaultdict(list)
    for each in sources.requirements.requirements:
        if (numbered := _NUMBERED.fullmatch(each.id)) and each.path.endswith((".md", ".adoc")):
            series[each.path, numbered[1]].append(each)
    if not series:
        return None
    (path, prefix), members = max(series.items(), key=lambda item: len(item[1]))
    last, lines = members[-1], text_of(path).split("\n")
    # A feature's folder is part of an id, but is not written.
    written = last.id.rpartition("/")[2]
    start = "".join(lines[(last.line or 0) - 1 : last.line])
    form = re.match(_FORM.format(re.escape(written)), start)
    is_row = path.endswith(".md") and start.startswith("|")
    cells = _CELL.findall(start.rstrip().removesuffix("|")) if is_row else []
    if not form and not any(cell.strip(" *`") == written for cell in cells):
        return None
    taken = (
        each.removeprefix(prefix) for each in sources.requirements.by_id if each.startswith(prefix)
    )
    number = max(int(each) for each in taken if each.isdecimal()) + 1
    name = f"{prefix.rpartition('/')[2]}{number:0{len(last.id) - len(prefix)}}"
    title = " ".join(split_words(code.name)).capitalize()
    if not form:
        row = _row(cells, written, name, title)
        return name, path, TextEdit(Position.after(last.line or 0, start), f"\n{row}")
    new = f"\n{form['before']}{name}{form['after']}{title}"
    if form["heading"]:
        # A comment may hold anything, and markup in it could make more requirements.
        new = f"\n{new}\n\n{code.doc}" if _PLAIN_PROSE.fullmatch(code.doc) else f"\n{new}"
    line = min(last.last_line or len(lines), len(lines))
    while not lines[line - 1].strip():
        line -= 1
    return name, path, TextEdit(Position.after(line, lines[line - 1]), new)


def _row(cells: list[str], last: str, name: str, title: str) -> str:
    """The title goes where the last row has its longest text."""
    new = [cell.replace(last, name) if cell.strip(" *`") == last else " " for cell in cells]
    blanks = (place for place, cell in enumerate(new) if cell == " ")
    if (longest := max(blanks, key=lambda place: len(cells[place]), default=None)) is not None:
        new[longest] = f" {title} "
    return f"|{'|'.join(new)}|"


def put_out_of_scope(sources: Sources, package: str) -> None:
    with editing_settings(sources.root) as settings:
        exempt = settings.setdefault("untraced", {}).setdefault("exempt", [])
        if package not in exempt:
            exempt.append(package)
