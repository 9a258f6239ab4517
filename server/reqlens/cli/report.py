"""`reqlens report`"""

import argparse
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.cli.output import say, warn
from reqlens.cli.workspace import insist_on_requirements, read_ranked, read_sources, report_problems
from reqlens.engine.snapshot import Snapshot
from reqlens.features.audit.junit import read_suites, result_files
from reqlens.features.audit.report import gather_report, input_paths, result_notices
from reqlens.features.audit.results import Results
from reqlens.report.files import save
from reqlens.report.matrix import render_matrix
from reqlens.report.page import render_page
from reqlens.runtime.cache import Cache, cache_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("reqlens-report.html"),
        metavar="FILE",
        help="(default: reqlens-report.html in the current folder)",
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the matrix as CSV too")
    parser.add_argument(
        "--junit",
        type=Path,
        nargs="+",
        action="extend",
        metavar="PATH",
        help="JUnit XML files, or folders with TEST-*.xml files anywhere in them",
    )
    parser.add_argument(
        "--no-suggestions", action="store_true", help="give evidence only, and load no model"
    )


def run(arguments: argparse.Namespace) -> None:
    suites = list(read_suites(arguments.junit or ()))
    snapshot = _unranked(arguments) if arguments.no_suggestions else read_ranked(arguments)
    sources = snapshot.sources
    results = Results(suites, sources) if arguments.junit else None
    for notice in result_notices(results, sources):
        warn(notice)
    taken = {(sources.root / path).resolve() for path in input_paths(sources)}
    taken.update(file.resolve() for file in result_files(arguments.junit or ()))
    outputs = {"--output": (arguments.output, render_page), "--csv": (arguments.csv, render_matrix)}
    for option, (file, _) in outputs.items():
        if not file:
            continue
        if file.resolve() in taken:
            raise InputError(f"{option} would overwrite {file}, which is in use; name another file")
        taken.add(file.resolve())
    report = gather_report(snapshot, results)
    for file, render in outputs.values():
        if file:
            save(file, render(report), sources.root)
            say(f"Wrote {file}")


def _unranked(arguments: argparse.Namespace) -> Snapshot:
    sources = read_sources(arguments, Cache(cache_folder()))
    insist_on_requirements(sources)
    report_problems(sources)
    return Snapshot(sources)
