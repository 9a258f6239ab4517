"""The encoder and the ranker's weights that a workspace's settings ask for."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from reqlens.base.paths import named_in_settings
from reqlens.base.settings import Settings
from reqlens.embedding.encoder import model_stamp
from reqlens.engine.embedder import Embedder
from reqlens.engine.memo import Memo
from reqlens.ranking.weights import SHIPPED_WEIGHTS, Weights, load_weights


@dataclass(frozen=True)
class Models:
    embedder: Embedder
    weights: Weights


def models_for(memo: Memo, settings: Settings) -> Models:
    """A new embedder whenever the model's files change, so two models' vectors never meet."""
    folder = model_folder(memo.root, settings)
    stamp = model_stamp(folder)
    embedder = memo.get("embedder", (folder, stamp), partial(Embedder, memo, folder, stamp))
    file = Path(os.environ.get("REQLENS_RANKER") or SHIPPED_WEIGHTS)
    return Models(embedder, memo.get("weights", file, partial(load_weights, file)))


def model_folder(root: Path, settings: Settings) -> Path | None:
    """None for the shipped model."""
    return named_in_settings(root, settings.model) if settings.model else None
