"""`reqlens-encoder evaluate`"""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rich.console import Console
from rich.table import Table

from reqlens.base.problems import InputError
from reqlens_encoder.commands import options
from reqlens_encoder.evaluation.baselines import BASELINES
from reqlens_encoder.evaluation.plain_enhanced_cosine import Thresholds
from reqlens_encoder.evaluation.plots import insist_on_image, plot_curves
from reqlens_encoder.evaluation.results import RANKERS, evaluate_ranker
from reqlens_encoder.evaluation.task import CandidateKind, Task, load_level_task, load_task
from reqlens_encoder.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "rankers",
        nargs="*",
        default=["product"],
        metavar="RANKER",
        help=f"product (the default), encoder (the shipped one, alone), {', '.join(BASELINES)}, "
        "lsi (the same as lsa), enhanced-cosine, "
        "or a folder that train, fine-tune, export or train-rct wrote",
    )
    options.add_project_options(parser)
    parser.add_argument(
        "--links",
        type=Path,
        required=True,
        help="gold links: CSV of requirement, path and line; or of requirement and target",
    )
    parser.add_argument(
        "--targets",
        type=Path,
        action="append",
        metavar="PATH",
        help="rank these lower-level requirements, not code; repeatable",
    )
    parser.add_argument("--level", choices=["method", "file"], help="default: method")
    parser.add_argument("--include-tests", action="store_true", help="rank test code too")
    parser.add_argument(
        "--recall-at",
        type=options.number(int),
        action="append",
        metavar="K",
        help="a depth to give recall at, repeatable (default for code: 10, 30 and 50)",
    )
    options.add_number(parser, "top", 200, "length at which every ranking is cut")
    options.add_settings(
        parser,
        Thresholds(),
        {
            "similarity_threshold": "for enhanced-cosine: the least cosine of two related words",
            "synonym_threshold": "for enhanced-cosine: the most that a word's relations add up to",
        },
    )
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw precision against recall")
    parser.add_argument("--format", choices=["table", "jsonl"], default="table")


def run(arguments: Namespace) -> None:
    for name in arguments.rankers:
        if name not in RANKERS and not Path(name).is_dir():
            raise InputError(f"{name} is neither a ranker nor a folder: see --help")
    if arguments.plot:
        insist_on_image(arguments.plot)
    task = _task(arguments)
    thresholds = options.settings_from(arguments, Thresholds())
    depths = arguments.recall_at or ([] if task.lower else [10, 30, 50])
    results = [
        (name, evaluate_ranker(name, task, depths, thresholds)) for name in arguments.rankers
    ]
    if arguments.format == "jsonl":
        for name, each in results:
            row = {"ranker": name, **each.figures, "cut_off": each.cut_off, "hayes": each.grade}
            sys.stdout.write(json.dumps(row) + "\n")
    else:
        table = Table(
            "ranker", *results[0][1].figures, "cut-off", "Hayes", box=None, pad_edge=False
        )
        for name, each in results:
            figures = (f"{value:.3f}" for value in each.figures.values())
            table.add_row(name, *figures, each.cut_off, each.grade)
        # Wide enough that no figure is cut short.
        Console(width=400, markup=False).print(table)
    if arguments.plot:
        plot_curves({"": {name: each.curve for name, each in results}}, arguments.plot)


def _task(arguments: Namespace) -> Task:
    project = Project(arguments.root, arguments.requirements)
    if not arguments.targets:
        kind: CandidateKind = arguments.level or "method"
        tests = arguments.include_tests
        return load_task(project, arguments.links, kind, include_tests=tests, depth=arguments.top)
    if arguments.level or arguments.include_tests:
        raise InputError("--level and --include-tests are about code; leave them out of --targets")
    return load_level_task(project, arguments.targets, arguments.links, arguments.top)
