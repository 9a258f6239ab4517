"""The usual figures of trace recovery."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import groupby
from statistics import mean

import numpy as np

from reqlens.ranking.arrays import Flags, Ints
from reqlens_encoder.evaluation.task import Link, Ranking

Figures = dict[str, float]

# The least recall and precision of each of Hayes et al.'s levels, the best first.
HAYES_LEVELS = {"excellent": (0.8, 0.5), "good": (0.7, 0.3), "acceptable": (0.6, 0.2)}


def ranking_figures(ranking: Ranking, gold: Set[Link], depths: Sequence[int] = ()) -> Figures:
    """Recall at each depth, MRR and MAP, as means over the requirements that have links."""
    wanted = defaultdict(set)
    for requirement, target in gold:
        wanted[requirement].add(target)
    hits = np.zeros((len(wanted), max([1, *map(len, ranking.values())])), np.bool_)
    for row, (requirement, targets) in zip(hits, wanted.items(), strict=True):
        order = ranking.get(requirement, [])
        row[: len(order)] = [target in targets for target, _ in order]
    return hit_figures(hits, np.array([*map(len, wanted.values())]), depths)


def hit_figures(hits: Flags, link_counts: Ints, depths: Sequence[int] = ()) -> Figures:
    """The same from queries x ranks. `link_counts` includes the links that were not ranked."""
    hits, link_counts = hits[link_counts > 0], link_counts[link_counts > 0]
    precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    by_query = {f"recall@{k}": hits[:, :k].sum(axis=1) / link_counts for k in depths}
    by_query["mrr"] = hits.any(axis=1) / (hits.argmax(axis=1) + 1)
    by_query["map"] = (precision * hits).sum(axis=1) / link_counts
    return {name: float(values.mean()) for name, values in by_query.items()}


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
