"""Which requirements a change touches, which code they affect, and which tests to run."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct

from reqlens.base.problems import InputError
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, MethodEnd, and_enclosing
from reqlens.code.loader import is_java
from reqlens.code.model import CodeFile
from reqlens.code.relations import relate
from reqlens.engine.sources import Sources
from reqlens.features.audit.at_commit import sources_at_commit
from reqlens.features.coverage import Coverage, LevelGap, level_gaps
from reqlens.history.changes import changed_methods
from reqlens.history.earlier import Earlier, fork_point
from reqlens.history.git import Repository
from reqlens.links.ends import sort_key
from reqlens.links.ledger import text_fingerprint
from reqlens.links.model import CodeLink
from reqlens.requirements.model import Requirement

_NO_FILE = CodeFile()
# By requirement: the code that a change touches, each with a few words on how.
_Notes = dict[str, dict[CodeEnd, str]]


class Touched(Struct, frozen=True):
    requirement: str
    title: str
    # `added`, `changed` or `removed`, if that happened to the requirement itself.
    change: str
    # The code that the change touches, each with a few words on how.
    changed: dict[CodeEnd, str]
    # If the requirement changed: the code that implements it or its children.
    affected: list[CodeEnd]
    tests: list[CodeEnd]
    # Its children that came or went and, if it changed, all below it: each with a note on how.
    children: dict[str, str]
    # The higher requirements that it serves, the nearest first.
    serves: list[str]
    gaps: list[LevelGap]


class Impact(Struct, frozen=True):
    touched: list[Touched]
    # Changed methods with logic that lead to no requirement.
    unlinked: list[CodeEnd]

    @property
    def test_classes(self) -> list[str]:
        """By their files' names, which Maven and Gradle both take as a filter."""
        paths = {test.path for each in self.touched for test in each.tests}
        return sorted({PurePosixPath(path).stem for path in paths if is_java(path)})


def impact_since(sources: Sources, revision: str, named: list[Path]) -> tuple[str, Impact]:
    """With the commit where HEAD forked from the revision. `named` are requirement paths."""
    start = re.sub(r"\.{2,3}(?:HEAD)?$", "", revision)
    if ".." in start:
        raise InputError("a range must end at HEAD; check out its end, and name its start")
    with Repository(sources.root) as repository:
        earlier = Earlier(repository, fork_point(repository, start))
        return earlier.commit, impact(sources_at_commit(earlier, sources, named), sources)


def impact(before: Sources, after: Sources) -> Impact:
    """Follows confirmed links only, from both states: a change may have removed one."""
    notes: _Notes = defaultdict(dict)
    unlinked = _note_edits(_edited_methods(before.codebase, after.codebase), after, notes)
    _note_links(before, after, notes)
    coverage = Coverage(after)
    names = dict.fromkeys([*after.requirements.by_id, *before.requirements.by_id])
    touched = (_touched(name, before, after, notes[name], coverage) for name in names)
    return Impact([each for each in touched if each], unlinked)


def _touched(
    name: str, before: Sources, after: Sources, notes: dict[CodeEnd, str], coverage: Coverage
) -> Touched | None:
    old, new = before.requirements.by_id.get(name), after.requirements.by_id.get(name)
    change = _change(old, new)
    children = _children(name, before, after, bool(change))
    gaps = level_gaps(new, after) if new else []
    has_new_gap = old and set(gaps).difference(level_gaps(old, before))
    if not (change or notes or children or has_new_gap):
        return None
    if new:
        serves = after.evidence.above(name)
        family = [name, *after.evidence.below(name)] if change else []
        code = [link for each in family for link in coverage.links(each, "implementation")]
        tests = [link for each in (name, *family, *serves) for link in coverage.links(each, "test")]
    else:
        serves = before.evidence.above(name)
        links = before.evidence.by_requirement.get(name, [])
        code = [each for each in links if after.codebase.has(each.end) and not each.verifies]
        tests = [each for each in links if after.codebase.has(each.end) and each.verifies]
    # A changed test touches its requirement, and is among the tests to run already.
    changed = {
        end: how
        for end, how in notes.items()
        if not after.codebase.is_test(end.path) or "removed" in how
    }
    title = (new or before.requirements.by_id[name]).title
    return Touched(name, title, change, changed, _ends(code), _ends(tests), children, serves, gaps)


def _change(old: Requirement | None, new: Requirement | None) -> str:
    if not old or not new:
        return "added" if new else "removed"
    is_same = text_fingerprint(old) == text_fingerprint(new) and old.revision == new.revision
    return "" if is_same else "changed"


