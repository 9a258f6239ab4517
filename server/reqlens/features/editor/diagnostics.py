"""What the editor underlines."""

from collections.abc import Iterable, Iterator, Set
from itertools import islice

from msgspec.structs import replace

from reqlens.base.problems import Finding
from reqlens.base.text import count
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.audit.rules import unwatched_findings, verdict_findings
from reqlens.features.coverage import LEVEL_GAPS
from reqlens.features.editor.overview import Standing
from reqlens.features.places import place_of_element, place_to_underline
from reqlens.features.untraced.code import CANNOT_TELL, Untraced, UntracedCode
from reqlens.links.ends import End
from reqlens.links.model import ConfirmedLink

MOST_IN_CLOSED_FILES = 200
_MOST_RELATED = 10


def flaws(sources: Sources) -> Iterator[Finding]:
    """Those of the input and of confirmed links. They need no ranking."""
    yield from sources.problems
    if not sources.requirements.requirements:
        return
    yield from sources.evidence.unknown_ids
    for link in sources.evidence.everything:
        if link.state != "confirmed":
            yield _of_link(link, sources)
    yield from (replace(each, severity="warning") for each in verdict_findings(sources))
    if sources.settings.check.require_watched:
        yield from unwatched_findings(sources, "information")


def unimplemented(standings: Iterable[Standing]) -> Iterator[Finding]:
    for standing in standings:
        each = standing.requirement
        # A business need lacks children before it lacks code.
        is_said = "unrefined" in standing.gaps and not standing.lacks
        if standing.state == "missing" and each.line and not is_said:
            message = f"{each.id} has no confirmed or suggested implementation"
            if standing.lacks:
                message = f"{each.id} needs {' and '.join(standing.lacks)}, and has none"
            yield Finding(each.path, each.line, "unimplemented", message, "information")


def gaps_between_levels(standings: Iterable[Standing]) -> Iterator[Finding]:
    for standing in standings:
        each = standing.requirement
        for gap in standing.gaps:
            # Where `Needs` lacks a level, `unimplemented` names it.
            if each.line and not (gap == "unrefined" and standing.lacks):
                message = f"{each.id} {LEVEL_GAPS[gap]}"
                yield Finding(each.path, each.line, gap, message, "information")


def untraced_to_show(snapshot: Snapshot, found: Untraced, open_paths: Set[str]) -> list[Finding]:
    """All in open files, and the weightiest elsewhere, as far as the settings allow."""
    scope = snapshot.sources.settings.untraced.scope
    if scope == "off":
        return []
    sources = snapshot.sources
    if found.cannot_tell:
        return [_on_the_requirements(sources, "untraced-unknown", CANNOT_TELL)]
    shown = list(found.features(open_paths, _MOST_RELATED))
    if scope == "workspace":
        closed = (each for each in found.features() if each.path not in open_paths)
        shown += islice(closed, MOST_IN_CLOSED_FILES)
    findings = [untraced_finding(sources, each) for each in shown]
    # For editors that show nothing of the server's status.
    if scope == "workspace" and len(shown) < len(found.groups):
        message = (
            f"{found.methods:,} of {count(found.significant, 'method')} with logic are untraced. "
            f"Outside open files only the {MOST_IN_CLOSED_FILES} weightiest places are marked; "
            "`reqlens untraced` lists all"
        )
        findings.append(_on_the_requirements(sources, "more-untraced", message))
    return findings


def untraced_finding(sources: Sources, code: UntracedCode) -> Finding:
    subject = code.declaration.name
    if code.package:
        subject = f"the package {code.package} ({count(code.methods, 'method')})"
    elif code.others:
        subject += f" and what belongs to it ({count(code.methods, 'method')})"
    *others, last = (f"“{word}”" for word in code.words)
    words = f"{', '.join(others)} or {last}" if others else last
    message = f"No requirement traces to {subject}: none speaks of {words}"
    place = place_of_element(code.path, code.declaration)
    related = tuple(
        place_of_element(each.path, each.declaration).finding("untraced", each.end.short_name)
        for each in code.members
    )
    finding = place.finding("untraced", message, sources.settings.untraced.severity)
    return replace(finding, related=related)


def _on_the_requirements(sources: Sources, code: str, message: str) -> Finding:
    path = sources.requirements.requirements[0].path
    return Finding(path, 1, code, message, sources.settings.untraced.severity)


def _of_link(link: ConfirmedLink[End], sources: Sources) -> Finding:
    if link.is_refinement:
        subject = f"The link from {link.requirement} to {link.end.short_name}"
    elif link.requirement:
        subject = f"The link to {link.requirement}"
    else:
        subject = "The exemption"
    message = f"{subject} is {link.state}: {link.trouble}"
    return place_to_underline(sources, link).finding(link.state, message, "warning")
