"""Embeds many texts for the cache. Workers run this, so it loads as little as it can."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reqlens.embedding.encoder import shared_encoder
from reqlens.embedding.text import CodeWords, text_of


def embed_batch(texts: list[str | CodeWords], model: Path | None, stamp: object) -> list[bytes]:
    spelt_out = [each if isinstance(each, str) else text_of(*each) for each in texts]
    return [row.tobytes() for row in quantised(shared_encoder(model, stamp).embed(spelt_out))]


def quantised(vectors: NDArray[np.floating]) -> NDArray[np.int8]:
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-9)
    return np.asarray(np.rint(vectors * (127 / largest)), np.int8)
