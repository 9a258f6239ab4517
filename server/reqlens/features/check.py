"""The gate's rules. They rest on saved text and confirmed links alone."""

from collections.abc import Iterator, Set
from dataclasses import dataclass

from reqlens.base.settings import CheckSettings
from reqlens.base.text import count, shorten
from reqlens.code.relations import relate
from reqlens.engine.sources import Sources
from reqlens.features.baseline import Gap
from reqlens.features.coverage import LEVEL_GAPS, Coverage, Side, level_gaps
from reqlens.features.untraced import unconfirmed
from reqlens.links.ends import End, as_code, name_of, sort_key
from reqlens.links.ledger import LEDGER
from reqlens.links.model import ConfirmedLink, is_test_role, pair_name
from reqlens.requirements.model import Requirement

RULES = {
    "suspect": "The code or the requirement changed after the link was confirmed.",
    "broken": "The code or the requirement of a confirmed link no longer exists.",
    "disputed": "Two branches decided differently on one link.",
    "unknown-requirement": "A marker names no requirement, or several.",
    "duplicate-id": "Two requirements have the same id.",
    "unimplemented": "A requirement has no confirmed implementation.",
    "unmet-need": "A requirement lacks coverage that its Needs asks for.",
    "untested": "A requirement has no confirmed test.",
    "unconfirmed-code": "A method with logic is tied to no requirement.",
    "unrefined": "No lower-level requirement refines a higher-level one.",
    "unasked": "No higher-level requirement asked for a lower-level one.",
}
# These are no debts from the past: each asks for a person's look now.
_NEVER_IN_BASELINE = ("suspect", "broken", "disputed")
_MOST_NAMED = 5


@dataclass(frozen=True)
class Failure:
    gap: Gap
    path: str
    line: int | None
    message: str

    @property
    def may_be_accepted(self) -> bool:
        return self.gap.rule not in _NEVER_IN_BASELINE

    def is_accepted(self, baseline: Set[Gap]) -> bool:
        return self.may_be_accepted and self.gap in baseline

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.gap.rule}: {self.message}"


def obstacles(sources: Sources) -> list[str]:
    """Why there can be no verdict. A check that checked nothing, or not all, never passes."""
    errors = (each for each in sources.problems if each.severity == "error")
    if unread := [str(each) for each in errors if each.code not in RULES]:
        return unread
    if not sources.codebase.files:
        return [f"no Java files in {sources.root.name}"]
    evidence, requirements = sources.evidence, sources.requirements.requirements
    has_links = evidence.links or evidence.unknown_ids or evidence.disputed
    if not has_links and not any(each.expects_code for each in requirements):
        return ["nothing to check: there is no link, and no requirement asks for code"]
    return []


def failures(sources: Sources, rules: CheckSettings, coverage: Coverage) -> list[Failure]:
    troubled = [each for each in sources.evidence.everything if each.state != "confirmed"]
    found = [*(_of_link(link, sources) for link in troubled), *_of_ids(sources)]
    for requirement in sources.requirements.requirements:
        found += _of_requirement(requirement, sources, coverage, rules)
    if rules.require_confirmed_code:
        found += _of_unconfirmed_code(sources)
    return found


def unwatched_notice(sources: Sources) -> str:
    """Empty if every link is watched."""
    number = len(sources.evidence.unwatched)
    if not number:
        return ""
    return (
        f"{count(number, 'link')} {'is' if number == 1 else 'are'} not watched for changes; "
        "`reqlens watch` records the fingerprints"
    )


def level_notices(sources: Sources, rules: CheckSettings) -> Iterator[str]:
    """Gaps between levels that fail nothing, since most formats allow them."""
    names: dict[str, list[str]] = {gap: [] for gap in LEVEL_GAPS}
    for requirement in () if rules.require_levels else sources.requirements.requirements:
        for gap in level_gaps(requirement, sources):
            names[gap].append(requirement.id)
    for rule, lack in {"unrefined": "nothing refines", "unasked": "nothing asked for"}.items():
        if found := names[rule]:
            yield f"{lack} {count(len(found), 'requirement')}: {_some(found)}"


def _some(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)


def _of_link(link: ConfirmedLink[End], sources: Sources) -> Failure:
    gap = Gap(
        rule=link.state,
        requirement=link.requirement,
        name=name_of(link.end),
        path=sort_key(link.end)[0],
    )
    message = f"{pair_name(link.requirement, link.end)}: {link.trouble}"
    end, requirement = (
        link.proposal or link.end,
        sources.requirements.by_id.get(link.requirement),
    )
    if link.is_refinement and (side := sources.requirements.by_id.get(name_of(end)) or requirement):
        return Failure(gap, side.path, side.line, message)
    if link.outdated_markers:
        return Failure(gap, sort_key(end)[0], link.outdated_markers[0].at.line, message)
    if sort_key(end)[0] in sources.codebase.files:
        return Failure(gap, sort_key(end)[0], sources.codebase.line_of(as_code(end)), message)
    if requirement and link.is_referenced:
        return Failure(gap, requirement.path, requirement.line, message)
    return Failure(gap, LEDGER.path, None, message)


def _of_ids(sources: Sources) -> Iterator[Failure]:
    for unknown in sources.evidence.unknown_ids:
        marker, rule = unknown.marker, unknown.problem.code
        gap = Gap(rule=rule, requirement=marker.requirement, name=marker.marked, path=unknown.path)
        yield Failure(gap, unknown.path, marker.at.line, unknown.message)
    for problem in sources.problems:
        if problem.code in RULES:
            gap = Gap(
                rule=problem.code,
                requirement=problem.requirement,
                path=sources.portable(problem.path),
            )
            yield Failure(gap, problem.path, problem.line, problem.message)


def _of_requirement(
    requirement: Requirement, sources: Sources, coverage: Coverage, rules: CheckSettings
) -> Iterator[Failure]:
    name, title = requirement.id, shorten(requirement.title, 50)
    label = f"{name} ({title})" if title else name
    gaps = level_gaps(requirement, sources)

    def failure(rule: str, complaint: str, need: str = "") -> Failure:
        gap = Gap(rule=rule, requirement=name, need=need)
        return Failure(gap, requirement.path, requirement.line, f"{label} {complaint}")

    def missing(rule: str, side: Side) -> Iterator[Failure]:
        if coverage.cover(name, side) == "missing":
            children = coverage.lacking_children(name, side)
            through = f"; children that lack one: {_some(children)}" * bool(children)
            through += ", and nothing refines it" * ("unrefined" in gaps and not children)
            yield failure(rule, f"has no confirmed {side}{through}")

    for need in coverage.unmet_needs(name):
        yield failure("unmet-need", f"needs {need}, and has none", need)
    # Where `Needs` speaks, a gap further down is reported there and not again on every level.
    if not requirement.needs:
        yield from missing("unimplemented", "implementation")
    if rules.require_tests and not any(map(is_test_role, requirement.needs or ())):
        yield from missing("untested", "test")
    if rules.require_levels:
        yield from (failure(gap, LEVEL_GAPS[gap]) for gap in gaps)


def _of_unconfirmed_code(sources: Sources) -> Iterator[Failure]:
    codebase = sources.codebase
    for number in unconfirmed(sources, relate(codebase)).methods:
        end, line = codebase.end_at(number), codebase.declarations[number].name_at.line
        gap = Gap(rule="unconfirmed-code", name=end.name, path=end.path)
        yield Failure(gap, end.path, line, f"{end.short_name} has no confirmed requirement")
