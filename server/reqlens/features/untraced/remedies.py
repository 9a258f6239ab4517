"""Two ways to account for untraced code: a new requirement, and a narrower scope."""

import re
from collections.abc import Callable

import tomlkit

from reqlens.base.atomic import write_whole
from reqlens.base.confinement import insist_inside
from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.base.text import Position, decode
from reqlens.base.words import split_words
from reqlens.code.model import Declaration
from reqlens.engine.sources import Sources
from reqlens.features.editor.markers import TextEdit

_NUMBERED = re.compile(r"(.*?)(\d+)")
_PLAIN_PROSE = re.compile(r"[^\W\d_][\w ,.;'()-]*")


def new_requirement(
    sources: Sources, code: Declaration, text_of: Callable[[str], str]
) -> tuple[str, str, TextEdit] | None:
    """Its id, its file, and the edit there. It follows the last heading with a numbered id."""
    by_id = sources.requirements.by_id
    for last in reversed(sources.requirements.requirements):
        numbered = _NUMBERED.fullmatch(last.id)
        if not (numbered and last.line and last.last_line and last.path.endswith(".md")):
            continue
        lines = text_of(last.path).split("\n")
        heading = "".join(lines[last.line - 1 : last.line])
        if not (form := re.match(rf"(#+ +){re.escape(last.id)}([:.]? +(?:[-–—] +)?)\S", heading)):
            return None
        prefix, digits = numbered.groups()
        series = (each.removeprefix(prefix) for each in by_id if each.startswith(prefix))
        number = max(int(each) for each in series if each.isdecimal()) + 1
        name = f"{prefix}{number:0{len(digits)}}"
        title = " ".join(split_words(code.name)).capitalize()
        # A comment may hold anything, and markup in it could make more requirements.
        draft = f"\n\n{code.doc}" if _PLAIN_PROSE.fullmatch(code.doc) else ""
        line = min(last.last_line, len(lines))
        while not lines[line - 1].strip():
            line -= 1
        new = f"\n\n{form[1]}{name}{form[2]}{title}{draft}"
        return name, last.path, TextEdit(Position.after(line, lines[line - 1]), new)
    return None


def put_out_of_scope(sources: Sources, package: str) -> None:
    """Adds it to `untraced.exempt`, and keeps the file's comments and layout."""
    file = sources.root / SETTINGS_FILE
    insist_inside(sources.root, file)
    try:
        data = file.read_bytes() if file.exists() else b""
        settings = tomlkit.parse(decode(data))
        exempt = settings.setdefault("untraced", {}).setdefault("exempt", [])
        if package not in exempt:
            exempt.append(package)
    except (ValueError, AttributeError) as error:
        raise InputError(f"{SETTINGS_FILE} was not changed: mend it first") from error
    line_end = "\r\n" if b"\r\n" in data else "\n"
    write_whole(file, tomlkit.dumps(settings).replace("\n", line_end))
