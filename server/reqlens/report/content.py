"""What the report says, as plain data for the page and for the spreadsheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from typing import NamedTuple

from msgspec import Struct

from reqlens.code.relations import relate
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.baseline import BASELINE, STORED_FILES
from reqlens.features.check import failures, obstacles, unwatched_notice
from reqlens.features.coverage import Cover, Coverage, LevelGap, level_gaps
from reqlens.features.junit import Outcome, Results, worst
from reqlens.features.review import all_suggested
from reqlens.features.untraced import unconfirmed
from reqlens.history.earlier import Earlier
from reqlens.history.git import GitError, Repository
from reqlens.links.ends import End, RequirementEnd, as_code
from reqlens.links.model import ConfirmedLink
from reqlens.requirements.model import Requirement


class Code(NamedTuple):
    path: str
    # None for code that no longer exists. With no path either, the name is a child's id.
    line: int | None
    name: str


class Row(Struct, omit_defaults=True):
    """A link, an exemption, a rejection or a suggestion."""

    requirement: str
    code: Code
    status: str
    verifies: bool = False
    origin: str = ""
    # Why it is suspect, exempt, rejected or suggested.
    note: str = ""
    unwatched: bool = False
    outcome: Outcome | None = None
    score: float | None = None


class Item(Struct, omit_defaults=True):
    id: str
    title: str
    text: str
    place: str
    status: str
    parents: list[str]
    children: list[str]
    # "" if it is on none.
    level: str
    gaps: list[LevelGap]
    unmet_needs: list[str]
    # Tags in other files than Java's.
    tags: list[str]
    implemented: Cover
    tested: Cover
    # None without results or without tests.
    passing: Outcome | None


class Package(Struct):
    name: str
    significant: int
    # By file, so that a path is written once: the line and the name of each method.
    unconfirmed: dict[str, list[tuple[int, str]]]


class Content(Struct):
    project: str
    commit: str
    version: str
    made: str
    notices: list[str]
    # What `reqlens check` finds: each finding's status and its text.
    findings: list[tuple[str, str]]
    has_results: bool
    requirements: list[Item]
    links: list[Row]
    # From parents to children.
    refinements: list[Row]
    exemptions: list[Row]
    rejections: list[Row]
    # None if they were not asked for.
    suggestions: list[Row] | None
    packages: list[Package]


def gather_content(snapshot: Snapshot, results: Results | None = None) -> Content:
    """Suggestions are listed only if the snapshot has been ranked."""
    sources = snapshot.sources
    evidence, coverage = sources.evidence, Coverage(sources)
    return Content(
        project=sources.root.name,
        commit=_commit(sources),
        version=version("reqlens"),
        made=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
        notices=[*filter(None, [unwatched_notice(sources)])],
        findings=[*_findings(sources, coverage)],
        has_results=results is not None,
        requirements=[
            _item(each, sources, coverage, results) for each in sources.requirements.requirements
        ],
        links=[_row(link, sources, results) for link in evidence.links],
        refinements=[_row(link, sources, None) for link in evidence.refinements],
        exemptions=[_row(each, sources, None) for each in evidence.exemptions],
        rejections=[
            Row(name, _code(end, sources), "rejected", origin=each.origin, note=each.reason)
            for (name, end), each in evidence.rejections.items()
        ],
        suggestions=[*_suggestions(snapshot)] if snapshot.stage in ("edited", "ready") else None,
        packages=_packages(sources),
    )


def _item(
    requirement: Requirement, sources: Sources, coverage: Coverage, results: Results | None
) -> Item:
    name = requirement.id
    family = (name, *sources.evidence.below(name)) if results else ()
    tests = [link for each in family for link in coverage.links(each, "test")]
    passing = worst(results.outcome(link.end) for link in tests) if results and tests else None
    tested = coverage.cover(name, "test")
    return Item(
        id=name,
        title=requirement.title,
        text=requirement.text,
        place=f"{sources.portable(requirement.path)}:{requirement.line or ' ' + requirement.place}",
        status=requirement.status,
        parents=coverage.parents[name],
        children=coverage.children[name],
        level=sources.requirements.levels.of.get(name, ""),
        gaps=level_gaps(requirement, sources),
        unmet_needs=coverage.unmet_needs(name),
        tags=[f"{tag.role} in {tag.path}:{tag.line}" for tag in coverage.tags.get(name, ())],
        implemented=coverage.cover(name, "implementation"),
        tested=tested,
        # Tests that cover only part of a requirement can fail it, but not pass it.
        passing=None if passing == "passed" and tested == "missing" else passing,
    )


def _row(link: ConfirmedLink[End], sources: Sources, results: Results | None) -> Row:
    reason = link.decision.reason if link.decision else ""
    is_run = results and link.verifies and link.state != "broken"
    return Row(
        link.requirement,
        _code(link.end, sources),
        link.state,
        link.verifies,
        link.origin,
        note="; ".join(filter(None, (reason, link.trouble))),
        unwatched=not link.is_watched and link.state != "broken",
        outcome=results.outcome(as_code(link.end)) if results and is_run else None,
    )


def _code(end: End, sources: Sources) -> Code:
    if isinstance(end, RequirementEnd):
        return Code("", None, end.id)
    exists = sources.codebase.fingerprint_of(end) is not None
    return Code(end.path, sources.codebase.line_of(end) if exists else None, end.name)


def _suggestions(snapshot: Snapshot) -> Iterator[Row]:
    for each in all_suggested(snapshot):
        code, note = _code(each.end, snapshot.sources), "; ".join(each.reasons)
        yield Row(each.requirement, code, each.status, each.verifies, note=note, score=each.score)


def _findings(sources: Sources, coverage: Coverage) -> Iterator[tuple[str, str]]:
    baseline, problems = BASELINE.read(sources.root)
    accepted = set(baseline)
    outside = [path for path in sources.requirements.files if sources.portable(path) != path]

    def told(finding: object) -> str:
        """A message can name further files than its own."""
        text = str(finding)
        for path in outside:
            text = text.replace(path, sources.portable(path))
        return text

    for problem in (*obstacles(sources), *problems):
        yield "unchecked", told(problem)
    for failure in failures(sources, sources.settings.check, coverage):
        yield "accepted" if failure.is_accepted(accepted) else "failed", told(failure)


def _packages(sources: Sources) -> list[Package]:
    codebase = sources.codebase
    gaps = unconfirmed(sources, relate(codebase))
    totals = Counter(codebase.files[codebase.end_at(n).path].package for n in gaps.significant)
    packages = {name: Package(name, total, defaultdict(list)) for name, total in totals.items()}
    for number in gaps.methods:
        end, line = codebase.end_at(number), codebase.declarations[number].name_at.line
        package = packages[codebase.files[end.path].package]
        package.unconfirmed[end.path].append((line, end.short_name))
    return [packages[name] for name in sorted(packages)]


def _commit(sources: Sources) -> str:
    """Empty outside a repository."""
    read = [*sources.codebase.files, *sources.requirements.files]
    try:
        with Repository(sources.root) as repository:
            head = Earlier(repository, repository.resolve("HEAD") or "HEAD")
            java = (path for path in head.blobs if path.endswith(".java"))
            deleted = [path for path in java if not (sources.root / path).exists()]
            changed = head.differing([*read, *deleted, *STORED_FILES])
    except GitError:
        return ""
    return head.commit + ", with uncommitted changes" * bool(changed)
