"""Writes a marker for a link, in the dialect that the project already uses."""

import re
from collections import Counter
from dataclasses import dataclass

from reqlens.base.text import Position
from reqlens.code.ends import CodeEnd
from reqlens.code.model import Declaration
from reqlens.engine.sources import Sources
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


@dataclass(frozen=True)
class Insertion:
    at: Position
    text: str


def marker_insertions(
    sources: Sources, requirement: Requirement, end: CodeEnd, text: str
) -> list[Insertion]:
    """`text` is the file's. Empty without it, or if no marker can hold the id."""
    declaration = sources.codebase.find(end)
    if (
        not isinstance(declaration, Declaration)
        or not text
        or not _QUOTABLE_ID.fullmatch(requirement.id)
    ):
        return []
    is_test, lines = sources.codebase.is_test(end.path), text.split("\n")
    dialect = _dialect(sources, requirement, is_test)
    if dialect == "reqstool":
        return _annotation(sources, requirement.id, end, declaration, lines)
    marker = _marker(dialect, requirement, declaration, is_test)
    return [_above(declaration, lines, f"// {marker}")]


def cited_name(requirement: Requirement) -> str:
    """How a marker names it: OpenFastTrace's ids carry their revision."""
    is_revised = requirement.revision is not None and "~" in requirement.id
    return f"{requirement.id}~{requirement.revision}" if is_revised else requirement.id


def _dialect(sources: Sources, requirement: Requirement, is_test: bool) -> str:
    used = Counter(m.dialect for file in sources.codebase.files.values() for m in file.markers)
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
            return f"[{[*tests, 'utest'][0] if is_test else 'impl'}->{cited_name(requirement)}]"
        case "strictdoc":
            return f"@relation({name}, scope={'function' if declaration.is_method else 'class'})"
        case "sphinx-needs":
            return f"@need-ids: {name}"
        case "polarion":
            return f"@wi {name}"
    return f"@req {name}" if _PLAIN_ID.fullmatch(name) else f'@req "{name}"'


def _above(declaration: Declaration, lines: list[str], line: str) -> Insertion:
    """A line of its own before the declaration, even where other code stands before that."""
    before = "".join(lines[declaration.start.line - 1 : declaration.start.line])
    before = before[: declaration.start.column]
    indent = before[: len(before) - len(before.lstrip())]
    return Insertion(declaration.start, f"\n{indent}" * bool(before.strip()) + f"{line}\n{indent}")


def _annotation(
    sources: Sources, name: str, end: CodeEnd, declaration: Declaration, lines: list[str]
) -> list[Insertion]:
    """An annotation cannot be repeated, so a second id joins the first."""
    own = [
        marker
        for marker in sources.codebase.files[end.path].markers
        if marker.dialect == "reqstool" and marker.marked == end.name
        if marker.at.line <= declaration.name_at.line
    ]
    if own:
        at, line = own[0].at, lines[own[0].at.line - 1]
        start = Position.after(at.line, line[: at.column - 1])
        stop = Position.after(at.line, line[: at.column + len(own[0].requirement) + 1])
        head = "".join([*lines[declaration.start.line - 1 : at.line - 1], line[: start.column]])
        if head.rstrip().endswith("{"):
            return [Insertion(start, f'"{name}", ')]
        return [Insertion(start, "{"), Insertion(stop, f', "{name}"}}')]
    insertions = [_above(declaration, lines, f'@Requirements("{name}")')]
    if not any(
        re.match(r"import\s.*reqstool\.annotations\.(Requirements|\*)", each) for each in lines
    ):
        imports = [n for n, each in enumerate(lines) if each.startswith("import ")]
        packages = [n + 1 for n, each in enumerate(lines) if each.startswith("package ")]
        place = Position([*imports, *packages, 0][0] + 1, 0)
        insertions.insert(0, Insertion(place, _REQSTOOL_IMPORT + "\n"))
    return insertions
