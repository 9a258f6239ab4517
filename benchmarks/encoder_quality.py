"""Compares encoders alone, on the same text and in one run: MAP on gold links, and speed.

    python benchmarks/encoder_quality.py --sets DIR [--speed-on JAVA_ROOT] shipped FOLDER ...

`layout_sets.py` writes the sets, and `reqlens-encoder export` the folder of another model.
"""

import argparse
import random
import time
from pathlib import Path
from statistics import mean

from layout_sets import SUITES, load

from reqlens.embedding.encoder import Encoder
from reqlens.embedding.text import code_text
from reqlens_encoder.evaluation.metrics import ranking_figures
from reqlens_encoder.evaluation.rankers import encoder_ranking
from reqlens_encoder.project import Project

_METHODS_TO_TIME = 3000
_ROUNDS = 6


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare encoders alone.")
    parser.add_argument("models", nargs="+", metavar="MODEL", help="`shipped`, or a folder")
    parser.add_argument("--sets", type=Path, help="folder of laid-out sets")
    parser.add_argument("--only", action="append", default=[], metavar="SET")
    parser.add_argument("--speed-on", type=Path, help="Java sources to time on, such as java.base")
    arguments = parser.parse_args()
    encoders = [Encoder(None if name == "shipped" else Path(name)) for name in arguments.models]
    print("| |", " | ".join(Path(name).name for name in arguments.models), "|")
    print("|---" * (len(encoders) + 1) + "|")
    if arguments.sets:
        compare_quality(encoders, arguments.sets, arguments.only)
    if arguments.speed_on:
        compare_speed(encoders, arguments.speed_on)


def compare_quality(encoders: list[Encoder], sets: Path, only: list[str]) -> None:
    figures = {}
    for name in only or [name for suite in SUITES.values() for name in suite]:
        task = load(sets, name)
        rankings = (encoder_ranking(encoder, task) for encoder in encoders)
        figures[name] = [ranking_figures(ranking, task.gold)["map"] for ranking in rankings]
        print_row(name, figures[name], ".3f")
    if not only:
        suites = {suite: means([figures[name] for name in SUITES[suite]]) for suite in SUITES}
        for suite, row in suites.items():
            print_row(f"MAP, `{suite}`", row, ".3f")
        print_row("Mean of the suites", means(list(suites.values())), ".3f")
        print_row("Mean of the sets", means(list(figures.values())), ".3f")


def compare_speed(encoders: list[Encoder], root: Path) -> None:
    files = Project(root).files.values()
    methods = [each for file in files for each in file.declarations if each.is_method]
    sample = random.Random(0).sample(methods, min(len(methods), _METHODS_TO_TIME))
    texts = [code_text(method) for method in sample]
    print_row("Methods a second on one core", speeds(encoders, texts), ",.0f")


def speeds(encoders: list[Encoder], texts: list[str]) -> list[float]:
    """By CPU time, in turns, so that other work on the machine slows all encoders alike."""
    seconds = [0.0] * len(encoders)
    for turn in range(_ROUNDS):
        for place, encoder in enumerate(encoders):
            encoder.embed(["loading is not timed"])
            started = time.process_time()
            encoder.embed(texts[turn::_ROUNDS])
            seconds[place] += time.process_time() - started
    return [len(texts) / each for each in seconds]


def means(rows: list[list[float]]) -> list[float]:
    return [mean(column) for column in zip(*rows, strict=True)]


def print_row(name: str, figures: list[float], style: str) -> None:
    print(f"| {name} |", " | ".join(format(figure, style) for figure in figures), "|", flush=True)


if __name__ == "__main__":
    main()
