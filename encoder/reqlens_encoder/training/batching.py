"""Puts pairs into batches, and token ids into tensors."""

import hashlib
import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
import torch
from torch import Tensor

from reqlens_encoder.pairs import Pair

PADDING = 0


def project_batches(pairs: Sequence[Pair], size: int, shuffler: random.Random) -> list[list[int]]:
    """Batches from one project each, so that its jargon alone cannot tell the right answer."""
    by_project = defaultdict(list)
    for number, pair in enumerate(pairs):
        if pair.origin != "code":
            by_project[pair.project, pair.origin].append(number)
    batches = []
    for numbers in by_project.values():
        shuffler.shuffle(numbers)
        parts = math.ceil(len(numbers) / size)
        batches += [numbers[part::parts] for part in range(parts)]
    shuffler.shuffle(batches)
    return batches


def length_groups(lengths: Sequence[int], size: int) -> list[list[int]]:
    """Places grouped by length, which spares most of the padding."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [order[start : start + size] for start in range(0, len(order), size)]


def in_first_order(results: list[Tensor], groups: list[list[int]]) -> Tensor:
    """Undo `length_groups`."""
    places = torch.tensor([place for group in groups for place in group])
    return torch.cat(results)[places.argsort()]


def padded(rows: Sequence[Sequence[int]], padding: int = PADDING) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([list(row) + [padding] * (width - len(row)) for row in rows])


def signature_of(settings: object, pairs: Iterable[Pair]) -> str:
    digest = hashlib.sha256(msgspec.json.encode(settings))
    for pair in pairs:
        digest.update(msgspec.json.encode(pair))
    return digest.hexdigest()
