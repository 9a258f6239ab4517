"""What the editor underlines."""

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from itertools import islice

from reqlens.base.problems import Finding
from reqlens.base.settings import Severity
from reqlens.base.text import Position, count
from reqlens.code.ends import code_end
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.coverage import LEVEL_GAPS
from reqlens.features.links import traces_of_code
from reqlens.features.overview import Standing
from reqlens.features.untraced import Gap, grouped, untraced
from reqlens.links.ends import End, RequirementEnd, name_of, sort_key
from reqlens.links.ledger import LEDGER
from reqlens.links.model import ConfirmedLink

MOST_IN_CLOSED_FILES = 200


@dataclass(frozen=True)
class Diagnostic:
    path: str
    at: Position
    # What is underlined. None for the whole line.
    text: str | None
    code: str
    message: str
    severity: Severity


@dataclass(frozen=True)
class Untraced:
    snapshot: Snapshot
    # The weightiest first. Few are ever shown, so they become findings only then.
    gaps: list[Gap] = field(default_factory=list)
    methods: int = 0
    significant: int = 0

    def findings(self, gaps: Iterable[Gap]) -> list[Diagnostic]:
        return [_of_gap(gap, self.snapshot) for gap in gaps]


def flaws(sources: Sources) -> Iterator[Diagnostic]:
    """Those of the input and of confirmed links. They need no ranking."""
    yield from map(_of_problem, sources.problems)
    if not sources.requirements.requirements:
        return
    evidence = sources.evidence
    for unknown in evidence.unknown_ids:
        marker, code = unknown.marker, unknown.problem.code
        yield Diagnostic(
            unknown.path, marker.at, marker.requirement, code, unknown.message, "error"
        )
    for link in evidence.everything:
        if link.state != "confirmed":
            yield _of_link(link, sources)


def unimplemented(standings: Iterable[Standing]) -> Iterator[Diagnostic]:
    for standing in standings:
        each = standing.requirement
        # A business need lacks children before it lacks code.
        is_said = "unrefined" in standing.gaps and not standing.lacks
        if standing.state == "missing" and each.line and not is_said:
            message = f"{each.id} has no confirmed or suggested implementation"
            if standing.lacks:
                message = f"{each.id} needs {' and '.join(standing.lacks)}, and has none"
            at = Position(each.line, 0)
            yield Diagnostic(each.path, at, None, "unimplemented", message, "information")


def gaps_between_levels(standings: Iterable[Standing]) -> Iterator[Diagnostic]:
    for standing in standings:
        each = standing.requirement
        for gap in standing.gaps:
            # Where `Needs` lacks a level, `unimplemented` names it.
            if each.line and not (gap == "unrefined" and standing.lacks):
                at, message = Position(each.line, 0), f"{each.id} {LEVEL_GAPS[gap]}"
                yield Diagnostic(each.path, at, None, gap, message, "information")


def untraced_code(snapshot: Snapshot) -> Untraced:
    """For a ready snapshot. Without requirements nothing counts as untraced."""
    sources = snapshot.sources
    if not sources.requirements.requirements or not snapshot.relations:
        return Untraced(snapshot)
    gaps = untraced(snapshot)
    groups = grouped(gaps, sources, snapshot.relations)
    # It may outlive its snapshot's ranking, and must not keep that in memory.
    bare = Snapshot(sources, suggestions=snapshot.suggestions)
    return Untraced(bare, groups, len(gaps.methods), len(gaps.significant))


def worth_showing(found: Untraced, open_paths: Set[str]) -> list[Diagnostic]:
    """All in open files, and the weightiest elsewhere, as far as the settings allow."""
    scope = found.snapshot.sources.settings.untraced.scope
    if scope == "off":
        return []
    shown = found.findings(gap for gap in found.gaps if gap.path in open_paths)
    if scope == "workspace":
        is_cut = len(found.gaps) - len(shown) > MOST_IN_CLOSED_FILES
        closed = (gap for gap in found.gaps if gap.path not in open_paths)
        shown += found.findings(islice(closed, MOST_IN_CLOSED_FILES))
        shown += [_total(found)] if is_cut else []
    return shown


def _total(found: Untraced) -> Diagnostic:
    """For editors that show nothing of the server's status."""
    sources = found.snapshot.sources
    message = (
        f"{found.methods:,} of {count(found.significant, 'method')} with logic are untraced. "
        f"Outside open files only the {MOST_IN_CLOSED_FILES} weightiest places are marked; "
        "`reqlens untraced` lists all"
    )
    path, severity = sources.requirements.requirements[0].path, sources.settings.untraced.severity
    return Diagnostic(path, Position(1, 0), None, "more-untraced", message, severity)


def _of_problem(problem: Finding) -> Diagnostic:
    at = Position(problem.line or 1, 0)
    return Diagnostic(problem.path, at, None, problem.code, problem.message, problem.severity)


def _of_link(link: ConfirmedLink[End], sources: Sources) -> Diagnostic:
    subject = f"The link to {link.requirement}" if link.requirement else "The exemption"
    if link.is_refinement:
        subject = f"The link from {link.requirement} to {name_of(link.end)}"
    message = f"{subject} is {link.state}: {link.trouble}"
    end = link.proposal or link.end
    if not isinstance(end, RequirementEnd) and (declaration := sources.codebase.find(end)):
        at, name = declaration.name_at, declaration.name
        return Diagnostic(end.path, at, name, link.state, message, "warning")
    by_id = sources.requirements.by_id
    child = by_id.get(name_of(end)) if link.is_refinement else None
    requirement = child or by_id.get(link.requirement)
    if requirement and requirement.line:
        path, line = requirement.path, requirement.line
    else:
        path, line = (
            sort_key(end)[0] if sort_key(end)[0] in sources.codebase.files else LEDGER.path,
            1,
        )
    return Diagnostic(path, Position(line, 0), None, link.state, message, "warning")


def _of_gap(gap: Gap, snapshot: Snapshot) -> Diagnostic:
    declaration, severity = gap.declaration, snapshot.sources.settings.untraced.severity
    message = f"No requirement traces to {declaration.name}"
    if not declaration.is_method:
        message += f", which has {count(gap.methods, 'method')} with logic"
    owner = code_end(gap.path, declaration.owner) if declaration.is_method else gap.end
    if suggested := traces_of_code(snapshot, owner):
        message += f". Confirming {suggested[0].requirement} on {owner.short_name} would cover it"
    return Diagnostic(
        gap.path, declaration.name_at, declaration.name, "untraced", message, severity
    )
