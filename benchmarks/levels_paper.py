"""The enhanced cosine as published, beside the paper's figures and its baselines.

    python benchmarks/levels_paper.py --sets DIR [--bert DIR] [--plot FILE]

--sets is what levels_sets.py wrote, and --bert a model from `reqlens-encoder export`. The paper
names no thresholds, so they are chosen here on the sets that it does not use, from those under
which its login example holds.
"""

import argparse
from itertools import product
from pathlib import Path
from statistics import mean

import layout_tagged

from reqlens.embedding.encoder import Encoder
from reqlens_encoder.evaluation import metrics
from reqlens_encoder.evaluation.plain_enhanced_cosine import PlainEnhancedCosine, Thresholds
from reqlens_encoder.evaluation.plots import plot_curves
from reqlens_encoder.evaluation.rankers import enhanced_cosine_of
from reqlens_encoder.evaluation.results import evaluate_ranker
from reqlens_encoder.evaluation.task import RankedLists, Task, load_level_task
from reqlens_encoder.project import Project

# F2, from arXiv:2406.14310.
PUBLISHED = {"MODIS": 0.495, "WARC-NFR": 0.700, "WARC-FRS": 0.500}
GRID = [
    Thresholds(*pair)
    for pair in product([step / 10 for step in range(1, 10)], (0.25, 0.5, 0.75, 1))
]
LOGIN_EXAMPLE = ["use authentication", "add login", "play football"]
CUT_OFFS = [step / 100 for step in range(2, 60)]


def main() -> None:
    parser = argparse.ArgumentParser(description="Reproduce the enhanced cosine's figures.")
    parser.add_argument("--sets", type=Path, required=True)
    parser.add_argument("--bert", type=Path)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    families = {name: [load(arguments.sets / name)] for name in ("CM1-NASA", "GANNT")}
    for name, project in layout_tagged.PROJECTS.items():
        owner = project.pin.repository.partition("/")[0]
        families.setdefault(owner, []).append(load(arguments.sets / f"{name}-levels"))
    thresholds, cut_off = choose(list(families.values()))
    print(f"Chosen on {', '.join(families)}: {thresholds}, cut-off {cut_off}")
    rankers = {"Enhanced cosine": "enhanced-cosine", "VSM": "vsm", "LSI": "lsi"}
    if arguments.bert:
        rankers["Mean-pooled BERT"] = str(arguments.bert)
    curves = {}
    for name, published in PUBLISHED.items():
        task = load(arguments.sets / name)
        print(f"\n{name}: the paper has F2 {published:.3f}")
        results = {
            label: evaluate_ranker(each, task, (), thresholds) for label, each in rankers.items()
        }
        for label, result in results.items():
            show(f"{label}, best cut-off", result.figures)
        grid = rankings(task)
        show("Enhanced cosine, chosen cut-off", figures_at(grid[thresholds], task, cut_off))
        ceiling = max((figures_at(e, task) for e in grid.values()), key=lambda each: each["f2"])
        show("Enhanced cosine, all in hindsight", ceiling)
        curves[name] = {label: result.curve for label, result in results.items()}
    if arguments.plot:
        plot_curves(curves, arguments.plot)


def load(folder: Path) -> Task:
    project = Project(folder, [folder / "requirements.jsonl"])
    return load_level_task(project, [folder / "targets.jsonl"], folder / "links.csv", 200)


def choose(families: list[list[Task]]) -> tuple[Thresholds, float]:
    """The thresholds with the best mean of best F2, and then the cut-off with the best mean F2."""
    grids = [[(task, rankings(task)) for task in family] for family in families]
    example = PlainEnhancedCosine(LOGIN_EXAMPLE, LOGIN_EXAMPLE, Encoder())

    def holds(thresholds: Thresholds) -> bool:
        scores = example.scores(thresholds)
        return bool(scores[0, 1] > scores[:2, 2].max())

    def mean_f2(thresholds: Thresholds, cut_off: float | None = None) -> float:
        """One team's projects are alike, so they count as one."""
        return mean(
            mean(figures_at(grid[thresholds], task, cut_off)["f2"] for task, grid in family)
            for family in grids
        )

    thresholds = max(filter(holds, GRID), key=mean_f2)
    return thresholds, max(CUT_OFFS, key=lambda cut_off: mean_f2(thresholds, cut_off))


def rankings(task: Task) -> dict[Thresholds, RankedLists]:
    method = enhanced_cosine_of(task)
    return {thresholds: task.ranking(method.scores(thresholds)) for thresholds in GRID}


def figures_at(ranking: RankedLists, task: Task, cut_off: float | None = None) -> metrics.Figures:
    """With no cut-off, at the best one."""
    if cut_off is None:
        return metrics.choice_figures(metrics.best_choice(ranking, task.gold, "f2"), task.gold)
    return metrics.choice_figures(metrics.above(ranking, cut_off), task.gold)


def show(label: str, figures: metrics.Figures) -> None:
    numbers = "  ".join(f"{name} {figures[name]:.3f}" for name in ("precision", "recall", "f2"))
    print(f"  {label:34}  {numbers}  {metrics.hayes_grade(figures)}")


if __name__ == "__main__":
    main()
