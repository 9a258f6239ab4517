"""Which requirements a change touches, which code they affect, and which tests to run."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from reqlens.code.codebase import Codebase, Target
from reqlens.code.model import CodeFile
from reqlens.code.relations import relate
from reqlens.engine.sources import Sources
from reqlens.features.coverage import Coverage, LevelGap, level_gaps
from reqlens.history.changes import changed_methods
from reqlens.links.ledger import text_fingerprint
from reqlens.links.model import Link

_NO_FILE = CodeFile("", (), (), imports_test_framework=False, is_damaged=False)


@dataclass
class Touched:
    requirement: str
    title: str
    # `added`, `changed` or `removed`, if that happened to the requirement itself.
    change: str = ""
    # The code that the change touches, each with a few words on how.
    changed: dict[Target, str] = field(default_factory=dict)
    # If the requirement changed: the code that implements it or its children.
    affected: list[Target] = field(default_factory=list)
    tests: list[Target] = field(default_factory=list)
    # Its children that came or went and, if it changed, all below it: each with a note on how.
    children: dict[str, str] = field(default_factory=dict)
    # The higher requirements that it serves, the nearest first.
    serves: list[str] = field(default_factory=list)
    gaps: list[LevelGap] = field(default_factory=list)


@dataclass(frozen=True)
class Impact:
    touched: list[Touched]
    # Changed methods with logic that lead to no requirement.
    unlinked: list[Target]

    @property
    def tests(self) -> list[Target]:
        return sorted({test for each in self.touched for test in each.tests})


def impact(before: Sources, after: Sources) -> Impact:
    """Follows confirmed links only, from both states: a change may have removed one."""
    changed: dict[str, dict[Target, str]] = defaultdict(dict)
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
            links = [each for each in links if after.codebase.find(each.target)]
            code = ([each] for each in links if not each.verifies)
            tests = ([each] for each in links if each.verifies)
        entry.affected, entry.tests = _targets(code), _targets(tests)
        # A changed test touches its requirement, and is among the tests to run already.
        entry.changed = {
            target: how
            for target, how in entry.changed.items()
            if target.path not in after.codebase.test_paths or "removed" in how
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
        [link.target.name for link in each.evidence.children.get(name, ())]
        for each in (before, after)
    )
    notes = dict.fromkeys(after.evidence.below(name) if has_changed else (), "")
    if old != new:
        notes |= {child: "link added" for child in new if child not in old}
        notes |= {child: "link removed" for child in old if child not in new}
    return notes


def _edited_methods(before: Codebase, after: Codebase) -> list[Target]:
    """New and changed ones. A method that only moved to another file is neither."""
    differing = {path for path in before.files if before.files[path] != after.files.get(path)}
    differing |= after.files.keys() - before.files.keys()
    departed = {
        (method.name, method.fingerprint)
        for path in differing & before.files.keys()
        for method in changed_methods(after.files.get(path, _NO_FILE), before.files[path])
    }
    return [
        Target(path, method.full_name)
        for path in sorted(differing & after.files.keys())
        for method in changed_methods(before.files.get(path, _NO_FILE), after.files[path])
        if (method.name, method.fingerprint) not in departed
    ]


def _trace_edits(
    edited: list[Target], sources: Sources, changed: dict[str, dict[Target, str]]
) -> list[Target]:
    """Note each edit under its requirements, and return those that have none."""
    codebase, users, unlinked = sources.codebase, _users(sources.codebase) if edited else {}, []
    for target in edited:
        links = _links_on(target, sources)
        for link in links:
            changed[link.requirement][target] = "changed"
        if target.path in codebase.test_paths:
            continue
        # A helper serves the nearest linked code that uses it. Linked code may be a helper too.
        reached, seen = [target], {target}
        for each in reached:
            found = _links_on(each, sources) if each != target else []
            for link in found:
                how = f"changed; used by {each.short_name.partition('(')[0]}"
                changed[link.requirement].setdefault(target, how)
            links += found
            fresh = [] if found else [user for user in users.get(each, ()) if user not in seen]
            seen.update(fresh)
            reached += fresh
        declaration = codebase.find(target)
        is_exempt = any(each in sources.evidence.exempt for each in target.and_enclosing())
        if not links and not is_exempt and declaration and declaration.has_logic:
            unlinked.append(target)
    return unlinked


def _users(codebase: Codebase) -> dict[Target, list[Target]]:
    """The production code that calls each method, and the methods that it overrides."""
    relations, users = relate(codebase), defaultdict(list)
    overridden = ((original, overrider) for overrider, original in relations.overrides)
    for user, used in (*relations.calls, *overridden):
        if (target := codebase.target_at(user)).path not in codebase.test_paths:
            users[codebase.target_at(used)].append(target)
    return users


def _links_on(target: Target, sources: Sources) -> list[Link]:
    by_target = sources.evidence.by_target
    return [link for each in target.and_enclosing() for link in by_target.get(each, ())]


def _compare_links(before: Sources, after: Sources, changed: dict[str, dict[Target, str]]) -> None:
    """Adds what no edited method shows: fields, deleted code, and links that came or went."""
    for name in before.evidence.by_requirement.keys() | after.evidence.by_requirement.keys():
        old, new = _fingerprints(name, before), _fingerprints(name, after)
        gone = {target: code for target, code in old.items() if target not in new}
        fresh = {target: code for target, code in new.items() if target not in old}
        noted = changed[name]
        covered = {around for target in noted for around in target.and_enclosing()}
        for target in (each for each in new if each not in covered):
            if target in fresh:
                noted[target] = "moved or renamed" if new[target] in gone.values() else "link added"
            elif old[target] != new[target]:
                noted[target] = "changed"
        for target, code in gone.items():
            if code not in fresh.values() and name in after.requirements.by_id:
                exists = after.codebase.fingerprint_of(target) is not None
                noted[target] = "link removed" if exists else "removed"


def _fingerprints(name: str, sources: Sources) -> dict[Target, str | None]:
    links = sources.evidence.by_requirement.get(name, ())
    return {link.target: sources.codebase.fingerprint_of(link.target) for link in links}


def _targets(groups: Iterable[list[Link]]) -> list[Target]:
    return sorted({link.target for links in groups for link in links})
