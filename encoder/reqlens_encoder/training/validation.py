"""How well a network finds the code of pairs that it was not trained on."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import mean

import torch
from torch import Tensor, nn

from reqlens_encoder.pairs import Pair

# As in CodeSearchNet, a query's answer is sought among a thousand.
_MOST_CANDIDATES = 1000
_FEWEST_CANDIDATES = 200


def validation_groups(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """A fixed sample of each project's pairs of each origin."""
    by_kind = defaultdict(list)
    for pair in pairs:
        if pair.origin != "code":
            by_kind[pair.project, pair.origin].append(pair)
    # Among a handful of candidates any network looks good.
    groups = [group for group in by_kind.values() if len(group) >= _FEWEST_CANDIDATES]
    return [
        random.Random(0).sample(group, min(len(group), _MOST_CANDIDATES))
        for group in groups or by_kind.values()
    ]


def mean_reciprocal_rank(
    groups: list[list[Pair]], score: Callable[[list[Pair]], Tensor]
) -> float | None:
    """`score` compares each query of a group with each of its targets, then with any wrong ones."""
    figures = []
    for group in groups:
        scores = score(group).float().cpu()
        is_right = nn.functional.pad(right_answers(group), (0, scores.shape[1] - len(group)))
        best = scores.masked_fill(~is_right, -torch.inf).amax(dim=1, keepdim=True)
        # The rank of the best right answer is 1 plus the wrong ones that are not below it. So
        # ties, and scores that are not numbers, count against the network.
        ranks = 1 + (~(scores < best) & ~is_right).sum(dim=1)
        figures.append((1 / ranks).mean().item())
    return mean(figures) if figures else None


def right_answers(pairs: Sequence[Pair]) -> Tensor:
    """Which targets answer which queries. A commit has several methods, and a method commits."""
    queries = _equalities([pair.summary + pair.description for pair in pairs])
    return queries | _equalities([pair.target for pair in pairs])


def _equalities(texts: list[str]) -> Tensor:
    numbers = {text: number for number, text in enumerate(texts)}
    column = torch.tensor([numbers[text] for text in texts])
    return column[:, None] == column
