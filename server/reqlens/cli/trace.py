"""`reqlens trace`"""

import argparse
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.base.text import shorten
from reqlens.cli import rows
from reqlens.cli.output import Columns, Row, absolute, add_format, positive, warn, write_rows
from reqlens.cli.workspace import insist_on_requirements, open_sources, read_ranked
from reqlens.engine.children import children_among
from reqlens.engine.models import models_for
from reqlens.features.links import Link
from reqlens.features.targets import read_both_levels, trace_targets
from reqlens.features.trace import needing_code, trace_all, trace_levels, unlinked_among
from reqlens.requirements.model import Requirement, RequirementSet
from reqlens.runtime.cache import Cache, cache_folder

_MOST_NAMED = 10
_VERDICT_KEYS = ("score", "status", "kind", "reasons")
_FILE_KEYS = ("requirement", "path", *_VERDICT_KEYS)
_CODE_KEYS = ("requirement", "path", "line", "method", "type", *_VERDICT_KEYS, "field")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--level",
        choices=("method", "file", "requirement"),
        help="`requirement` lists the links between the project's levels (default: method)",
    )
    parser.add_argument("--include-tests", action="store_true", help="suggest test code too")
    parser.add_argument(
        "--targets",
        type=absolute,
        action="append",
        metavar="PATH",
        help="trace to the lower-level requirements in this file or folder, not to code",
    )
    parser.add_argument(
        "--top",
        type=positive,
        default=0,
        metavar="N",
        help="fill each requirement's list up to N rows with candidates below the cut-off",
    )
    add_format(parser)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.targets and arguments.level != "requirement":
        _to_code(arguments)
    elif arguments.level in ("method", "file") or arguments.include_tests:
        raise InputError("--include-tests, and --level method or file, are only for links to code")
    elif arguments.targets:
        _to_targets(arguments)
    elif arguments.top:
        raise InputError("between requirements, --top needs --targets")
    else:
        _between_levels(arguments)


def _to_code(arguments: argparse.Namespace) -> None:
    snapshot = read_ranked(arguments)
    links = trace_all(snapshot, arguments.level or "method", arguments.include_tests, arguments.top)
    by_file = arguments.level == "file"

    def row_of(link: Link) -> Row:
        code = {"path": link.place.path} if by_file else rows.link_code_fields(link)
        return {"requirement": link.requirement, **code, **rows.link_fields(link)}

    column: Columns = {"File": lambda row: row["path"]} if by_file else {"Code": rows.code_cell}
    table = _table(snapshot.sources.requirements.by_id, column)
    write_rows(map(row_of, links), _FILE_KEYS if by_file else _CODE_KEYS, table, arguments.format)
    unlinked = unlinked_among(needing_code(snapshot.sources), links)
    _name_unlinked("no code", unlinked, arguments.format)


def _between_levels(arguments: argparse.Namespace) -> None:
    snapshot = read_ranked(arguments)
    requirements = snapshot.sources.requirements
    links = trace_levels(snapshot)
    if not links and not requirements.levels.steps:
        warn(f'no levels found; name them in {SETTINGS_FILE}: levels = ["BR-*", "SR-*"]')
    _write_children(links, requirements, requirements, arguments.format)


def _to_targets(arguments: argparse.Namespace) -> None:
    with open_sources(arguments, Cache(cache_folder())) as reader:
        sources = reader.read_quickly()
        insist_on_requirements(sources)
        upper, lower = read_both_levels(sources, arguments.targets)
        insist_on_requirements(replace(sources, requirements=lower))
        suggest = partial(children_among, models_for(reader.memo, sources.settings))
        links = trace_targets(sources, upper, lower, suggest, arguments.top)
    for problem in (*upper.problems, *lower.problems, *sources.evidence.problems):
        warn(problem)
    _write_children(links, upper, lower, arguments.format)
    _name_unlinked("no target", unlinked_among(upper.by_id, links), arguments.format)


def _write_children(
    links: list[Link], upper: RequirementSet, lower: RequirementSet, form: str
) -> None:
    def row_of(link: Link) -> Row:
        return {"requirement": link.requirement, "target": link.name, **rows.link_fields(link)}

    end: Columns = {"Target": lambda row: _label(lower.by_id[row["target"]], 40)}
    keys = ("requirement", "target", "score", "status", "reasons")
    write_rows(map(row_of, links), keys, _table(upper.by_id, end), form)


def _table(by_id: Mapping[str, Requirement], other_side: Columns) -> Columns:
    last = ""

    def requirement_cell(row: Row) -> str:
        nonlocal last
        if row["requirement"] == last:
            return ""
        last = row["requirement"]
        return _label(by_id[last], 24)

    return {
        "Requirement": requirement_cell,
        "Status": lambda row: row["status"],
        "Score": rows.score_cell,
        **other_side,
        "Why": rows.reasons_cell,
    }


def _label(requirement: Requirement, width: int) -> str:
    return f"{requirement.id} {shorten(requirement.title or requirement.text, width)}"


def _name_unlinked(lack: str, unlinked: Collection[str], form: str) -> None:
    if unlinked and form == "table":
        more = f" and {len(unlinked) - _MOST_NAMED} more" if len(unlinked) > _MOST_NAMED else ""
        warn(f"{lack} found for {', '.join(list(unlinked)[:_MOST_NAMED])}{more}")
