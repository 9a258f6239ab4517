"""Fits the formula for links between requirements.

A set's folder holds `requirements.jsonl`, `targets.jsonl` and `links.csv`, with two ids a row.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from reqlens.base.settings import Settings
from reqlens.embedding.encoder import SENTENCE_MODEL, Encoder
from reqlens.ranking.levels.comparing import Comparison, Encoders
from reqlens.ranking.levels.refining import pair_up
from reqlens.ranking.queries import Question
from reqlens.ranking.weights import Formula, load_weights
from reqlens.requirements.loading import read_requirements
from reqlens_encoder.gold_links import level_links, read_gold
from reqlens_encoder.ranker.learning import SignalTable, learn_probability

_L2 = 0.1


@dataclass(frozen=True)
class LevelSet:
    family: str
    table: SignalTable


def has_levels(folder: Path) -> bool:
    return (folder / "targets.jsonl").exists()


def read_level_set(folder: Path, family: str, model: Path | None) -> LevelSet:
    upper, lower = (
        read_requirements(folder, [folder / name], (), Settings()).requirements
        for name in ("requirements.jsonl", "targets.jsonl")
    )
    questions = [[Question(each.title, each.text) for each in side] for side in (upper, lower)]
    encoders = Encoders(Encoder(model).embed, Encoder(SENTENCE_MODEL).embed)
    pairs = pair_up(Comparison(questions[0], questions[1], encoders))
    upper_ids = {each.id for each in upper}
    lower_ids = {each.id for each in lower}
    gold = set(level_links(read_gold(folder / "links.csv", folder), upper_ids, lower_ids))
    labels = [
        [(parent.id, lower[member].id) in gold for member in members]
        for parent, members in zip(upper, pairs.members.tolist(), strict=True)
    ]
    return LevelSet(
        family, SignalTable(pairs.signals, np.array(labels), np.ones(len(upper), bool), 1)
    )


def fit_levels(level_sets: Sequence[LevelSet], left_out: str = "") -> Formula:
    """With no sets at all, the shipped formula stays."""
    chosen = [each for each in level_sets if each.family != left_out]
    if not chosen:
        return load_weights().levels
    sizes = Counter(each.family for each in chosen)
    tables = [replace(each.table, weight=sizes[each.family] ** -0.7) for each in chosen]
    return learn_probability(tables, dict.fromkeys(tables[0].signals, _L2))
