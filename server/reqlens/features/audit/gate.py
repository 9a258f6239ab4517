"""The verdict of `check`: the rules' findings, less those that the baseline accepts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from reqlens.base.problems import Finding, InputError
from reqlens.base.settings import SETTINGS_FILE, CheckSettings
from reqlens.base.text import count
from reqlens.code.ends import without_parameters
from reqlens.engine.sources import Sources
from reqlens.features.audit.baseline import (
    BASELINE,
    entry_for,
    is_accepted,
    may_be_accepted,
    read_baseline,
)
from reqlens.features.audit.rules import RULES, as_breach, breaches, rules_that_are_off, some_of
from reqlens.features.coverage import Coverage, level_gaps
from reqlens.links.records import VERDICTS

# `write` accepts all of today's findings that a baseline can.
BaselineUse = Literal["read", "ignore", "write"]


class GateResult(Struct, frozen=True):
    # It has passed if there is none.
    failures: list[Finding]
    # What fails nothing, and is worth knowing.
    notices: list[str]
    summary: str


def check(sources: Sources, rules: CheckSettings, use: BaselineUse = "read") -> GateResult:
    """`rules` can only add to those of the settings."""
    if causes := obstacles(sources):
        raise InputError(causes[-1])
    settings = sources.settings.check
    rules = replace(
        settings,
        require_tests=rules.require_tests or settings.require_tests,
        require_confirmed_code=rules.require_confirmed_code or settings.require_confirmed_code,
        require_levels=rules.require_levels or settings.require_levels,
    )
    if rules.require_confirmed_code and (doubts := _doubts(sources, "code")):
        raise InputError(doubts[0])
    found = breaches(sources, rules, Coverage(sources))
    baseline = set() if use == "ignore" else read_baseline(sources.root)
    # A rule that is off today has not had its findings mended.
    off = rules_that_are_off(rules)
    still_true = {entry for entry in baseline if entry.rule in off}
    still_true |= {entry_for(each) for each in found if may_be_accepted(each)}
    notices = []
    if use == "write":
        baseline = still_true
        BASELINE.write(sources.root, sorted(still_true))
        notices.append(f"wrote {count(len(baseline), 'gap')} to {BASELINE.path}; commit it")
    if closed := len(baseline - still_true):
        notices.append(
            f"the baseline lists {count(closed, 'closed gap')}; --write-baseline drops such"
        )
    if not rules.require_watched:
        notices += unwatched_notices(sources)
    notices += reach_notices(sources)
    notices += _marker_notices(sources)
    if not rules.require_levels:
        notices += _level_notices(sources)
    failures = [each for each in found if not is_accepted(each, baseline)]
    accepted = [each for each in found if is_accepted(each, baseline)]
    return GateResult(failures, notices, _summary(failures, accepted, sources))


def obstacles(sources: Sources) -> list[str]:
    """Why there can be no verdict. A check that checked nothing, or not all, never passes."""
    errors = (each for each in sources.problems if each.severity == "error")
    # That a file has no requirements is an error only if it was named.
    gaps = RULES.keys() - {"no-requirements"}
    if unread := [str(each) for each in errors if each.code not in gaps]:
        return unread
    if doubts := _doubts(sources, "requirements") + _doubts(sources, "markers"):
        return doubts
    if not sources.codebase.java_paths:
        return [f"no Java files in {sources.root.name}"]
    evidence = sources.evidence
    has_unknown_ids = any(each.severity == "error" for each in evidence.unknown_ids)
    has_links = evidence.links or has_unknown_ids or evidence.disputed
    if not has_links and not any(each.expects_code for each in sources.requirements.requirements):
        return [
            "nothing to check: there is no link, and no requirement asks for code; remove the "
            "status from each draft that you approve, or link code with `reqlens review`"
        ]
    return []


def warnings(sources: Sources) -> list[Finding]:
    """Flaws of the input that neither fail the gate nor stop it."""
    problems = (each for each in sources.problems if each.code not in RULES)
    return [
        each for each in (*problems, *sources.evidence.unknown_ids) if each.severity == "warning"
    ]


def unaccepted(problems: Iterable[Finding], sources: Sources) -> list[Finding]:
    """Less those that the baseline accepts. That it cannot be read is for `check` to say."""
    baseline = set(BASELINE.read(sources.root)[0])
    return [each for each in problems if not is_accepted(as_breach(each, sources), baseline)]


def unwatched_notices(sources: Sources) -> list[str]:
    """One, unless every link is watched."""
    if not (number := len(sources.evidence.unwatched)):
        return []
    return [
        f"{count(number, 'link')} {'is' if number == 1 else 'are'} not watched for changes; "
        "`reqlens watch` records the fingerprints"
    ]


def _doubts(sources: Sources, content: str) -> list[str]:
    """Git may track a file that a rule ignores. Without git there is that verdict, or none."""
    paths = [path for path, found in sources.left_out().items() if found == content]
    message = (
        f"an ignore rule hides {content} in {some_of(paths)}, and git cannot say here whether that "
        f"is tracked; make the rule spare it, or list it under `java.exclude` in {SETTINGS_FILE}"
    )
    return [message] if paths else []


def _marker_notices(sources: Sources) -> Iterator[str]:
    codebase = sources.codebase
    markers = (each for path in codebase.marked_paths for each in codebase.files[path].markers)
    if sources.settings.java.marker and all(each.dialect != "own" for each in markers):
        yield f"the `marker` pattern in {SETTINGS_FILE} matches no comment and no annotation"


def reach_notices(sources: Sources) -> Iterator[str]:
    """Of the links that watch less than their code relies on."""
    links = sources.evidence.links
    if number := sum(link.is_narrow and link.state == "confirmed" for link in links):
        yield f"`reqlens watch` would widen {count(number, 'link')} to what the code relies on"
    if cut := [without_parameters(link.end) for link in links if link.is_cut]:
        yield (
            f"only the nearest code is watched for {count(len(cut), 'link')}, on "
            f"{some_of([*dict.fromkeys(cut)])}; link the rules that lie further away by themselves"
        )


def _level_notices(sources: Sources) -> Iterator[str]:
    """Gaps between levels fail nothing unasked, since most formats allow them."""
    names = defaultdict(list)
    for requirement in sources.requirements.requirements:
        for gap in level_gaps(requirement, sources):
            names[gap].append(requirement.id)
    for found, lack in (
        (names["unrefined"], "nothing refines"),
        (names["unasked"], "nothing asked for"),
    ):
        if found:
            number = count(len(found), "requirement")
            yield f"{lack} {number}: {some_of(found)}; --require-levels fails on such"


def _summary(failures: list[Finding], accepted: list[Finding], sources: Sources) -> str:
    evidence = sources.evidence
    scope = (
        f"Checked {count(len(sources.requirements.requirements), 'requirement')}, "
        f"{count(len(evidence.links) + len(evidence.refinements), 'link')} and "
        f"{count(len(sources.codebase.java_paths), 'Java file')}"
    )
    if exempt := sum(not each.expects_code for each in sources.requirements.requirements):
        scope += f"; {exempt:,} {'asks' if exempt == 1 else 'ask'} for no code"
    waived = Counter(each.verdict for each in evidence.assessments.values() if each.waives)
    scope += "".join(f"; {number:,} {VERDICTS[name]}" for name, number in sorted(waived.items()))
    if accepted:
        scope += f"; the baseline accepts {count(len(accepted), 'gap')}"
    if violated := [each.requirement for each in accepted if each.code == "violated"]:
        scope += f", among them the violation of {some_of(violated)}"
    if not failures:
        return f"Passed. {scope}."
    by_rule = Counter(each.code for each in failures)
    causes = ", ".join(f"{by_rule[rule]:,} {rule}" for rule in RULES if by_rule[rule])
    sentences = [f"Failed: {causes}.", f"{scope}."]
    if by_rule["unwatched"]:
        sentences.append("Run `reqlens watch`, and commit the ledger.")
    if by_rule["suspect"] or by_rule["broken"]:
        sentences.append("`reqlens review` shows what changed.")
    return " ".join(sentences)
