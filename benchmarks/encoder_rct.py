"""The RCT paper's comparison: its four networks and its baselines, from issues to files.

    python benchmarks/encoder_rct.py --pairs DIR --sets DIR --out DIR [OPTION of train-rct ...]

It trains into --out, going on from any checkpoints there, draws `encoder-rct.png` beside them, and
prints the recall of each method.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from encoder_quality import print_row
from layout_sets import SUITES, load
from matplotlib.figure import Figure

from reqlens.embedding.encoder import Encoder
from reqlens_encoder.cli import main as run_encoder_command
from reqlens_encoder.evaluation.baselines import BASELINES, baseline_ranking
from reqlens_encoder.evaluation.metrics import mean_figures, ranking_figures
from reqlens_encoder.evaluation.rankers import encoder_ranking
from reqlens_encoder.evaluation.task import RankedLists, Task
from reqlens_encoder.pairs import read_rows
from reqlens_encoder.rct.ranking import rct_ranking
from reqlens_encoder.training.loop import HISTORY_FILE, Epoch

NETWORKS = {
    "NBOW": ["--network=nbow"],
    "LSTM": ["--network=lstm"],
    "CNN": ["--network=cnn"],
    "Self-attention": ["--network=attention"],
    "TraceNN": ["--network=lstm", "--no-preprocessing"],
}
DEPTHS = (10, 30, 50)


def main() -> None:
    parser = argparse.ArgumentParser(description="Run the RCT paper's comparison.")
    for name in ("--pairs", "--sets", "--out"):
        parser.add_argument(name, type=Path, required=True)
    arguments, options = parser.parse_known_args()
    rankers: dict[str, Callable[[Task], RankedLists]] = {}
    for name, choice in NETWORKS.items():
        places = [f"--pairs={arguments.pairs}", f"--out={arguments.out / name}"]
        if status := run_encoder_command(["train-rct", *places, *choice, *options]):
            raise SystemExit(status)
        rankers[name] = partial(rct_ranking, arguments.out / name)
    plot(arguments.out)
    rankers |= {name: partial(baseline_ranking, name) for name in BASELINES}
    rankers["Shipped encoder"] = partial(encoder_ranking, Encoder())
    tasks = [load(arguments.sets, name) for name in SUITES["issues"]]
    print("| |", " | ".join(f"Recall@{depth}" for depth in DEPTHS), "|")
    print("|---" * (len(DEPTHS) + 1) + "|")
    for name, rank in rankers.items():
        figures = mean_figures([ranking_figures(rank(task), task.gold, DEPTHS) for task in tasks])
        print_row(name, [figures[f"recall@{depth}"] for depth in DEPTHS], ".3f")


def plot(folder: Path) -> None:
    figure = Figure(figsize=(11, 3.2), layout="constrained")
    measures = {"loss": "Training loss", "mrr": "Validation MRR", "cpu_seconds": "CPU seconds"}
    for place, (measure, title) in enumerate(measures.items(), 1):
        axes = figure.add_subplot(1, len(measures), place, title=title, xlabel="Epoch")
        for name in NETWORKS:
            values = [
                getattr(row, measure) for row in read_rows(folder / name / HISTORY_FILE, Epoch)
            ]
            axes.plot(range(1, len(values) + 1), values, marker=".", label=name)
        axes.set_ylim(bottom=0)
        axes.locator_params(axis="x", integer=True)
    figure.axes[0].legend()
    figure.savefig(folder / "encoder-rct.png", dpi=90)


if __name__ == "__main__":
    main()
