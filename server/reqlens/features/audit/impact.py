"""Which requirements a change touches, which code they affect, and which tests to run."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from msgspec import Struct
from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.code.codebase import Codebase
from reqlens.code.configuration import is_configuration
from reqlens.code.ends import CodeEnd, MethodEnd, and_enclosing, without_parameters
from reqlens.code.loader import is_java
from reqlens.code.model import CodeFile
from reqlens.engine.sources import Sources
from reqlens.features.audit.at_commit import sources_at_commit
from reqlens.features.audit.rules import some_of
from reqlens.features.audit.vouching import Vouched, vouched_since
from reqlens.features.coverage import Coverage, LevelGap, level_gaps
from reqlens.history.changes import changed_methods
from reqlens.history.earlier import Earlier, fork_point
from reqlens.history.git import Repository
from reqlens.links.changes import Comparer, end_in
from reqlens.links.ends import sort_key
from reqlens.links.ledger import is_ledger_path, text_fingerprint
from reqlens.links.model import CodeLink
from reqlens.links.reach import Reach, Tracer, properties_of
from reqlens.links.store import FOLDER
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
    # Methods with logic in no link's reach: each with "", "emptied" or "removed".
    unlinked: dict[CodeEnd, str]
    vouched: Sequence[Vouched] = ()
    # What could not be compared.
    cautions: Sequence[str] = ()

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
        cautions = [*_cautions(earlier, sources)]
        before = sources_at_commit(earlier, sources, named)
        vouched = vouched_since(earlier, before, sources)
        return earlier.commit, replace(impact(before, sources), vouched=vouched, cautions=cautions)


def _cautions(earlier: Earlier, sources: Sources) -> Iterator[str]:
    if any(map(is_ledger_path, earlier.left_out)):
        raise InputError(f"the ledger is not checked out; run `git sparse-checkout add {FOLDER}`")
    if unseen := [path for path, has_changed in earlier.left_out.items() if has_changed]:
        yield f"Changes outside the sparse checkout are not shown: {some_of(unseen)}"
    if earlier.unfetched:
        yield f"Submodules that lack their earlier commit seem new: {some_of(earlier.unfetched)}"
    if misread := earlier.misread([*sources.requirements.files, *sources.codebase.files]):
        yield f"Git stores these through a filter, so more may seem changed: {some_of(misread)}"


def impact(before: Sources, after: Sources) -> Impact:
    """Follows confirmed links only, from both states: a change may have removed one."""
    notes: _Notes = defaultdict(dict)
    old, new = before.codebase, after.codebase
    differing = {path for path in {*old.java_paths, *new.java_paths} if _differs(path, old, new)}
    edited = _edited_methods(old, new, differing)
    for end in edited:
        for name in _requirements_of(end, after):
            notes[name][end] = "changed"
    _note_links(before, after, notes)
    configuration = {*old.configuration_paths, *new.configuration_paths}
    reaches = reaches_into(after, differing | {e for e in configuration if _differs(e, old, new)})
    _note_reaches(reaches, before, after, notes)
    unlinked = dict.fromkeys(_unaccounted(edited, after, reaches), "")
    if lost := _lost_logic(old, new, differing):
        unlinked |= {
            end: lost[end] for end in _unaccounted(lost, before, reaches_into(before, differing))
        }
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


def _differs(path: str, before: Codebase, after: Codebase) -> bool:
    if path not in before.files or path not in after.files:
        return True
    # An import is in no declaration, so equal parses prove nothing.
    return before.files[path] is not after.files[path]


def _edited_methods(before: Codebase, after: Codebase, differing: set[str]) -> list[CodeEnd]:
    """New and changed ones. A method that only moved to another file is neither."""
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


def _lost_logic(before: Codebase, after: Codebase, differing: set[str]) -> dict[CodeEnd, str]:
    """The methods that were emptied or removed, and not just renamed or given other parameters."""
    files = {path: after.files.get(path, _NO_FILE) for path in differing}
    kept = {each.fingerprint for file in files.values() for each in file.declarations}
    lost: dict[CodeEnd, str] = {}
    for path in sorted(differing & before.files.keys()):
        for method in before.files[path].declarations:
            if method.has_logic and method.fingerprint not in kept:
                namesakes = [each for each in files[path].declarations if each.name == method.name]
                if not any(each.has_logic for each in namesakes):
                    lost[MethodEnd(path, method.full_name)] = "emptied" if namesakes else "removed"
    return lost


def reaches_into(sources: Sources, differing: set[str]) -> dict[CodeEnd, Reach]:
    """Of the linked code that may reach into these files."""
    tracer = Tracer(sources.codebase)
    reaches: dict[CodeEnd, Reach] = {}
    for link in sources.evidence.links if differing else ():
        recorded = link.decision.reach if link.decision and link.state == "confirmed" else ()
        paths = {link.end.path, *(each.path for each in recorded)}
        if properties_of(recorded):
            paths.update(filter(is_configuration, differing))
        may_reach = not recorded or not differing.isdisjoint(paths)
        if may_reach and link.state != "broken" and link.end not in reaches:
            reaches[link.end] = tracer.reach_of(link.end)
    return reaches


def reached_in(reach: Reach, codebase: Codebase) -> Iterator[CodeEnd]:
    return (end_in(file.path, each.name, codebase) for file in reach for each in file.members)


def _note_reaches(
    reaches: dict[CodeEnd, Reach], before: Sources, after: Sources, notes: _Notes
) -> None:
    comparer = Comparer(before.codebase)
    for end, reach in reaches.items():
        if not reach or not before.codebase.has(end):
            continue
        user = without_parameters(end)
        for change in comparer.changes(reach, end):
            if not change.is_own and change.how != "new" and change.path in after.codebase.files:
                how = "changed" if change.how in ("changed", "gone") else change.what
                for link in after.evidence.by_end[end]:
                    noted = notes[link.requirement]
                    noted.setdefault(change.end_in(after.codebase), f"{how}; used by {user}")


def _unaccounted(
    methods: Iterable[CodeEnd], sources: Sources, reaches: dict[CodeEnd, Reach]
) -> Iterator[CodeEnd]:
    """Those with logic that are no tests, and that no link or exemption covers."""
    codebase = sources.codebase
    reached = {end for reach in reaches.values() for end in reached_in(reach, codebase)}
    for end in methods:
        method = codebase.files[end.path].named(end.name)
        is_exempt = any(each in sources.evidence.exempt for each in and_enclosing(end))
        is_covered = is_exempt or end in reached or _requirements_of(end, sources)
        if method and method.has_logic and not is_covered and not codebase.is_test(end.path):
            yield end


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
