"""`reqlens trace`"""

import argparse

from reqlens.cli import rows
from reqlens.cli.opening import read_ranked
from reqlens.cli.output import Columns, Row, add_format, positive, warn, write_rows
from reqlens.features.links import Trace
from reqlens.features.trace import trace_all
from reqlens.text import shorten

_MOST_NAMED = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--level", choices=("method", "file"), default="method")
    parser.add_argument("--include-tests", action="store_true", help="suggest test code too")
    parser.add_argument(
        "--top",
        type=positive,
        default=0,
        metavar="N",
        help="fill each requirement's list up to N rows with candidates below the cut-off",
    )
    add_format(parser)


def run(arguments: argparse.Namespace) -> None:
    snapshot = read_ranked(arguments)
    codebase, by_id = snapshot.sources.codebase, snapshot.sources.requirements.by_id
    by_file, unlinked = arguments.level == "file", dict.fromkeys(by_id)

    def row_of(trace: Trace) -> Row:
        if trace.status != "candidate":
            unlinked.pop(trace.requirement, None)
        code = {"path": trace.target.path} if by_file else rows.code_fields(trace.target, codebase)
        return {"requirement": trace.requirement, **code, **rows.trace_fields(trace)}

    last = ""

    def requirement_cell(row: Row) -> str:
        nonlocal last
        is_new, last = row["requirement"] != last, row["requirement"]
        return f"{last} {shorten(by_id[last].title, 24)}" if is_new else ""

    code: Columns = {"File": lambda row: row["path"]} if by_file else {"Code": rows.code_cell}
    table: Columns = {
        "Requirement": requirement_cell,
        "Status": lambda row: row["status"],
        "Score": rows.score_cell,
        **code,
        "Why": rows.reasons_cell,
    }
    place = ("path",) if by_file else ("path", "line", "method", "type")
    keys = ("requirement", *place, "score", "status", "kind", "reasons")
    traces = trace_all(snapshot, arguments.level, arguments.include_tests, arguments.top)
    write_rows(map(row_of, traces), keys, table, arguments.format)
    if unlinked and arguments.format == "table":
        more = f" and {len(unlinked) - _MOST_NAMED} more" * (len(unlinked) > _MOST_NAMED)
        warn(f"no code found for {', '.join(list(unlinked)[:_MOST_NAMED])}{more}")
