"""Makes one set of what the readers found: unique ids, known parents, filters applied."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from reqlens.base.problems import Finding
from reqlens.base.settings import Names, ReadingSettings, as_names
from reqlens.base.text import count
from reqlens.requirements.columns import keyword
from reqlens.requirements.discovery import is_proposal
from reqlens.requirements.file import Page, Reading
from reqlens.requirements.levels import empty_levels, find_levels
from reqlens.requirements.limits import MAX_PROBLEMS
from reqlens.requirements.mentions import without_mentions
from reqlens.requirements.model import Requirement, RequirementSet
from reqlens.requirements.statuses import with_status_applied

_MODULE = re.compile(r"((?:.*/)?)(?:\.kiro/specs|openspec)/")


def assemble(reading: Reading, found: Sequence[Requirement]) -> RequirementSet:
    by_id = _first_of_each_id(
        reading, _qualify_clashes(_merge_examples(without_mentions(reading, found)))
    )
    reading.problems += _partial_exports(reading.pages)
    reading.problems += _open_changes(found, by_id)
    reading.problems += [
        Finding(
            path,
            None,
            "unread-section",
            f'it has no section "{title}", which [reading.files] names',
            "warning",
            title,
        )
        for (path, title), is_found in reading.titles.items()
        if not is_found
    ]
    _apply_amendments(reading, by_id)
    requirements = _resolve_parents(reading, RequirementSet(list(by_id.values())))
    kept = [
        with_status_applied(requirement)
        for requirement in requirements
        if _passes_filters(requirement, reading.settings.reading)
    ]
    if requirements and not kept:
        reading.problems.append(_all_filtered_out(requirements))
    levels = find_levels(kept, reading.settings.levels)
    if kept:
        reading.problems += empty_levels(levels, reading.settings.levels)
    kept_ids = {requirement.id for requirement in kept}
    return RequirementSet(
        kept,
        list(_within_limit(dict.fromkeys(reading.problems))),
        list(reading.files),
        frozenset(
            name
            for each in requirements
            if each.id not in kept_ids
            for name in (each.id, *each.aliases)
        ),
        levels,
        [with_status_applied(each) for each in reading.set_aside],
    )


def _open_changes(found: Sequence[Requirement], by_id: Mapping[str, Requirement]) -> list[Finding]:
    """Code may already follow a proposal, while its links watch the text that is in force."""
    message = "{} is changed or removed here, but counts as {} has it until this is archived"
    return [
        Finding(each.path, each.line, "open-change", message.format(each.id, now.path), "warning")
        for each in found
        if is_proposal(each.path) and (now := by_id.get(each.id)) and not is_proposal(now.path)
    ]


def _merge_examples(found: Sequence[Requirement]) -> list[Requirement]:
    defined = {requirement.id for requirement in found if not requirement.is_example}
    examples: dict[str, list[Requirement]] = {}
    for requirement in found:
        if requirement.id not in defined:
            examples.setdefault(requirement.id, []).append(requirement)
    merged = []
    for requirement in found:
        if not requirement.is_example:
            merged.append(requirement)
        elif group := examples.pop(requirement.id, None):
            texts = [requirement.text, *(f"{other.title}\n{other.text}" for other in group[1:])]
            merged.append(replace(requirement, text="\n\n".join(texts)))
    return merged


def _qualify_clashes(found: Sequence[Requirement]) -> list[Requirement]:
    """Two modules may each have a requirement 12. Only then is the module part of the id."""
    scopes: dict[str, set[str]] = {}
    for requirement in found:
        scopes.setdefault(requirement.id, set()).add(requirement.scope)
    clashing = {name for name, known in scopes.items() if len(known) > 1 and "" not in known}
    qualified = [each.qualified() if each.id in clashing else each for each in found]
    # Two modules of one repository may each have a feature of the same name.
    modules: dict[str, set[str]] = {}
    for each in qualified:
        if each.scope and (module := _MODULE.match(each.path)):
            modules.setdefault(each.scope, set()).add(module[1])
    return [
        _in_module(each) if len(modules.get(each.scope, ())) > 1 else each for each in qualified
    ]


def _in_module(requirement: Requirement) -> Requirement:
    module = match[1] if (match := _MODULE.match(requirement.path)) else ""
    aliases = (*requirement.aliases, requirement.id)
    scope = module + requirement.scope
    return replace(requirement, id=module + requirement.id, scope=scope, aliases=aliases)


def _partial_exports(pages: Iterable[Page]) -> Iterator[Finding]:
    exports: dict[tuple[str, int | None], list[Page]] = {}
    for page in pages:
        exports.setdefault((page.path.rpartition("/")[0], page.total), []).append(page)
    for (_, total), export in exports.items():
        size = sum(page.size for page in export)
        if total is not None and size < total:
            cause = f"holds {size:,} of {count(total, 'issue')}"
            # A baseline accepts this many, so that one more is noticed.
            key = f"{total - size} missing"
        elif total is None and not any(page.is_last for page in export):
            cause = f"seems cut off after {count(size, 'issue')}, at the end of a page"
            key = f"cut off after {size}"
        else:
            continue
        message = f"the export {cause}; raise its limit, or save the other pages beside it"
        yield Finding(export[0].path, None, "partial-export", message, "warning", key)


def _first_of_each_id(reading: Reading, found: Iterable[Requirement]) -> dict[str, Requirement]:
    by_id: dict[str, Requirement] = {}
    for requirement in found:
        first = by_id.setdefault(requirement.id, requirement)
        if first is not requirement:
            where = f"{first.path}:{first.line}" if first.line else f"{first.path}, {first.place}"
            message = f"the id {first.id} is already used at {where}; this one is left out"
            problem = _problem_at(requirement, "duplicate-id", message)
            reading.problems.append(replace(problem, requirement=first.id))
    return by_id


def _apply_amendments(reading: Reading, by_id: dict[str, Requirement]) -> None:
    # One amendment can give a requirement the alias by which the next one names it.
    pending = reading.amendments
    while pending:
        known = RequirementSet(list(by_id.values()))
        waiting = [amendment for amendment in pending if not known.cited_as(amendment.name)]
        if len(waiting) == len(pending):
            break
        for amendment in pending:
            for cited in known.cited_as(amendment.name):
                by_id[cited.id] = amendment.change(by_id[cited.id])
        pending = waiting
    reading.problems += [amendment.otherwise for amendment in pending]


def _resolve_parents(reading: Reading, known: RequirementSet) -> list[Requirement]:
    """Spell each parent by its id, and report those that are nowhere."""
    resolved = []
    unknown: dict[str, list[tuple[Requirement, str]]] = {}
    files_with_known_parents = set()
    for requirement in known.requirements:
        parents: dict[str, int | None] = {}
        revisions = dict(requirement.parent_revisions)
        for name in requirement.parents:
            cited = known.cited_as(requirement.scope + name) or known.cited_as(name)
            # A column of numbers with gaps is often written as 12.0.
            cited = cited or known.cited_as(name.removesuffix(".0"))
            parents[cited[0].id if len(cited) == 1 else name] = revisions.get(name)
            if cited:
                files_with_known_parents.add(requirement.path)
            else:
                unknown.setdefault(requirement.path, []).append((requirement, name))
        if requirement.id in parents and requirement.needs is not None:
            problem = _problem_at(requirement, "cycle", f"{requirement.id} covers itself")
            reading.problems.append(replace(problem, requirement=requirement.id))
        parents.pop(requirement.id, None)
        cited_revisions = tuple((name, n) for name, n in parents.items() if n is not None)
        resolved.append(
            replace(requirement, parents=tuple(parents), parent_revisions=cited_revisions)
        )
    for path, orphans in unknown.items():
        # If the whole level above is missing, that is one fault.
        is_one_fault = path not in files_with_known_parents and len(orphans) > 1
        reported = orphans[:1] if is_one_fault else orphans
        for requirement, name in reported:
            message = f"the parent {name} of {requirement.id} is not among the requirements"
            if is_one_fault:
                message += f", nor are those of {count(len(orphans) - 1, 'more link')} in this file"
            problem = _problem_at(requirement, "unknown-parent", message)
            reading.problems.append(replace(problem, severity="warning"))
    return resolved


def _passes_filters(requirement: Requirement, settings: ReadingSettings) -> bool:
    return _passes(requirement.status, settings.statuses, settings.skip_statuses) and _passes(
        requirement.kind, settings.types, settings.skip_types
    )


def _passes(value: str, wanted: Names, skipped: Names) -> bool:
    # A filter meant for a tracker's export must not empty a file that has no such field.
    if not value:
        return True
    is_wanted = not wanted or keyword(value) in map(keyword, as_names(wanted))
    return is_wanted and keyword(value) not in map(keyword, as_names(skipped))


def _all_filtered_out(requirements: Sequence[Requirement]) -> Finding:
    statuses = ", ".join(sorted({requirement.status for requirement in requirements} - {""}))
    types = ", ".join(sorted({requirement.kind for requirement in requirements} - {""}))
    message = (
        "the filters under [reading] leave no requirement; "
        f"the statuses are: {statuses or 'none'}; the types are: {types or 'none'}"
    )
    return Finding(requirements[0].path, None, "no-requirements", message)


def _within_limit(problems: Collection[Finding]) -> Iterator[Finding]:
    totals = Counter((problem.path, problem.code) for problem in problems)
    seen: Counter[tuple[str, str]] = Counter()
    for problem in problems:
        kind = problem.path, problem.code
        seen[kind] += 1
        if seen[kind] == MAX_PROBLEMS and totals[kind] > MAX_PROBLEMS:
            more = f" (and {totals[kind] - MAX_PROBLEMS:,} more like it in this file)"
            # The count is part of what a baseline accepts, so that one more is noticed.
            key = f"{problem.requirement} and {totals[kind] - MAX_PROBLEMS} more"
            is_unread = problem.code.startswith(("unread-", "missing-", "partial-", "skipped-"))
            key = key if is_unread else problem.requirement
            yield replace(problem, message=problem.message + more, requirement=key)
        elif seen[kind] <= MAX_PROBLEMS:
            yield problem


def _problem_at(requirement: Requirement, code: str, message: str) -> Finding:
    place = f"{requirement.place}: " if requirement.line is None else ""
    return Finding(requirement.path, requirement.line, code, place + message)
