"""OpenFastTrace's specification items, in Markdown or reStructuredText."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from msgspec.structs import replace

from reqlens.requirements.documents.markdown import inline_to_text, markdown_to_text
from reqlens.requirements.file import RequirementFile, unread_statement
from reqlens.requirements.limits import UNCLOSED_BLOCK
from reqlens.requirements.model import Requirement
from reqlens.requirements.sentences import is_binding

_ID = re.compile(r"(?<![A-Za-z])([A-Za-z]+)~([^\W\d_][\w-]*(?:\.[\w-]+)*)~(\d{1,9})")
# A sentence that goes on after an id only mentions it.
_DEFINITION = re.compile(rf" {{0,3}}`{{0,2}}{_ID.pattern}(?!\w)`{{0,2}}+\s*+(?![a-z,.;)]).*")
_FIRST_UNDER_A_HEADING = re.compile(rf" {{0,3}}`{{0,2}}{_ID.pattern}(?!\w).*")
_FORWARD = re.compile(
    rf"(?:\s*\|(?:[^|]*\|)*?)?[\s*+`-]*+([A-Za-z]+)\s*-->([A-Za-z,\s]+):\s*{_ID.pattern}"
)
_HEADING = re.compile(r" {0,3}#{1,6}\s+(.*)")
_UNDERLINE = re.compile(r"([=~^\"#*+-])\1{2,}\s*")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_KEYWORD = re.compile(r"(Status|Covers|Depends|Needs|Tags|Description|Rationale|Comment):\s*(.*)")
_BULLET = re.compile(r"\s*[-*+]\s+(.*)")
_LISTS = ("Covers", "Depends", "Needs", "Tags")


def read(file: RequirementFile) -> list[Requirement]:
    if not _ID.search(file.text):
        return []
    items: list[_Item] = []
    item: _Item | None = None
    heading = ""
    title_line = 0
    # Outside the items: what has lost its id, or never had one.
    strays: list[tuple[int, str]] = []
    for number, kind, line in _lines(file):
        if kind == "heading":
            item = None
            heading = line
            title_line = number
        elif (
            kind == "text"
            and (match := (_FIRST_UNDER_A_HEADING if title_line else _DEFINITION).fullmatch(line))
            and not _continues_list(item, line)
        ):
            title = inline_to_text(heading) if title_line else ""
            item = _Item(match, title, title_line or number, number)
            items.append(item)
            title_line = 0
        elif kind == "text" and (match := _FORWARD.match(line)) and not (item and item.is_in_prose):
            change = partial(_forward, forward=match, report=partial(file.report, number))
            file.amend(number, f"{match[3]}~{match[4]}", change)
            item = None
        elif item:
            item.add(number, line, is_code=kind == "code")
        elif line.strip():
            title_line = 0
            if kind == "text" and (line.startswith("Covers:") or is_binding(line)):
                strays.append((number, line if is_binding(line) else heading))
    for number, text in strays if items else ():
        file.report_all([unread_statement(file.path, number, text)])
    return [item.finish(file) for item in items]


def _continues_list(item: "_Item | None", line: str) -> bool:
    return item is not None and item.keyword in ("Covers", "Depends") and line.startswith("  ")


@dataclass
class _Item:
    id: re.Match[str]
    title: str
    line: int
    last_line: int
    keyword: str = "Description"
    # Whether that keyword had a value on its own line.
    is_inline: bool = False
    prose: list[str] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)

    @property
    def is_in_prose(self) -> bool:
        return self.keyword not in _LISTS and any(self.prose)

    @property
    def _takes_bullets(self) -> bool:
        """`Needs: impl` is complete, so a list after it is prose."""
        is_complete = self.keyword == "Needs" and self.is_inline
        return self.keyword in _LISTS and not is_complete

    def add(self, number: int, line: str, is_code: bool) -> None:
        if line.strip():
            self.last_line = number
        if not is_code and (match := _KEYWORD.match(line)):
            self.keyword = match[1]
            self.is_inline = bool(match[2].strip())
            # The keyword that came last stays last.
            self.values[self.keyword] = [*self.values.pop(self.keyword, ()), match[2]]
            if self.keyword not in (*_LISTS, "Status"):
                self.prose += ["", match[2] if self.keyword == "Description" else line]
        elif self._takes_bullets and (match := _BULLET.match(line)):
            self.values[self.keyword].append(match[1])
        elif not is_code and (match := _BULLET.match(line)) and self._starts_list(match[1]):
            self.keyword = next(reversed(self.values))
            self.values[self.keyword].append(match[1])
        elif not _continues_list(self, line):
            if line.strip():
                self.keyword = "Description"
            self.prose.append(line)

    def _starts_list(self, entry: str) -> bool:
        """Prose can stand between a keyword and its first bullet, or among a list of ids."""
        keyword = next(reversed(self.values), "")
        if keyword in ("Covers", "Depends"):
            return bool(_ID.match(entry.lstrip("[`")))
        is_empty = keyword in _LISTS and not any(self.values[keyword])
        return is_empty and entry.strip("` ").isalpha()

    def finish(self, file: RequirementFile) -> Requirement:
        kind, name, revision = self.id.groups()
        needs = tuple(re.findall(r"[A-Za-z]+", " ".join(self.values.get("Needs", []))))
        parents = {}
        for entry in ",".join(self.values.get("Covers", [])).split(","):
            if parent := _ID.search(entry):
                parents[f"{parent[1]}~{parent[2]}"] = int(parent[3])
        return Requirement(
            id=f"{kind}~{name}",
            title=self.title,
            text=markdown_to_text("\n".join(self.prose)),
            path=file.path,
            line=self.line,
            last_line=self.last_line,
            parents=tuple(parents),
            parent_revisions=tuple(parents.items()),
            revision=int(revision),
            status=self.values.get("Status", [""])[0].strip(),
            kind=kind,
            needs=needs,
            expects_code=bool(needs),
        )


def _lines(file: RequirementFile) -> Iterator[tuple[int, Literal["heading", "text", "code"], str]]:
    """The lines that count, each with its number and its kind."""
    lines = file.text.split("\n")
    fence = ""
    fence_line = 0
    is_off = False
    underline = -1
    for index, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if index == underline:
            continue
        if fence:
            if line.strip().startswith(fence) and not line.strip(" \t`~"):
                fence = ""
            yield index + 1, "code", line
        elif is_off or re.match(r"\s*(?:<!--|\.\.|\[//\]:\s*#\s*\()\s*oft:off", line):
            is_off = "oft:on" not in line
        elif match := _FENCE.match(line):
            fence = match[1]
            fence_line = index + 1
            yield index + 1, "code", line
        elif match := _HEADING.match(line):
            yield index + 1, "heading", match[1].rstrip("# \t")
        elif _UNDERLINE.fullmatch(following) and _may_be_title(line, following):
            underline = index + 1
            yield index + 1, "heading", line.strip()
        else:
            yield index + 1, "text", line
    if fence and any(map(_DEFINITION.fullmatch, lines[fence_line:])):
        file.report(fence_line, "malformed-row", UNCLOSED_BLOCK)


def _may_be_title(line: str, underline: str) -> bool:
    # A rule or a fence can follow any text; reStructuredText underlines a title in full.
    fits = underline[0] in "=-" or len(underline) >= len(line.strip()) > 3
    return (
        fits
        and bool(line.strip())
        and not any(p.match(line) for p in (_KEYWORD, _BULLET, _DEFINITION))
    )


def _forward(
    requirement: Requirement, forward: re.Match[str], report: Callable[[str, str], None]
) -> Requirement:
    """Let an item stand in for the one on the skipped level, which nobody wrote."""
    skipped = forward[1]
    to = re.findall(r"[A-Za-z]+", forward[2])
    if requirement.is_other_than(int(forward[5])):
        report("outdated-forward", f"{requirement.id} has the revision {requirement.revision} now")
    needs = [need for need in requirement.needs or () if need != skipped]
    alias = f"{skipped}~{requirement.id.partition('~')[2]}"
    by_name = requirement.needs_by_name or [(need, requirement.id) for need in needs]
    return replace(
        requirement,
        needs=tuple(dict.fromkeys(needs + to)),
        needs_by_name=(
            *(each for each in by_name if each[0] != skipped),
            *((need, alias) for need in to),
        ),
        expects_code=True,
        aliases=(*requirement.aliases, alias),
    )
