"""`reqlens-encoder evaluate`"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.table import Table

from reqlens.embedding.encoder import Encoder
from reqlens.problems import InputError
from reqlens.text import count
from reqlens_encoder.commands import options
from reqlens_encoder.evaluation.baselines import BASELINES, baseline_ranking
from reqlens_encoder.evaluation.metrics import Figures, best_choice, choice_figures, ranking_figures
from reqlens_encoder.evaluation.rankers import encoder_ranking, product_ranking
from reqlens_encoder.evaluation.task import Ranking, Task, load_task
from reqlens_encoder.progress import note
from reqlens_encoder.project import Project
from reqlens_encoder.rct.ranking import rct_ranking
from reqlens_encoder.rct.settings import SETTINGS_FILE


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "rankers",
        nargs="*",
        default=["product"],
        metavar="RANKER",
        help=f"product (the default), encoder (the shipped one, alone), {', '.join(BASELINES)}, "
        "or a folder that train, fine-tune, export or train-rct wrote",
    )
    options.add_project_options(parser)
    parser.add_argument(
        "--links", type=Path, required=True, help="gold links: CSV of requirement, path and line"
    )
    parser.add_argument("--level", choices=["method", "file"], default="method")
    parser.add_argument("--include-tests", action="store_true", help="rank test code too")
    parser.add_argument(
        "--recall-at",
        type=options.number(int),
        action="append",
        metavar="K",
        help="a depth to give recall at, repeatable (default: 10, 30 and 50)",
    )
    options.add_number(parser, "top", 200, "length at which every ranking is cut")
    parser.add_argument("--format", choices=["table", "jsonl"], default="table")


def run(arguments: Namespace) -> None:
    for name in arguments.rankers:
        if name not in ("product", "encoder", *BASELINES) and not Path(name).is_dir():
            raise InputError(f"{name} is neither a ranker nor a folder: see --help")
    task = load_task(
        Project(arguments.root, arguments.requirements),
        arguments.links,
        arguments.level,
        include_tests=arguments.include_tests,
        depth=arguments.top,
    )
    rows = list(_figures(task, arguments.rankers, arguments.recall_at or [10, 30, 50]))
    if arguments.format == "jsonl":
        for name, cut_off, figures in rows:
            sys.stdout.write(json.dumps({"ranker": name, **figures, "cut_off": cut_off}) + "\n")
        return
    table = Table("ranker", *rows[0][2], "cut-off", box=None, pad_edge=False)
    for name, cut_off, figures in rows:
        table.add_row(name, *(f"{value:.3f}" for value in figures.values()), cut_off)
    # Wide enough that no figure is cut short.
    Console(width=400, markup=False).print(table)


def _figures(task: Task, names: list[str], depths: list[int]) -> Iterator[tuple[str, str, Figures]]:
    for name in names:
        gold = task.gold
        if name == "product":
            ranking, chosen, confirmed = product_ranking(task)
            if not (gold := gold - confirmed):
                raise InputError("every gold link is confirmed, which leaves nothing to find")
            if known := len(task.gold - gold):
                note(f"The product's figures leave out {count(known, 'confirmed link')}")
        else:
            ranking = _ranking(name, task)
            chosen = best_choice(ranking, gold)
        figures = ranking_figures(ranking, gold, depths) | choice_figures(chosen, gold)
        yield name, "own" if name == "product" else "hindsight", figures


def _ranking(name: str, task: Task) -> Ranking:
    if name in BASELINES:
        return baseline_ranking(name, task)
    if name != "encoder" and (Path(name) / SETTINGS_FILE).exists():
        return rct_ranking(Path(name), task)
    return encoder_ranking(Encoder(None if name == "encoder" else Path(name)), task)
