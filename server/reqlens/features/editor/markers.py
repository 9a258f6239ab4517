"""Writes a marker for a link, in the dialect that the project already uses."""

import re
from collections import Counter

from msgspec import Struct

from reqlens.base.text import Position
from reqlens.code.ends import CodeEnd
from reqlens.code.loader import is_java
from reqlens.code.model import Declaration
from reqlens.engine.sources import Sources
from reqlens.features.requirements import cited_name
from reqlens.requirements.model import Requirement

_REQSTOOL_IMPORT = "import io.github.reqstool.annotations.Requirements;"
# Java reads `\u` even in a comment, and an id comes from a file that anyone may have written.
_PLAIN_ID = re.compile(r"\w(?:[\w.~/:#+-]*\w)?")
_QUOTABLE_ID = re.compile(r'[^"\\\x00-\x1f]+')
_FITS = {
    "strictdoc": re.compile(r"[^\W\d][\w/.-]+"),
    "polarion": re.compile(r"\w+-\d+"),
    "sphinx-needs": _PLAIN_ID,
    "reqstool": _PLAIN_ID,
}


class TextEdit(Struct, frozen=True):
    at: Position
    new: str
    # The text there that it replaces.
    old: str = ""


def marker_edits(
    sources: Sources, requirement: Requirement, end: CodeEnd, text: str
) -> list[TextEdit]:
    """`text` is the file's. Empty without it, or if no marker can hold the id."""
    declaration = sources.codebase.find(end)
    if (
        not isinstance(declaration, Declaration)
        or not text
        or not _QUOTABLE_ID.fullmatch(requirement.id)
    ):
        return []
    is_test = sources.codebase.is_test(end.path)
    lines = text.split("\n")
    dialect = _dialect(sources, requirement, is_test)
    if dialect == "reqstool":
        return _annotation(sources, requirement.id, end, declaration, lines)
    marker = _marker(dialect, requirement, declaration, is_test)
    return [_above(declaration, lines, f"// {marker}")]


def _dialect(sources: Sources, requirement: Requirement, is_test: bool) -> str:
    files = (
        sources.codebase.files[path] for path in sources.codebase.marked_paths if is_java(path)
    )
    used = Counter(marker.dialect for file in files for marker in file.markers)
    if cited_name(requirement) != requirement.id and used["openfasttrace"] >= used["reqlens"]:
        return "openfasttrace"
    for dialect, _ in used.most_common():
        fits = dialect in _FITS and _FITS[dialect].fullmatch(requirement.id)
        # In reqstool a test names a verification case, which only a person can choose.
        if dialect == "reqlens" or (fits and not (dialect == "reqstool" and is_test)):
            return dialect
    return "reqlens"


def _marker(dialect: str, requirement: Requirement, declaration: Declaration, is_test: bool) -> str:
    name = requirement.id
    match dialect:
        case "openfasttrace":
            tests = [need for need in requirement.needs or () if "test" in need]
            test_role = tests[0] if tests else "utest"
            return f"[{test_role if is_test else 'impl'}->{cited_name(requirement)}]"
        case "strictdoc":
            return f"@relation({name}, scope={'function' if declaration.is_method else 'class'})"
        case "sphinx-needs":
            return f"@need-ids: {name}"
        case "polarion":
            return f"@wi {name}"
    return f"@req {name}" if _PLAIN_ID.fullmatch(name) else f'@req "{name}"'


def _above(declaration: Declaration, lines: list[str], line: str) -> TextEdit:
    """A line of its own before the declaration, even where other code stands before that."""
    before = "".join(lines[declaration.start.line - 1 : declaration.start.line])
    before = before[: declaration.start.column]
    indent = before[: len(before) - len(before.lstrip())]
    opening = f"\n{indent}" if before.strip() else ""
    return TextEdit(declaration.start, f"{opening}{line}\n{indent}")


def _annotation(
    sources: Sources, name: str, end: CodeEnd, declaration: Declaration, lines: list[str]
) -> list[TextEdit]:
    """An annotation cannot be repeated, so a second id joins the first."""
    own = [
        marker
        for marker in sources.codebase.files[end.path].markers
        if marker.dialect == "reqstool" and marker.marked == end.name
        if marker.at.line <= declaration.name_at.line
    ]
    if own:
        at = own[0].at
        line = lines[at.line - 1]
        start = Position.after(at.line, line[: at.column - 1])
        stop = Position.after(at.line, line[: at.column + len(own[0].requirement) + 1])
        head = "".join([*lines[declaration.start.line - 1 : at.line - 1], line[: start.column]])
        if head.rstrip().endswith("{"):
            return [TextEdit(start, f'"{name}", ')]
        return [TextEdit(start, "{"), TextEdit(stop, f', "{name}"}}')]
    edits = [_above(declaration, lines, f'@Requirements("{name}")')]
    if not any(
        re.match(r"import\s.*reqstool\.annotations\.(Requirements|\*)", each) for each in lines
    ):
        imports = [n for n, each in enumerate(lines) if each.startswith("import ")]
        packages = [n + 1 for n, each in enumerate(lines) if each.startswith("package ")]
        place = Position([*imports, *packages, 0][0] + 1, 0)
        edits.insert(0, TextEdit(place, _REQSTOOL_IMPORT + "\n"))
    return edits
