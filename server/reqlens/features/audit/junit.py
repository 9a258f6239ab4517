"""Reads JUnit XML, and says how each linked test fared."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from reqlens.base.problems import Finding, InputError
from reqlens.code.codebase import Codebase
from reqlens.code.ends import MethodEnd, TypeEnd, enclosing_names
from reqlens.code.model import Declaration
from reqlens.links.ends import End
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.xml_tree import parse_xml

CaseOutcome = Literal["failed", "not-run", "passed"]

_WORST_FIRST: tuple[CaseOutcome, ...] = ("failed", "not-run", "passed")
_METHOD = re.compile(r"([\w$]*)\s*(?:[(\[{].*)?", re.DOTALL)


class Case(NamedTuple):
    # With `.` before a nested type, where Java's own name has `$`.
    type_name: str
    # "" if the report has only a display name.
    method: str
    outcome: CaseOutcome


class Results:
    def __init__(self, cases: Iterable[Case], codebase: Codebase) -> None:
        self._by_type: dict[str, list[CaseOutcome]] = defaultdict(list)
        self._by_method: dict[tuple[str, str], list[CaseOutcome]] = defaultdict(list)
        declarations = [each for _, each in codebase]
        types = {each.full_name: each for each in declarations if not each.is_method}
        by_name: dict[str, list[Declaration]] = defaultdict(list)
        for declaration in types.values():
            by_name[declaration.name].append(declaration)
        methods = {(each.owner, each.name) for each in declarations if each.is_method}
        # The cases that belong to no method in the code.
        self.unmatched = 0
        for case in cases:
            lineage = _lineage(types.get(case.type_name), by_name)
            owner = next((each for each in lineage if (each, case.method) in methods), "")
            self._by_method[owner, case.method].append(case.outcome)
            self.unmatched += not owner
            for name in {*lineage, *enclosing_names(case.type_name)}:
                self._by_type[name].append(case.outcome)

    def outcome(self, test: End) -> CaseOutcome | None:
        """None for what JUnit cannot run, such as a script. Overloads share their results."""
        if not isinstance(test, MethodEnd | TypeEnd):
            return None
        owner, _, member = test.name.partition("#")
        if member:
            return worst(self._by_method.get((owner, member.partition("(")[0]), ()))
        return worst(self._by_type.get(owner, ()))


def worst(outcomes: Iterable[CaseOutcome]) -> CaseOutcome:
    return min(outcomes, key=_WORST_FIRST.index, default="not-run")


def result_files(paths: Sequence[Path]) -> Iterator[Path]:
    """Files, and the `TEST-*.xml` files that Maven and Gradle leave in folders."""
    for path in paths:
        if not path.is_dir():
            yield path
        elif files := sorted(filter(Path.is_file, path.rglob("TEST-*.xml"))):
            yield from files
        else:
            raise InputError(f"{path} holds no TEST-*.xml file")


def read_cases(paths: Sequence[Path]) -> Iterator[Case]:
    for file in result_files(paths):
        try:
            root = parse_xml(file.read_bytes())
        except UnreadableError as error:
            problem = Finding(str(file), error.line, "unreadable-file", str(error))
            raise InputError(str(problem)) from error
        if root.tag not in ("testsuite", "testsuites"):
            raise InputError(f"{file} is no JUnit XML: it begins with <{root.tag}>")
        yield from _cases_in(root)


def _cases_in(root: Element) -> Iterator[Case]:
    for suite in root.iter():
        for case in suite.findall("testcase"):
            marks = {child.tag for child in case}
            outcome: CaseOutcome = "not-run" if "skipped" in marks else "passed"
            type_name = (case.get("classname") or suite.get("name", "")).strip()
            method = _METHOD.fullmatch(case.get("name", "").strip())
            yield Case(
                type_name.replace("$", "."),
                method[1] if method else "",
                "failed" if marks & {"failure", "error"} else outcome,
            )


def _lineage(start: Declaration | None, by_name: dict[str, list[Declaration]]) -> list[str]:
    """A type and its supertypes: an inherited test is reported under the type that ran it."""
    found = [start] if start else []
    for each in found:
        for name in each.supertypes:
            named = by_name.get(name, [])
            sibling = each.full_name.removesuffix(each.name) + name
            meant = [one for one in named if one.full_name == sibling] or named
            if len(meant) == 1 and meant[0] not in found:
                found.append(meant[0])
    return [each.full_name for each in found]