def _children(name: str, before: Sources, after: Sources, has_changed: bool) -> dict[str, str]:
    old = dict.fromkeys(link.end.id for link in before.evidence.children.get(name, ()))
    new = dict.fromkeys(link.end.id for link in after.evidence.children.get(name, ()))
    notes = dict.fromkeys(after.evidence.below(name), "") if has_changed else {}
    notes |= {child: "link added" for child in new if child not in old}
    notes |= {child: "link removed" for child in old if child not in new}
    return notes


def _edited_methods(before: Codebase, after: Codebase) -> list[CodeEnd]:
    """New and changed ones. A method that only moved to another file is neither."""
    differing = {path for path in before.files if before.files[path] != after.files.get(path)}
    differing |= after.files.keys() - before.files.keys()
    departed = {
        (method.name, method.fingerprint)
        for path in differing & before.files.keys()
        for method in changed_methods(after.files.get(path, _NO_FILE), before.files[path])
    }
    return [
        MethodEnd(path, method.full_name)
        for path in sorted(differing & after.files.keys())
        for method in changed_methods(before.files.get(path, _NO_FILE), after.files[path])
        if (method.name, method.fingerprint) not in departed
    ]


def _note_edits(edited: list[CodeEnd], sources: Sources, notes: _Notes) -> list[CodeEnd]:
    """Note each edit under its requirements, and return those that have none."""
    if not edited:
        return []
    users_of = _users(sources.codebase)
    unlinked = []
    for end in edited:
        requirements = _requirements_of(end, sources)
        for name in requirements:
            notes[name][end] = "changed"
        if sources.codebase.is_test(end.path):
            continue
        # A helper serves the nearest linked code that uses it. Linked code may be a helper too.
        for user, name in _nearest_linked_users(end, users_of, sources):
            notes[name].setdefault(end, f"changed; used by {user.short_name.partition('(')[0]}")
            requirements.append(name)
        method = sources.codebase.files[end.path].named(end.name)
        is_exempt = any(each in sources.evidence.exempt for each in and_enclosing(end))
        if not requirements and not is_exempt and method and method.has_logic:
            unlinked.append(end)
    return unlinked


def _nearest_linked_users(
    end: CodeEnd, users_of: Callable[[CodeEnd], Iterable[CodeEnd]], sources: Sources
) -> Iterator[tuple[CodeEnd, str]]:
    """Each with one of its requirements."""
    waiting = [end]
    seen = {end}
    for used in waiting:
        for user in users_of(used):
            if user in seen:
                continue
            seen.add(user)
            if requirements := _requirements_of(user, sources):
                yield from ((user, name) for name in requirements)
            else:
                waiting.append(user)


def _users(codebase: Codebase) -> Callable[[CodeEnd], Iterable[CodeEnd]]:
    """The production code that calls a method, and the methods that it overrides."""
    relations = relate(codebase.files)
    catalogue, calls, overrides = relations.catalogue, relations.calls, relations.overrides

    def users_of(end: CodeEnd) -> list[CodeEnd]:
        if (used := catalogue.number_of(end)) is None:
            return []
        users = [
            *calls.sources[calls.targets == used],
            *overrides.targets[overrides.sources == used],
        ]
        return [catalogue.end_at(user) for user in users if not catalogue.facts["is_test"][user]]

    return users_of


def _requirements_of(end: CodeEnd, sources: Sources) -> list[str]:
    by_end = sources.evidence.by_end
    return [link.requirement for each in and_enclosing(end) for link in by_end.get(each, ())]


def _note_links(before: Sources, after: Sources, notes: _Notes) -> None:
    """What no edited method shows: fields, files, deleted code, and links that came or went."""
    for name in before.evidence.by_requirement.keys() | after.evidence.by_requirement.keys():
        old, new = _fingerprints(name, before), _fingerprints(name, after)
        gone = {end: code for end, code in old.items() if end not in new}
        fresh = {end: code for end, code in new.items() if end not in old}
        noted = notes[name]
        covered = {around for end in noted for around in and_enclosing(end)}
        for end in (each for each in new if each not in covered):
            if end in fresh:
                noted[end] = "moved or renamed" if new[end] in gone.values() else "link added"
            elif old[end] != new[end]:
                noted[end] = "changed"
        for end, code in gone.items():
            if code not in fresh.values() and name in after.requirements.by_id:
                noted[end] = "link removed" if _exists(end, after) else "removed"


def _exists(end: CodeEnd, sources: Sources) -> bool:
    # A file that is not Java leaves the codebase with its last tag.
    if not is_java(end.path):
        return (sources.root / end.path).is_file()
    return sources.codebase.has(end)


def _fingerprints(name: str, sources: Sources) -> dict[CodeEnd, str | None]:
    links = sources.evidence.by_requirement.get(name, ())
    return {link.end: sources.codebase.fingerprint_of(link.end) for link in links}


def _ends(links: Iterable[CodeLink]) -> list[CodeEnd]:
    return sorted({link.end for link in links}, key=sort_key)
