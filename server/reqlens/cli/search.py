"""`reqlens search`"""

import argparse

from reqlens.base.problems import InputError
from reqlens.cli import rows
from reqlens.cli.output import Columns, add_format, positive, warn, write_rows
from reqlens.cli.workspace import open_refresh, report_problems
from reqlens.features.requirements import is_like_an_id, requirement_meant
from reqlens.features.search import NO_GOOD_MATCH, find_code, matched_well

_KEYS = ("path", "line", "method", "type", "score", "status", "reasons", "field")
_TABLE: Columns = {
    "Score": rows.score_cell,
    "Code": rows.code_cell,
    "Place": rows.place_cell,
    "Why": rows.reasons_cell,
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="TEXT_OR_ID")
    parser.add_argument("--top", type=positive, default=10, metavar="N", help="default: 10")
    add_format(parser)


def run(arguments: argparse.Namespace) -> None:
    query = " ".join(arguments.query)
    if not query.strip():
        raise InputError("there is nothing to search for")
    with open_refresh(arguments) as refresh:
        is_id = requirement_meant(query, refresh.sources.requirements)
        snapshot = refresh.ready() if is_id else refresh.searchable()
    report_problems(snapshot.sources)
    links = find_code(snapshot, query, arguments.top)
    if not is_id and is_like_an_id(query, snapshot.sources.requirements):
        warn(f"No requirement has the id {query}.")
    elif not matched_well(links):
        warn(f"{NO_GOOD_MATCH} These are the nearest." if links else NO_GOOD_MATCH)
    found = ({**rows.link_code_fields(link), **rows.link_fields(link)} for link in links)
    write_rows(found, _KEYS, _TABLE, arguments.format)
