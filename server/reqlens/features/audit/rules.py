"""The gate's rules."""

from collections.abc import Iterator

from msgspec.structs import replace

from reqlens.base.problems import Finding, Severity
from reqlens.base.settings import CheckSettings
from reqlens.base.text import shorten
from reqlens.engine.sources import Sources
from reqlens.features.audit.causes import Suspicion, finding_of, suspicions
from reqlens.features.audit.openfasttrace import flaws_of_items
from reqlens.features.coverage import LEVEL_GAPS, Coverage, Side, level_gaps
from reqlens.features.links import pair_name
from reqlens.features.places import place_of_change, place_of_link, place_of_marker, place_to_mend
from reqlens.links.changes import is_untouched
from reqlens.links.ends import End, name_of, sort_key
from reqlens.links.ledger import LEDGER
from reqlens.links.model import ConfirmedLink, is_test_role
from reqlens.links.properties import Configuration
from reqlens.links.records import VERDICTS
from reqlens.requirements.model import Requirement

RULES = {
    "suspect": "The requirement, the code or what it relies on changed since it was confirmed.",
    "broken": "The code or the requirement of a confirmed link no longer exists.",
    "disputed": "Two branches decided differently on one link.",
    "unwatched": "No fingerprint is recorded for a marker or a declared parent.",
    "unparsed": "A file with links has Java that cannot be parsed.",
    "unknown-requirement": "A marker names no requirement, or several.",
    "duplicate-id": "Two requirements have the same id.",
    "unread-line": "A line looks like the requirements around it, and was not read.",
    "unread-statement": "A statement that demands something is in no requirement.",
    "unread-section": "Text of a specification is in no requirement, and is no front matter.",
    "guessed-requirements": "How a file is cut into requirements is a guess, and is not settled.",
    "unread-folder": "A symbolic link leads to a folder outside the workspace.",
    "partial-export": "An export lacks some of its requirements.",
    "skipped-sheet": "A sheet that may hold requirements was not read.",
    "missing-id": "An entry of a table or an export has no id.",
    "no-requirements": "A file that should hold requirements gives none.",
    "orphaned": "An OpenFastTrace item covers one that does not exist.",
    "cycle": "An OpenFastTrace item covers itself, directly or through others.",
    "outdated-forward": "An OpenFastTrace forward names another revision of its item.",
    "unimplemented": "A requirement has no confirmed implementation.",
    "partial": "A person found a requirement only partly met.",
    "violated": "A person found that the code violates a requirement.",
    "unmet-need": "A requirement lacks coverage that its Needs asks for.",
    "untested": "A requirement has no confirmed test.",
    "unconfirmed-code": "A method with logic is tied to no requirement.",
    "unrefined": "No lower-level requirement refines a higher-level one.",
    "unasked": "No higher-level requirement asked for a lower-level one.",
}
_MOST_NAMED = 5


def breaches(sources: Sources, rules: CheckSettings, coverage: Coverage) -> list[Finding]:
    """All that breaks a rule, whatever the baseline accepts."""
    evidence = sources.evidence
    found = [_of_suspicion(each, sources) for each in suspicions(sources)]
    found += [_of_link(link, sources) for link in evidence.everything if link.state == "broken"]
    found += verdict_findings(sources)
    found += _of_unparsed_files(sources)
    if rules.require_watched:
        found += unwatched_findings(sources, "error")
    found += [each for each in evidence.unknown_ids if each.severity == "error"]
    found += [as_breach(each, sources) for each in sources.problems if each.code in RULES]
    found += flaws_of_items(sources.requirements)
    for requirement in sources.requirements.requirements:
        found += _of_requirement(requirement, sources, coverage, rules)
    if rules.require_confirmed_code:
        found += _of_unconfirmed_code(sources)
    return found


def as_breach(problem: Finding, sources: Sources) -> Finding:
    return replace(problem, severity="error", subject_path=sources.portable(problem.path))


def rules_that_are_off(rules: CheckSettings) -> set[str]:
    is_on = {
        "untested": rules.require_tests,
        "unconfirmed-code": rules.require_confirmed_code,
        "unrefined": rules.require_levels,
        "unasked": rules.require_levels,
    }
    return {rule for rule in is_on if not is_on[rule]}


def unwatched_findings(sources: Sources, severity: Severity) -> Iterator[Finding]:
    for link in sources.evidence.unwatched:
        if link.state == "confirmed":
            place = place_of_link(sources, link)
            if link.markers:
                place = place_of_marker(place.path, link.markers[0])
            sides = pair_name(link.requirement, link.end)
            message = f"{sides}: a change would go unnoticed; run `reqlens watch`"
            yield _about(link, place.finding("unwatched", message, severity))


