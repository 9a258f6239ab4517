"""The usual figures of trace recovery."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import groupby
from statistics import mean

import numpy as np

from reqlens.ranking.arrays import Flags, Ints
from reqlens_encoder.evaluation.task import CandidateLink, RankedLists

Figures = dict[str, float]

# The least recall and precision of each of Hayes et al.'s grades, the best first.
HAYES_GRADES = {"excellent": (0.8, 0.5), "good": (0.7, 0.3), "acceptable": (0.6, 0.2)}


def ranking_figures(
    ranking: RankedLists, gold: Set[CandidateLink], depths: Sequence[int] = ()
) -> Figures:
    """Recall at each depth, MRR and MAP, as means over the requirements that have links."""
    wanted = defaultdict(set)
    for requirement, candidate in gold:
        wanted[requirement].add(candidate)
    longest = max((len(order) for order in ranking.values()), default=0)
    hits = np.zeros((len(wanted), max(longest, 1)), np.bool_)
    for row, (requirement, candidates) in zip(hits, wanted.items(), strict=True):
        order = ranking.get(requirement, [])
        row[: len(order)] = [candidate in candidates for candidate, _ in order]
    return hit_figures(hits, np.array([len(each) for each in wanted.values()]), depths)


def hit_figures(hits: Flags, link_counts: Ints, depths: Sequence[int] = ()) -> Figures:
    """The same from queries x ranks. `link_counts` includes the links that were not ranked."""
    hits = hits[link_counts > 0]
    link_counts = link_counts[link_counts > 0]
    precision = hits.cumsum(axis=1) / np.arange(1, hits.shape[1] + 1)
    by_query = {f"recall@{k}": hits[:, :k].sum(axis=1) / link_counts for k in depths}
    first_hit = hits.argmax(axis=1) + 1
    by_query["mrr"] = np.where(hits.any(axis=1), 1 / first_hit, 0)
    # Average precision: the precision at each link's rank, and 0 for a link that has none.
    by_query["map"] = (precision * hits).sum(axis=1) / link_counts
    return {name: float(values.mean()) for name, values in by_query.items()}


def mean_figures(rows: Sequence[Figures]) -> Figures:
    return {name: mean(row[name] for row in rows) for name in rows[0]}


def choice_figures(chosen: Set[CandidateLink], gold: Set[CandidateLink]) -> Figures:
    """Precision, recall, F1 and F2 over all links."""
    return _figures(len(chosen & gold), len(chosen), len(gold))


def curve(ranking: RankedLists, gold: Set[CandidateLink]) -> Iterator[tuple[float, Figures]]:
    """Each possible cut-off, falling, with the figures of the links that reach it."""
    scores = {(id_, candidate): score for id_, row in ranking.items() for candidate, score in row}
    right = chosen = 0
    # No cut-off can part equal scores.
    for score, tied in groupby(sorted(scores, key=lambda link: -scores[link]), scores.__getitem__):
        for link in tied:
            chosen += 1
            if link in gold:
                right += 1
        yield score, _figures(right, chosen, len(gold))


def best_choice(
    ranking: RankedLists, gold: Set[CandidateLink], by: str = "f1"
) -> set[CandidateLink]:
    """The links above the one cut-off that, in hindsight, gives the best F1 or F2."""
    points = (point for point in curve(ranking, gold) if point[1][by])
    best = max(points, key=lambda point: point[1][by], default=None)
    return above(ranking, best[0]) if best else set()


def above(ranking: RankedLists, cut_off: float) -> set[CandidateLink]:
    return {(id_, each) for id_, row in ranking.items() for each, score in row if score >= cut_off}


def hayes_grade(figures: Figures) -> str:
    for name, (least_recall, least_precision) in HAYES_GRADES.items():
        margin = min(figures["recall"] - least_recall, figures["precision"] - least_precision)
        # Only the best grade asks for more than its bounds.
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
