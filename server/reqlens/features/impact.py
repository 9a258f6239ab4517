"""Which requirements a change touches, which code they affect, and which tests to run."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, and_enclosing, code_end
from reqlens.code.model import CodeFile, Declaration
from reqlens.code.relations import relate
from reqlens.engine.sources import Sources
from reqlens.features.coverage import Coverage, LevelGap, level_gaps
from reqlens.history.changes import changed_methods
from reqlens.links.ends import End, sort_key
from reqlens.links.ledger import text_fingerprint
from reqlens.links.model import ConfirmedLink

_NO_FILE = CodeFile()


@dataclass
class Touched:
    requirement: str
    title: str
    # `added`, `changed` or `removed`, if that happened to the requirement itself.
    change: str = ""
    # The code that the change touches, each with a few words on how.
    changed: dict[CodeEnd, str] = field(default_factory=dict)
    # If the requirement changed: the code that implements it or its children.
    affected: list[CodeEnd] = field(default_factory=list)
    tests: list[CodeEnd] = field(default_factory=list)
    # Its children that came or went and, if it changed, all below it: each with a note on how.
    children: dict[str, str] = field(default_factory=dict)
    # The higher requirements that it serves, the nearest first.
    serves: list[str] = field(default_factory=list)
    gaps: list[LevelGap] = field(default_factory=list)


@dataclass(frozen=True)
class Impact:
    touched: list[Touched]
    # Changed methods with logic that lead to no requirement.
    unlinked: list[CodeEnd]

    @property
    def tests(self) -> list[CodeEnd]:
        return sorted({test for each in self.touched for test in each.tests}, key=sort_key)


def impact(before: Sources, after: Sources) -> Impact:
    """Follows confirmed links only, from both states: a change may have removed one."""
    changed: dict[str, dict[CodeEnd, str]] = defaultdict(dict)
    edited = _edited_methods(before.codebase, after.codebase)
    unlinked = _trace_edits(edited, after, changed)
    _compare_links(before, after, changed)
    old, new, coverage = before.requirements.by_id, after.requirements.by_id, Coverage(after)
    touched = []
    for name, requirement in (new | {k: v for k, v in old.items() if k not in new}).items():
        entry = Touched(
            name, requirement.title, _change(name, before, after), changed.get(name, {})
        )
        entry.children = _children(name, before, after, bool(entry.change))
        entry.gaps = level_gaps(requirement, after) if name in new else []
        has_new_gap = name in old and set(entry.gaps).difference(level_gaps(old[name], before))
        if not (entry.change or entry.changed or entry.children or has_new_gap):
            continue
        entry.serves = (after if name in new else before).evidence.above(name)
        if name in new:
            family = [name, *after.evidence.below(name)] if entry.change else [name]
            code = (coverage.links(each, "implementation") for each in family if entry.change)
            tests = (
                coverage.links(each, "test") for each in (*family, *after.evidence.above(name))
            )
        else:
            links = before.evidence.by_requirement.get(name, [])
            links = [each for each in links if after.codebase.find(each.end)]
            code = ([each] for each in links if not each.verifies)
            tests = ([each] for each in links if each.verifies)
        entry.affected, entry.tests = _ends(code), _ends(tests)
        # A changed test touches its requirement, and is among the tests to run already.
        entry.changed = {
            end: how
            for end, how in entry.changed.items()
            if not after.codebase.is_test(end.path) or "removed" in how
        }
        touched.append(entry)
    return Impact(touched, unlinked)


def _change(name: str, before: Sources, after: Sources) -> str:
    old, new = before.requirements.by_id.get(name), after.requirements.by_id.get(name)
    if not old or not new:
        return "added" if new else "removed"
    is_same = (text_fingerprint(old), old.revision) == (text_fingerprint(new), new.revision)
    return "" if is_same else "changed"


def _children(name: str, before: Sources, after: Sources, has_changed: bool) -> dict[str, str]:
    old, new = (
        [link.end.id for link in each.evidence.children.get(name, ())] for each in (before, after)
    )
    notes = dict.fromkeys(after.evidence.below(name) if has_changed else (), "")
    if old != new:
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
        code_end(path, method.full_name)
        for path in sorted(differing & after.files.keys())
        for method in changed_methods(before.files.get(path, _NO_FILE), after.files[path])
        if (method.name, method.fingerprint) not in departed
    ]


def _trace_edits(
    edited: list[CodeEnd], sources: Sources, changed: dict[str, dict[CodeEnd, str]]
) -> list[CodeEnd]:
    """Note each edit under its requirements, and return those that have none."""
    codebase, users, unlinked = sources.codebase, _users(sources.codebase) if edited else {}, []
    for end in edited:
        links = _links_on(end, sources)
        for link in links:
            changed[link.requirement][end] = "changed"
        if codebase.is_test(end.path):
            continue
        # A helper serves the nearest linked code that uses it. Linked code may be a helper too.
        reached, seen = [end], {end}
        for each in reached:
            found = _links_on(each, sources) if each != end else []
            for link in found:
                how = f"changed; used by {each.short_name.partition('(')[0]}"
                changed[link.requirement].setdefault(end, how)
            links += found
            fresh = [] if found else [user for user in users.get(each, ()) if user not in seen]
            seen.update(fresh)
            reached += fresh
        declaration = codebase.find(end)
        is_exempt = any(each in sources.evidence.exempt for each in and_enclosing(end))
        if (
            not links
            and not is_exempt
            and isinstance(declaration, Declaration)
            and declaration.has_logic
        ):
            unlinked.append(end)
    return unlinked


def _users(codebase: Codebase) -> dict[CodeEnd, list[CodeEnd]]:
    """The production code that calls each method, and the methods that it overrides."""
    relations, users = relate(codebase), defaultdict(list)
    overridden = ((original, overrider) for overrider, original in relations.overrides)
    for user, used in (*relations.calls, *overridden):
        if not codebase.is_test((end := codebase.end_at(user)).path):
            users[codebase.end_at(used)].append(end)
    return users


def _links_on(end: CodeEnd, sources: Sources) -> list[ConfirmedLink[End]]:
    by_end = sources.evidence.by_end
    return [link for each in and_enclosing(end) for link in by_end.get(each, ())]


def _compare_links(before: Sources, after: Sources, changed: dict[str, dict[CodeEnd, str]]) -> None:
    """Adds what no edited method shows: fields, deleted code, and links that came or went."""
    for name in before.evidence.by_requirement.keys() | after.evidence.by_requirement.keys():
        old, new = _fingerprints(name, before), _fingerprints(name, after)
        gone = {end: code for end, code in old.items() if end not in new}
        fresh = {end: code for end, code in new.items() if end not in old}
        noted = changed[name]
        covered = {around for end in noted for around in and_enclosing(end)}
        for end in (each for each in new if each not in covered):
            if end in fresh:
                noted[end] = "moved or renamed" if new[end] in gone.values() else "link added"
            elif old[end] != new[end]:
                noted[end] = "changed"
        for end, code in gone.items():
            if code not in fresh.values() and name in after.requirements.by_id:
                exists = after.codebase.fingerprint_of(end) is not None
                noted[end] = "link removed" if exists else "removed"


def _fingerprints(name: str, sources: Sources) -> dict[CodeEnd, str | None]:
    links = sources.evidence.by_requirement.get(name, ())
    return {link.end: sources.codebase.fingerprint_of(link.end) for link in links}


def _ends(groups: Iterable[list[ConfirmedLink[CodeEnd]]]) -> list[CodeEnd]:
    return sorted({link.end for links in groups for link in links}, key=sort_key)