def verdict_findings(sources: Sources) -> Iterator[Finding]:
    """Verdicts that are suspect or broken, and those that say that a requirement is not met."""
    for name, each in sources.evidence.assessments.items():
        requirement = sources.requirements.by_id.get(name)
        path, line = (requirement.path, requirement.line) if requirement else (LEDGER.path, None)
        if each.trouble:
            message = f"the verdict “{VERDICTS[each.verdict]}” on {name}: {each.trouble}"
            yield Finding(path, line, each.state, message, "error", name)
        elif not each.waives:
            message = f"{name} is {each.summary} ({each.decision.origin})"
            yield Finding(path, line, each.verdict, message, "error", name)


def as_line(finding: Finding) -> str:
    return f"{finding.location}: {finding.code}: {finding.message}"


def some_of(names: list[str]) -> str:
    listed = ", ".join(names[:_MOST_NAMED])
    return f"{listed}, …" if len(names) > _MOST_NAMED else listed


def _of_suspicion(suspicion: Suspicion, sources: Sources) -> Finding:
    links = suspicion.links
    if len(links) == 1:
        return _of_link(links[0], sources)
    pairs = tuple((link.requirement, name_of(link.end)) for link in links)
    return replace(_about(links[0], finding_of(suspicion, sources)), links=pairs)


def _of_unparsed_files(sources: Sources) -> Iterator[Finding]:
    """After a syntax error, a method can take in its neighbours or lose its own end."""
    files = sources.codebase.files
    paths = {
        link.end.path
        for link in sources.evidence.links
        if not (link.decision and is_untouched(link.decision.reach, link.end, sources.codebase))
    }
    changes = (each for link in sources.evidence.links for each in link.changes)
    configuration = Configuration(sources.codebase)
    for path in sorted({each.path for each in changes if each.how == "set"}):
        if configuration.is_damaged(path):
            message = "cannot be parsed, so any property in it may have changed"
            yield Finding(path, 1, "unparsed", message, subject_path=path)
    for path in sorted(paths):
        if path in files and files[path].is_damaged:
            lines = [each.name_at.line for each in files[path].declarations if each.is_damaged]
            message = "has links, and Java that cannot be parsed, so they may watch the wrong code"
            yield Finding(path, lines[-1] if lines else 1, "unparsed", message, subject_path=path)


def _of_link(link: ConfirmedLink[End], sources: Sources) -> Finding:
    message = f"{pair_name(link.requirement, link.end)}: {link.trouble}"
    place = place_to_mend(sources, link)
    if "reach" in link.causes:
        cause = place_of_change(sources, next(each for each in link.changes if not each.is_own))
        if cause.at and cause.path != place.path:
            message += f"; see {cause.path}:{cause.line}"
    return _about(link, place.finding(link.state, message))


def _about(link: ConfirmedLink[End], finding: Finding) -> Finding:
    path, name = sort_key(link.end)
    return replace(finding, requirement=link.requirement, subject_name=name, subject_path=path)


def _of_requirement(
    requirement: Requirement, sources: Sources, coverage: Coverage, rules: CheckSettings
) -> Iterator[Finding]:
    name = requirement.id
    gaps = level_gaps(requirement, sources)

    def breach(rule: str, complaint: str, need: str = "") -> Finding:
        title = shorten(requirement.title, 50)
        message = f"{name} ({title}) {complaint}" if title else f"{name} {complaint}"
        return Finding(requirement.path, requirement.line, rule, message, "error", name, need)

    def missing(rule: str, side: Side) -> Iterator[Finding]:
        if coverage.cover(name, side) == "missing":
            complaint = f"has no confirmed {side}"
            if children := coverage.lacking_children(name, side):
                complaint += f"; children that lack one: {some_of(children)}"
            elif "unrefined" in gaps:
                complaint += ", and nothing refines it"
            yield breach(rule, complaint)

    for need in coverage.unmet_needs(name):
        yield breach("unmet-need", f"needs {need}, and has none", need)
    # Where `Needs` speaks, a lack further down is reported there and not again on every level.
    if not requirement.needs and name not in sources.evidence.assessments:
        yield from missing("unimplemented", "implementation")
    if rules.require_tests and not any(map(is_test_role, requirement.needs or ())):
        yield from missing("untested", "test")
    if rules.require_levels:
        yield from (breach(gap, LEVEL_GAPS[gap]) for gap in gaps)


def _of_unconfirmed_code(sources: Sources) -> Iterator[Finding]:
    # Only this rule needs the relations of all code, and the libraries that work them out.
    from reqlens.features.unconfirmed import unconfirmed

    for method in unconfirmed(sources).methods:
        end = method.end
        message = f"{end.short_name} has no confirmed requirement"
        line = method.declaration.name_at.line
        yield Finding(
            end.path,
            line,
            "unconfirmed-code",
            message,
            subject_name=end.name,
            subject_path=end.path,
        )
