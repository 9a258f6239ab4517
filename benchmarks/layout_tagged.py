"""Projects whose developers tag their code for OpenFastTrace. The hidden tags are the gold.

One tag satisfies that tool, so developers mark an entry point or two and not every method.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from layout_clones import Clones, GoldLink, GoldSet, Pin

from reqlens.code.java.parser import parse_java
from reqlens.code.java.test_code import is_test_code
from reqlens.code.model import CodeFile
from reqlens_encoder.project import RequirementRow


class Project(NamedTuple):
    pin: Pin
    specification: tuple[str, ...] = ("doc/design.md", "doc/system_requirements.md")


PROJECTS = {
    project.pin.repository.partition("/")[2]: project
    for project in (
        Project(
            Pin("itsallcode/openfasttrace", "ab4cd2937044dc9503172547239c52ce7dfca2e4"),
            ("doc/spec/*.md",),
        ),
        Project(
            Pin("itsallcode/openfasttrace-intellij-plugin", "76acbeec943c712337fb5e76468ee5f8"),
            ("doc/design/*.md", "doc/system_requirements.md"),
        ),
        Project(
            Pin("exasol/project-keeper", "80093fd9ad7735cac0c43d1fc92b8b60262cfbd7"),
            ("doc/requirements/*.md",),
        ),
        Project(Pin("exasol/release-droid", "4e63debefaa6a51091430a085331d60bcb8c24e9")),
        Project(Pin("exasol/exasol-testcontainers", "aefbc09f1bda38d710d0448673ac7000269fd53f")),
        Project(Pin("exasol/sql-statement-builder", "f41d3ced77a536f4355496dc604c452b379bf248")),
        Project(Pin("exasol/test-db-builder-java", "390faa35e5cf93df7589eb7c66da6a30c4ba18db")),
        Project(Pin("exasol/bucketfs-java", "09f398d3a99263ee75bd38932f86e41431314125")),
    )
}  # fmt: skip

_ITEM_ID = re.compile(r"`?([a-zA-Z]+~\w[\w.-]*)~\d+`?")
_ANCHOR = re.compile(r"<!--.*?-->|</?a\b[^>]*>", re.DOTALL)
_TAG = re.compile(r"\[ *([a-z]+)(?:~[\w.-]*~\d+)? *->? *([a-z]+~[^\]\n]*)\]+:?")
_SECTION = re.compile(r"\s*(?:(Covers|Needs|Depends|Tags|Status)|Description|Rationale|Comment):")


def read(project: Project, clones: Clones) -> GoldSet:
    items: dict[str, tuple[str, str]] = {}
    for document in clones.texts(project.pin, *project.specification).values():
        for key, title, text in items_in(document):
            items.setdefault(key, (plain_text(title), plain_text(text)))
    # The developers' own ids describe the items, so numbers stand in for them.
    ids = {key: f"ITEM-{number}" for number, key in enumerate(items, 1)}
    code, links = {}, set()
    for path, text in clones.texts(project.pin, "*.java").items():
        file = parse_java(text)
        # Lines stay where they are, so that the gold's numbers hold in the cleaned file.
        code[path] = _ITEM_ID.sub("", _TAG.sub("", text)).encode()
        if not is_test_code(path, file):
            tags = ((key, line) for key, line in _tags(text) if key in ids)
            links |= {GoldLink(ids[key], path, _method_line(file, line)) for key, line in tags}
    linked = {link.requirement for link in links}
    rows = [RequirementRow(ids[key], *item) for key, item in items.items() if ids[key] in linked]
    return GoldSet(rows, code, links)


def items_in(document: str) -> Iterator[tuple[str, str, str]]:
    """Key, title and text. The text follows the id, or else stands between heading and id."""
    heading, is_fenced, is_prose = "", False, True
    lines: list[str] = []
    found: list[tuple[str, str, list[str], list[str]]] = []
    for line in document.split("\n"):
        is_fenced ^= line.lstrip().startswith("```")
        if not is_fenced and re.match(r"#+\s", line):
            heading, lines, is_prose = line.lstrip("#"), [], True
        elif not is_fenced and (item := _ITEM_ID.fullmatch(_ANCHOR.sub("", line).rstrip())):
            above = [] if found and found[-1][3] is lines else lines
            lines, is_prose = [], True
            found.append((item[1], heading, above, lines))
        else:
            if not is_fenced and (section := _SECTION.match(line)):
                is_prose, line = not section[1], line[section.end() :]
            lines += [line] if is_prose else []
    for key, title, above, below in found:
        yield key, title, "\n".join(below).strip() or "\n".join(above)


def plain_text(text: str) -> str:
    """Ids and the addresses of links would give answers away."""
    text = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", _ANCHOR.sub("", text))
    return _ITEM_ID.sub("", text).strip()


def _tags(text: str) -> Iterator[tuple[str, int]]:
    for number, line in enumerate(text.split("\n"), 1):
        for kind, named in _TAG.findall(line):
            if kind == "impl":
                yield from ((key, number) for key in re.findall(r"[a-z]+~\w[\w.-]*", named))


def _method_line(file: CodeFile, line: int) -> int:
    """That of the outermost method which the line is in or above, or 0."""
    methods = (each for each in file.declarations if each.is_method)
    return next((m.name_at.line for m in methods if m.first_line <= line <= m.last_line), 0)
