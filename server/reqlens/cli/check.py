"""`reqlens check`"""

import argparse
import json
import sys
from collections import Counter

from reqlens.base.problems import InputError
from reqlens.base.settings import CheckSettings
from reqlens.base.text import count
from reqlens.cli.output import Columns, Row, say, warn, write_rows
from reqlens.cli.workspace import insist_on_requirements, read_sources
from reqlens.engine.sources import Sources
from reqlens.features.baseline import BASELINE, read_baseline, write_baseline
from reqlens.features.check import (
    RULES,
    Failure,
    failures,
    level_notices,
    obstacles,
    unwatched_notice,
)
from reqlens.features.coverage import Coverage

_KEYS = ("rule", "requirement", "need", "name", "path", "line", "message")
_TABLE: Columns = {
    "Rule": lambda row: row["rule"],
    "Place": lambda row: f"{row['path']}:{row['line'] or 1}",
    "Message": lambda row: row["message"],
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    forms = ("text", "table", "jsonl", "csv", "sarif")
    parser.add_argument("--format", choices=forms, default="text")
    parser.add_argument(
        "--require-tests", action="store_true", help="also fail on requirements with no test"
    )
    parser.add_argument(
        "--require-confirmed-code",
        action="store_true",
        help="also fail on methods with logic that no confirmed link accounts for",
    )
    parser.add_argument(
        "--require-levels",
        action="store_true",
        help="also fail on requirements that nothing refines, or that nothing asked for",
    )
    baseline = parser.add_mutually_exclusive_group()
    baseline.add_argument(
        "--write-baseline", action="store_true", help=f"accept today's gaps in {BASELINE.path}"
    )
    baseline.add_argument("--no-baseline", action="store_true", help="fail on accepted gaps too")


def run(arguments: argparse.Namespace) -> int:
    sources = read_sources(arguments)
    _insist_on_input(sources)
    settings = sources.settings.check
    rules = CheckSettings(
        require_tests=arguments.require_tests or settings.require_tests,
        require_confirmed_code=arguments.require_confirmed_code or settings.require_confirmed_code,
        require_levels=arguments.require_levels or settings.require_levels,
    )
    found = failures(sources, rules, Coverage(sources))
    baseline = set() if arguments.no_baseline else read_baseline(sources.root)
    # A rule that is off today has not had its gaps closed.
    is_off: dict[str, bool] = {
        "untested": not rules.require_tests,
        "unconfirmed-code": not rules.require_confirmed_code,
        "unrefined": not rules.require_levels,
        "unasked": not rules.require_levels,
    }
    dormant = {gap for gap in baseline if is_off.get(gap.rule)}
    gaps = {each.gap for each in found if each.may_be_accepted}
    if arguments.write_baseline:
        baseline = gaps | dormant
        write_baseline(sources.root, baseline)
        warn(f"wrote {count(len(baseline), 'gap')} to {BASELINE.path}; commit it")
    new = [each for each in found if not each.is_accepted(baseline)]
    _write(new, arguments.format, sources)
    if closed := baseline - gaps - dormant:
        warn(f"the baseline lists {count(len(closed), 'closed gap')}; --write-baseline drops such")
    if notice := unwatched_notice(sources):
        warn(notice)
    for notice in level_notices(sources, rules):
        warn(f"{notice}; --require-levels fails on such")
    tell = say if arguments.format in ("text", "table") else warn
    tell(_verdict(new, len(found) - len(new), sources))
    return 1 if new else 0


def _insist_on_input(sources: Sources) -> None:
    insist_on_requirements(sources)
    for problem in sources.problems:
        if problem.severity == "warning":
            warn(problem)
    if causes := obstacles(sources):
        for cause in causes[:-1]:
            warn(cause)
        raise InputError(causes[-1])


def _write(found: list[Failure], form: str, sources: Sources) -> None:
    if form == "sarif":
        from reqlens.cli.sarif import sarif_log

        sys.stdout.write(json.dumps(sarif_log(found, sources.root), indent=2) + "\n")
    elif form == "text":
        for failure in found:
            say(str(failure).replace("\n", " "))
    else:
        write_rows(map(_row, found), _KEYS, _TABLE, form)


def _row(failure: Failure) -> Row:
    gap = failure.gap
    about = {"requirement": gap.requirement, "need": gap.need, "name": gap.name}
    place = {"path": failure.path, "line": failure.line, "message": failure.message}
    return {"rule": gap.rule, **{key: value or None for key, value in about.items()}, **place}


def _verdict(new: list[Failure], accepted: int, sources: Sources) -> str:
    evidence = sources.evidence
    scope = (
        f"Checked {count(len(sources.requirements.requirements), 'requirement')}, "
        f"{count(len(evidence.links) + len(evidence.refinements), 'link')} and "
        f"{count(len(sources.codebase.files), 'Java file')}"
    )
    scope += f"; the baseline accepts {count(accepted, 'gap')}" * bool(accepted)
    by_rule = Counter(each.gap.rule for each in new)
    causes = ", ".join(f"{by_rule[rule]:,} {rule}" for rule in RULES if by_rule[rule])
    advice = " `reqlens review` walks through the links." * bool(
        by_rule["suspect"] + by_rule["broken"]
    )
    return f"Failed: {causes}. {scope}.{advice}" if new else f"Passed. {scope}."
