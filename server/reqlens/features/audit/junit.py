"""Reads JUnit XML."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element

from reqlens.base.problems import Finding, InputError
from reqlens.base.text import shorten
from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.xml_tree import parse_xml

# `unclear`: a result may be this test's or another's.
Outcome = Literal["failed", "unclear", "not-run", "passed"]

# Before the class there can be a loader and a module, as in `app//`.
_FRAME = re.compile(r"^\s*at (?:\S*/)?([\w$.]+)\.(?:lambda\$)?(\w+)(?:\$\d+)*\(", re.MULTILINE)


class Case(NamedTuple):
    # Either can be a display name.
    class_name: str
    name: str
    outcome: Outcome
    message: str
    # The methods in its stack trace, as `pkg.Type#name`.
    frames: frozenset[str]


class Suite(NamedTuple):
    file: Path
    # When the file was last written. Not every tool puts a time into it.
    written: float
    name: str
    cases: list[Case]


def result_files(paths: Sequence[Path]) -> Iterator[Path]:
    """Files, and the `TEST-*.xml` files that Maven and Gradle leave in folders."""
    for path in paths:
        if not path.is_dir():
            yield path
        elif files := sorted(filter(Path.is_file, path.rglob("TEST-*.xml"))):
            yield from files
        else:
            raise InputError(f"{path} holds no TEST-*.xml file")


def read_suites(paths: Sequence[Path]) -> Iterator[Suite]:
    for file in result_files(paths):
        try:
            root = parse_xml(file.read_bytes())
        except UnreadableError as error:
            problem = Finding(str(file), error.line, "unreadable-file", str(error))
            raise InputError(str(problem)) from error
        if root.tag not in ("testsuite", "testsuites"):
            raise InputError(f"{file} is no JUnit XML: it begins with <{root.tag}>")
        for suite in root.iter():
            name = suite.get("name", "").strip()
            cases = [_case(each, name) for each in suite.findall("testcase")]
            # Ant puts an error outside any test into the suite itself.
            if suite.tag == "testsuite" and _failures(suite):
                cases.append(_case(suite, name))
            if cases:
                yield Suite(file, file.stat().st_mtime, name, cases)


def _case(case: Element, suite_name: str) -> Case:
    failures, skips = _failures(case), case.findall("skipped")
    trace = "\n".join(text for each in failures or skips for text in each.itertext())
    message = failures[0].get("message") or trace if failures else ""
    class_name = (case.get("classname") or suite_name).strip()
    name = " ".join(case.get("name", "").split())
    return Case(
        class_name,
        # For JUnit 4, an error outside the tests bears the name of their class.
        "" if name == class_name else name,
        "failed" if failures else "not-run" if skips else "passed",
        shorten(message.strip().partition("\n")[0], 200),
        frozenset(f"{owner.replace('$', '.')}#{name}" for owner, name in _FRAME.findall(trace)),
    )


def _failures(case: Element) -> list[Element]:
    return [each for each in case if each.tag in ("failure", "error")]
