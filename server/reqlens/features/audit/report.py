"""All that an auditor is told."""

from collections.abc import Iterator
from datetime import UTC, datetime
from importlib import metadata

from msgspec import Struct

from reqlens.base.settings import SETTINGS_FILE
from reqlens.code.loader import is_java
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.audit.baseline import BASELINE, is_accepted
from reqlens.features.audit.gate import obstacles, unwatched_notices
from reqlens.features.audit.junit import CaseOutcome, Results, worst
from reqlens.features.audit.rules import as_line, breaches
from reqlens.features.coverage import Cover, Coverage, LevelGap, level_gaps
from reqlens.features.decisions.review import all_suggested
from reqlens.features.links import Link, from_confirmed, rejected_links
from reqlens.features.unconfirmed import unconfirmed
from reqlens.history.earlier import Earlier
from reqlens.history.git import GitError, Repository, UntrustedRepositoryError
from reqlens.links.ledger import LEDGER, is_ledger_path, ledger_paths
from reqlens.links.model import Assessment
from reqlens.requirements.model import Requirement


class RequirementProgress(Struct, frozen=True):
    """How far one requirement has got."""

    requirement: Requirement
    # With no folder of this machine in it.
    path: str
    parents: list[str]
    children: list[str]
    # "" if it is on none.
    level: str
    gaps: list[LevelGap]
    unmet_needs: list[str]
    implemented: Cover
    tested: Cover
    # None without results or without tests.
    passing: CaseOutcome | None
    assessment: Assessment | None
    # Who finished its review, and when. "" if nobody has since it last changed.
    reviewed: str


class Package(Struct):
    name: str
    significant: int
    # By file, so that a path is written once: the line and the name of each method.
    unconfirmed: dict[str, list[tuple[int, str]]]


class Report(Struct, frozen=True):
    project: str
    commit: str
    version: str
    made: str
    notices: list[str]
    # What `reqlens check` finds: each finding's status and its text.
    findings: list[tuple[str, str]]
    requirements: list[RequirementProgress]
    links: list[Link]
    # From parents to children.
    refinements: list[Link]
    exemptions: list[Link]
    rejections: list[Link]
    # None if they were not asked for.
    suggestions: list[Link] | None
    packages: list[Package]
    results: Results | None

    def outcome_of(self, link: Link) -> CaseOutcome | None:
        """None for any link but a confirmed or suspect test."""
        if self.results and link.requirement and link.verifies and link.is_evidence:
            return self.results.outcome(link.end)
        return None


def gather_report(snapshot: Snapshot, results: Results | None = None) -> Report:
    """Suggestions are listed only if the snapshot has been ranked."""
    sources = snapshot.sources
    evidence = sources.evidence
    coverage = Coverage(sources)
    return Report(
        project=sources.root.name,
        commit=_commit(sources),
        version=metadata.version("reqlens"),
        made=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        notices=unwatched_notices(sources),
        findings=[*_findings(sources, coverage)],
        requirements=[
            _progress(each, sources, coverage, results)
            for each in sources.requirements.requirements
        ],
        links=[from_confirmed(sources, each) for each in evidence.links],
        refinements=[from_confirmed(sources, each) for each in evidence.refinements],
        exemptions=[from_confirmed(sources, each) for each in evidence.exemptions],
        rejections=rejected_links(sources),
        suggestions=[*all_suggested(snapshot)] if snapshot.stage in ("edited", "ready") else None,
        packages=_packages(sources),
        results=results,
    )


def input_paths(sources: Sources) -> list[str]:
    """The files that a report is made from, and so must not replace."""
    stored = [SETTINGS_FILE, BASELINE.path, LEDGER.path, *ledger_paths(sources.root)]
    return [*sources.requirements.files, *sources.codebase.files, *stored]


def _progress(
    requirement: Requirement, sources: Sources, coverage: Coverage, results: Results | None
) -> RequirementProgress:
    name = requirement.id
    tested = coverage.cover(name, "test")
    passing = None
    if results:
        family = (name, *sources.evidence.below(name))
        tests = (link.end for each in family for link in coverage.links(each, "test"))
        outcomes = [*filter(None, map(results.outcome, tests))]
        passing = worst(outcomes) if outcomes else None
    return RequirementProgress(
        requirement,
        path=sources.portable(requirement.path),
        parents=coverage.parents(name),
        children=coverage.children(name),
        level=sources.requirements.levels.of.get(name, ""),
        gaps=level_gaps(requirement, sources),
        unmet_needs=coverage.unmet_needs(name),
        implemented=coverage.cover(name, "implementation"),
        tested=tested,
        # Tests that cover only part of a requirement can fail it, but not pass it.
        passing=None if passing == "passed" and tested == "missing" else passing,
        assessment=sources.evidence.assessments.get(name),
        reviewed=review.origin if (review := sources.evidence.reviews.get((name, "code"))) else "",
    )


def _findings(sources: Sources, coverage: Coverage) -> Iterator[tuple[str, str]]:
    entries, problems = BASELINE.read(sources.root)
    baseline = set(entries)
    outside = [path for path in sources.requirements.files if sources.portable(path) != path]

    def portable(text: str) -> str:
        """A message can name further files than its own."""
        for path in outside:
            text = text.replace(path, sources.portable(path))
        return text

    for obstacle in (*obstacles(sources), *map(str, problems)):
        yield "unchecked", portable(obstacle)
    for finding in breaches(sources, sources.settings.check, coverage):
        yield "accepted" if is_accepted(finding, baseline) else "failed", portable(as_line(finding))


def _packages(sources: Sources) -> list[Package]:
    found = unconfirmed(sources)
    packages = {name: Package(name, total, {}) for name, total in found.significant.items()}
    for method in found.methods:
        package = packages[sources.codebase.files[method.path].package]
        entry = (method.declaration.name_at.line, method.end.short_name)
        package.unconfirmed.setdefault(method.path, []).append(entry)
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
