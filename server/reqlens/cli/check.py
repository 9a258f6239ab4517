"""`reqlens check`"""

import argparse
import json
import sys
from pathlib import Path

from reqlens.base.problems import Finding
from reqlens.base.settings import CheckSettings
from reqlens.cli.output import Columns, Row, say, warn, write_rows
from reqlens.cli.workspace import insist_on_requirements, read_sources
from reqlens.features.audit.baseline import BASELINE
from reqlens.features.audit.gate import check, obstacles, warnings
from reqlens.features.audit.rules import as_line
from reqlens.features.audit.untracked import insist_on_tracked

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
    parser.add_argument(
        "--require-tracked",
        action="store_true",
        help="give no verdict that rests on a file which git does not track; for a commit hook",
    )
    baseline = parser.add_mutually_exclusive_group()
    baseline.add_argument(
        "--write-baseline",
        dest="baseline",
        action="store_const",
        const="write",
        help=f"accept today's gaps in {BASELINE.path}",
    )
    baseline.add_argument(
        "--no-baseline",
        dest="baseline",
        action="store_const",
        const="ignore",
        help="fail on accepted gaps too",
    )
    parser.set_defaults(baseline="read")


def run(arguments: argparse.Namespace) -> int:
    sources = read_sources(arguments)
    insist_on_requirements(sources)
    if arguments.require_tracked:
        insist_on_tracked(sources)
    for warning in (*warnings(sources), *obstacles(sources)[:-1]):
        warn(warning)
    rules = CheckSettings(
        require_tests=arguments.require_tests,
        require_confirmed_code=arguments.require_confirmed_code,
        require_levels=arguments.require_levels,
    )
    result = check(sources, rules, arguments.baseline)
    _write(result.failures, arguments.format, sources.root)
    for notice in result.notices:
        warn(notice)
    if arguments.format in ("text", "table"):
        say(result.summary)
    else:
        warn(result.summary)
    return 1 if result.failures else 0


def _write(findings: list[Finding], form: str, root: Path) -> None:
    if form == "sarif":
        from reqlens.cli.sarif import sarif_log

        sys.stdout.write(json.dumps(sarif_log(findings, root), indent=2) + "\n")
    elif form == "text":
        # One command mends all of those, and they would push the real faults off the screen.
        for finding in sorted(findings, key=lambda each: each.code != "unwatched"):
            say(as_line(finding))
    else:
        write_rows(map(_row, findings), _KEYS, _TABLE, form)


def _row(finding: Finding) -> Row:
    return {
        "rule": finding.code,
        "requirement": finding.requirement or None,
        "need": finding.need or None,
        "name": finding.subject_name or None,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "links": [{"requirement": name, "name": end} for name, end in finding.links],
    }
