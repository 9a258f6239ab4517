"""All that an auditor is told."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata

from msgspec import Struct
from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.base.settings import CheckSettings
from reqlens.base.text import count
from reqlens.code.loader import is_java
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.audit.baseline import BASELINE, is_accepted
from reqlens.features.audit.gate import check, obstacles, reach_notices, unwatched_notices, warnings
from reqlens.features.audit.junit import Outcome
from reqlens.features.audit.results import Results, worst
from reqlens.features.audit.rules import as_line, breaches, rules_that_are_off, some_of
from reqlens.features.audit.untracked import stored_paths
from reqlens.features.coverage import Cover, Coverage, LevelGap, Side, level_gaps
from reqlens.features.decisions.review import all_suggested
from reqlens.features.links import Link, from_confirmed, rejected_links
from reqlens.features.unconfirmed import unconfirmed
from reqlens.history.earlier import Earlier
from reqlens.history.git import GitError, Repository, UntrustedRepositoryError
from reqlens.links.ends import End
from reqlens.links.ledger import is_ledger_path
from reqlens.links.model import Assessment, ConfirmedLink, is_test_role
from reqlens.links.records import VERDICTS, Decision, RequirementVerdict
from reqlens.requirements.model import Requirement

# By requirement and side, the states of its own links that are not confirmed.
Troubles = dict[tuple[str, Side], set[str]]


class RequirementProgress(Struct, frozen=True):
    """How far one requirement has got."""

    requirement: Requirement
    # With no folder of this machine in it.
    path: str
    parents: list[str]
    # Those that it names, and that are not among the requirements.
    unknown_parents: list[str]
    children: list[str]
    # "" if it is on none.
    level: str
    gaps: list[LevelGap]
    unmet_needs: list[str]
    # A verdict that still holds goes before what the links say.
    implemented: Cover | RequirementVerdict
    tested: Cover
    # None without results or without tests.
    passing: Outcome | None
    assessment: Assessment | None
    # Who finished its review, and when. "" if nobody has since it last changed.
    reviewed: str


class Package(Struct):
    name: str
    significant: int
    # By file, so that a path is written once: the line and the name of each method.
    unconfirmed: dict[str, list[tuple[int, str]]]
    # Likewise, those that only suspect links or exemptions account for.
    suspect: dict[str, list[tuple[int, str]]]


class Dispute(Struct, frozen=True):
    """A link or a verdict on which two merged branches disagree."""

    requirement: str
    # The other side's path and name. A child has no path, and a verdict neither.
    place: tuple[str, str]
    # What each branch decided, who did and when.
    sides: list[str]


class Report(Struct, frozen=True):
    project: str
    commit: str
    version: str
    made: str
    notices: list[str]
    # What `reqlens check` finds: each finding's status and its text.
    findings: list[tuple[str, str]]
    rules_off: list[str]
    requirements: list[RequirementProgress]
    links: list[Link]
    # From parents to children.
    refinements: list[Link]
    exemptions: list[Link]
    rejections: list[Link]
    disputes: list[Dispute]
    # None if they were not asked for.
    suggestions: list[Link] | None
    packages: list[Package]
    results: Results | None
    # How many there are, and of when. "" without results.
    about_results: str

    def outcome_of(self, link: Link) -> Outcome | None:
        """None for any link but a confirmed or suspect test."""
        if self.results and link.requirement and link.verifies and link.is_evidence:
            return self.results.outcome(link.end)
        return None


def gather_report(snapshot: Snapshot, results: Results | None = None) -> Report:
    """Suggestions are listed only if the snapshot has been ranked."""
    sources = snapshot.sources
    evidence = sources.evidence
    coverage, troubles = Coverage(sources), _troubles(sources)
    return Report(
        project=sources.root.name,
        commit=_commit(sources),
        version=metadata.version("reqlens"),
        made=_minute(datetime.now(UTC).timestamp()),
        notices=[
            *unwatched_notices(sources),
            *reach_notices(sources),
            *result_notices(results, sources),
        ],
        findings=[*_findings(sources, coverage)],
        rules_off=sorted(rules_that_are_off(sources.settings.check)),
        requirements=[
            _progress(each, sources, coverage, troubles, results)
            for each in sources.requirements.requirements
        ],
        links=[_signed(sources, each) for each in evidence.links],
        refinements=[_signed(sources, each) for each in evidence.refinements],
        exemptions=[_signed(sources, each) for each in evidence.exemptions],
        rejections=rejected_links(sources),
        disputes=[_dispute(each, sources) for each in evidence.disputed],
        suggestions=[*all_suggested(snapshot)] if snapshot.stage in ("edited", "ready") else None,
        packages=_packages(sources),
        results=results,
        about_results=_about(results) if results else "",
    )


def result_notices(results: Results | None, sources: Sources) -> Iterator[str]:
    """Reasons to doubt that the results are those of this code. JUnit XML names no commit."""
    if not results:
        return
    if not results.total:
        yield "the JUnit XML holds no test result"
        return
    if results.unmatched:
        yield f"{results.unmatched:,} of {count(results.total, 'test result')} match no test here"
    oldest, later = min(results.written.values()), []
    for path in sorted(sources.codebase.java_paths):
        with suppress(OSError):
            if (sources.root / path).stat().st_mtime > oldest:
                later.append(path.rpartition("/")[2])
    if later:
        yield f"test results may be out of date: some are older than {some_of(later)}"


def input_paths(sources: Sources) -> list[str]:
    """The files that a report is made from, and so must not replace."""
    return [*sources.requirements.files, *sources.codebase.files, *stored_paths(sources.root)]


def _minute(time: float) -> str:
    return datetime.fromtimestamp(time, UTC).strftime("%Y-%m-%d %H:%M UTC")


def _about(results: Results) -> str:
    if not (times := results.written.values()):
        return ""
    span = " to ".join(dict.fromkeys(map(_minute, (min(times), max(times)))))
    return f"{count(results.total, 'test result')} in {count(len(times), 'file')}, written {span}"


def _signed(sources: Sources, link: ConfirmedLink[End]) -> Link:
    """A marker has no author, but its fingerprints do."""
    shown, decision = from_confirmed(sources, link), link.decision
    if not decision or decision.origin in shown.origin:
        return shown
    deed = "confirmed" if decision.vouched else "recorded"
    return replace(shown, origin=f"{shown.origin}; {deed} {decision.origin}")


def _dispute(latest: Decision, sources: Sources) -> Dispute:
    def side(decision: Decision) -> str:
        stance = next((w for v, w in VERDICTS.items() if v == decision.verdict), decision.stance)
        return ": ".join(filter(None, [f"{stance} {decision.origin}", decision.reason]))

    sides = [*map(side, sources.ledger.rivals[latest.id])]
    return Dispute(latest.requirement, (latest.path, latest.name or latest.child), sides)


def _troubles(sources: Sources) -> Troubles:
    evidence = sources.evidence
    found: Troubles = defaultdict(set)
    for link in evidence.links:
        for role in link.roles if link.state != "confirmed" else ():
            side: Side = "test" if is_test_role(role) else "implementation"
            found[link.requirement, side].add(link.state)
    for refinement in evidence.refinements:
        if refinement.state != "confirmed":
            found[refinement.requirement, "implementation"].add("suspect")
            found[refinement.requirement, "test"].add("suspect")
    for decision in evidence.disputed:
        file = sources.codebase.files.get(decision.path)
        side = "test" if file and file.is_test else "implementation"
        found[decision.requirement, side].add("disputed")
    return found


def _progress(
    requirement: Requirement,
    sources: Sources,
    coverage: Coverage,
    troubles: Troubles,
    results: Results | None,
) -> RequirementProgress:
    name, known = requirement.id, sources.requirements
    family = (name, *sources.evidence.below(name))

    def states(side: Side) -> set[str]:
        return {state for each in family for state in troubles.get((each, side), ())}

    def cover(side: Side) -> Cover:
        """One sound link does not make up for another that is in doubt."""
        found = coverage.cover(name, side)
        return "suspect" if found == "covered" and states(side) else found

    implemented: Cover | RequirementVerdict = cover("implementation")
    if assessment := sources.evidence.assessments.get(name):
        implemented = assessment.verdict if assessment.state == "confirmed" else "suspect"
    tested = cover("test")
    passing = None
    if results:
        tests = (link.end for each in family for link in coverage.links(each, "test"))
        outcomes = [*filter(None, map(results.outcome, tests))]
        if "broken" in states("test"):
            outcomes.append("not-run")
        passing = worst(outcomes) if outcomes else None
    return RequirementProgress(
        requirement,
        path=sources.portable(requirement.path),
        parents=coverage.parents(name),
        unknown_parents=[
            each
            for each in requirement.parents
            if each not in known.by_id and each not in known.filtered_out
        ],
        children=coverage.children(name),
        level=known.levels.of.get(name, ""),
        gaps=level_gaps(requirement, sources),
        unmet_needs=coverage.unmet_needs(name),
        implemented=implemented,
        tested=tested,
        # Tests that cover only part of a requirement can fail it, but not pass it.
        passing=None if passing == "passed" and tested == "missing" else passing,
        assessment=assessment,
        reviewed=review.origin if (review := sources.evidence.reviews.get((name, "code"))) else "",
    )


def _findings(sources: Sources, coverage: Coverage) -> Iterator[tuple[str, str]]:
    baseline = set(BASELINE.read(sources.root)[0])
    outside = [path for path in sources.requirements.files if sources.portable(path) != path]

    def portable(text: str) -> str:
        """A message can name further files than its own."""
        for path in outside:
            text = text.replace(path, sources.portable(path))
        return text

    try:
        check(sources, CheckSettings())
    except InputError as error:
        for obstacle in dict.fromkeys([*obstacles(sources), str(error)]):
            yield "unchecked", portable(obstacle)
    for finding in breaches(sources, sources.settings.check, coverage):
        yield "accepted" if is_accepted(finding, baseline) else "failed", portable(as_line(finding))
    for warning in warnings(sources):
        yield "warning", portable(str(warning))


def _packages(sources: Sources) -> list[Package]:
    found = unconfirmed(sources, with_suspect=False)
    has_suspect = any(link.state == "suspect" for link in sources.evidence.everything)
    unlinked = {each.end for each in (unconfirmed(sources) if has_suspect else found).methods}
    packages = {name: Package(name, total, {}, {}) for name, total in found.significant.items()}
    for method in found.methods:
        package, end = packages[sources.codebase.files[method.path].package], method.end
        listed = package.unconfirmed if end in unlinked else package.suspect
        listed.setdefault(method.path, []).append((method.declaration.name_at.line, end.short_name))
    return [packages[name] for name in sorted(packages)]


def _commit(sources: Sources) -> str:
    """Empty outside a repository."""
    try:
        with Repository(sources.root) as repository:
            head = Earlier(repository, repository.resolve("HEAD") or "HEAD")
            inputs = (path for path in head.blobs if is_java(path) or is_ledger_path(path))
            deleted = [path for path in inputs if not (sources.root / path).exists()]
            changed = head.differing([*input_paths(sources), *deleted])
    except UntrustedRepositoryError as error:
        return f"unknown: {error}"
    except GitError:
        return ""
    return f"{head.commit}, with uncommitted changes" if changed else head.commit
