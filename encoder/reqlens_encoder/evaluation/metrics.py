"""The usual figures of trace recovery."""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import groupby
from statistics import mean

from reqlens_encoder.evaluation.task import Link, Ranking

Figures = dict[str, float]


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
    right = len(chosen & gold)
    return {
        "precision": right / len(chosen) if chosen else 0.0,
        "recall": right / len(gold),
        "f1": _f_score(right, len(chosen), len(gold), 1),
        "f2": _f_score(right, len(chosen), len(gold), 2),
    }


def best_choice(ranking: Ranking, gold: Set[Link]) -> set[Link]:
    """The links above the one cut-off that, in hindsight, gives the best F1."""
    scores = {(id_, target): score for id_, row in ranking.items() for target, score in row}
    order = sorted(scores, key=lambda link: -scores[link])
    right = chosen = best_count = 0
    best = 0.0
    # No cut-off can part equal scores.
    for _, tied in groupby(order, key=scores.__getitem__):
        for link in tied:
            right, chosen = right + (link in gold), chosen + 1
        if (f1 := _f_score(right, chosen, len(gold), 1)) > best:
            best, best_count = f1, chosen
    return set(order[:best_count])


def _f_score(right: int, chosen: int, gold: int, beta: int) -> float:
    return (1 + beta**2) * right / (beta**2 * gold + chosen)
