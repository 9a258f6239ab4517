"""The usual figures of trace recovery."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import groupby
from statistics import mean

from reqlens_encoder.evaluation.task import Link, Ranking

Figures = dict[str, float]

# The least recall and precision of each of Hayes et al.'s levels, the best first.
HAYES_LEVELS = {"excellent": (0.8, 0.5), "good": (0.7, 0.3), "acceptable": (0.6, 0.2)}


def ranking_figures(ranking: Ranking, gold: Set[Link], depths: Sequence[int] = ()) -> Figures:
    """Recall at each depth, MRR and MAP, as means over the requirements that have links."""
    wanted = defaultdict(set)
    for requirement, target in gold:
        wanted[requirement].add(target)
    rows = []
    for requirement, targets in wanted.items():
        order = enumerate(ranking.get(requirement, []), 1)
        ranks = [rank for rank, (target, _) in order if target in targets]
        row = {f"recall@{k}": sum(rank <= k for rank in ranks) / len(targets) for k in depths}
        row["mrr"] = 1 / ranks[0] if ranks else 0.0
        row["map"] = sum(found / rank for found, rank in enumerate(ranks, 1)) / len(targets)
        rows.append(row)
    return mean_figures(rows)


def mean_figures(rows: Sequence[Figures]) -> Figures:
    return {name: mean(row[name] for row in rows) for name in rows[0]}


def choice_figures(chosen: Set[Link], gold: Set[Link]) -> Figures:
    """Precision, recall, F1 and F2 over all links."""
    return _figures(len(chosen & gold), len(chosen), len(gold))


def curve(ranking: Ranking, gold: Set[Link]) -> Iterator[tuple[float, Figures]]:
    """Each possible cut-off, falling, with the figures of the links that reach it."""
    scores = {(id_, target): score for id_, row in ranking.items() for target, score in row}
    right = chosen = 0
    # No cut-off can part equal scores.
    for score, tied in groupby(sorted(scores, key=lambda link: -scores[link]), scores.__getitem__):
        for link in tied:
            right, chosen = right + (link in gold), chosen + 1
        yield score, _figures(right, chosen, len(gold))


def best_choice(ranking: Ranking, gold: Set[Link], by: str = "f1") -> set[Link]:
    """The links above the one cut-off that, in hindsight, gives the best F1 or F2."""
    points = (point for point in curve(ranking, gold) if point[1][by])
    best = max(points, key=lambda point: point[1][by], default=None)
    return above(ranking, best[0]) if best else set()


def above(ranking: Ranking, cut_off: float) -> set[Link]:
    return {(id_, each) for id_, row in ranking.items() for each, score in row if score >= cut_off}


def hayes_level(figures: Figures) -> str:
    for name, (least_recall, least_precision) in HAYES_LEVELS.items():
        margin = min(figures["recall"] - least_recall, figures["precision"] - least_precision)
        # Only the best level asks for more than its bounds.
        if margin > 0 or (margin == 0 and name != "excellent"):
            return name
    return "unacceptable"


def _figures(right: int, chosen: int, gold: int) -> Figures:
    return {
        "precision": right / chosen if chosen else 0.0,
        "recall": right / gold,
        "f1": 2 * right / (gold + chosen),
        "f2": 5 * right / (4 * gold + chosen),
    }
