"""What a larger model makes of a text. It is slow, so its vectors are kept on disk."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

import torch
from filelock import FileLock
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from reqlens_encoder.pretrained import Pretrained
from reqlens_encoder.progress import tracked

_TEXTS_PER_FILE = 8192


def teacher_vectors(name: str, texts: Sequence[str], cache: Path, device: torch.device) -> Tensor:
    """A unit vector for each text."""
    folder = cache / re.sub(r"[^\w.-]", "+", name)
    folder.mkdir(parents=True, exist_ok=True)
    # Under torchrun one process does the work, and the others find it done.
    with FileLock(folder / "lock"):
        vectors = _cached(name, texts, folder, device).float()
    # Some teachers crowd all texts into a narrow cone. Centring opens it.
    return nn.functional.normalize(vectors - vectors.mean(dim=0))


def _cached(name: str, texts: Sequence[str], folder: Path, device: torch.device) -> Tensor:
    keys = [_key(text) for text in texts]
    parts = [load_file(path) for path in sorted(folder.glob("*.safetensors"))]
    known = {key for part in parts for key in part["keys"].tolist()}
    missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in known}
    if missing:
        teacher = Pretrained(name).to(device)
        wanted = list(missing)
        for start in tracked(range(0, len(wanted), _TEXTS_PER_FILE), f"Asking {name}"):
            block = wanted[start : start + _TEXTS_PER_FILE]
            vectors = teacher.embed([missing[key] for key in block]).half()
            parts.append({"keys": torch.tensor(block), "vectors": vectors})
            save_file(parts[-1], folder / "partial")
            (folder / "partial").replace(folder / f"{block[0]:x}.safetensors")
    stored = torch.cat([part["keys"] for part in parts]).tolist()
    places = {key: place for place, key in enumerate(stored)}
    return torch.cat([part["vectors"] for part in parts])[[places[key] for key in keys]]


def _key(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
