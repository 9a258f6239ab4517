"""Sentence encoders from Hugging Face, as teachers and for export."""

import json
import logging
from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers.utils.hub import cached_file

from reqlens.base.problems import InputError
from reqlens.base.text import shorten
from reqlens_encoder.training.batching import in_first_order, length_groups, padded
from reqlens_encoder.training.loop import fast_precision

MOST_TOKENS = 256

_TOKENS_PER_BATCH = 4096
_KNOWN_STAGES = ("Transformer", "Pooling", "Normalize")


class Pretrained(nn.Module):
    """A model by its name on the hub or its folder. Loading runs none of its code or pickles."""

    def __init__(self, name: str) -> None:
        super().__init__()
        transformers.logging.set_verbosity(logging.ERROR)
        transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        try:
            self.model = transformers.AutoModel.from_pretrained(
                name, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
            )
            loaded = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._pools_first_token = _pools_first_token(name)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot load {name}: {shorten(str(error), 160)}") from error
        self.tokenizer: Tokenizer = loaded.backend_tokenizer
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(min(MOST_TOKENS, loaded.model_max_length))
        self._padding: int = loaded.pad_token_id or 0
        self.eval()

    def forward(self, ids: Tensor, mask: Tensor | None = None) -> Tensor:
        states: Tensor = self.model(input_ids=ids, attention_mask=mask).last_hidden_state
        if self._pools_first_token:
            pooled = states[:, 0]
        else:
            pooled = (states if mask is None else states * mask[..., None]).sum(dim=1)
        return nn.functional.normalize(pooled.float(), dim=-1)

    @torch.no_grad()
    def embed(self, texts: Sequence[str]) -> Tensor:
        rows = [encoding.ids for encoding in self.tokenizer.encode_batch(texts)]
        longest = max(map(len, rows))
        groups = length_groups([len(row) for row in rows], _TOKENS_PER_BATCH // longest + 1)
        results = []
        device = self.model.device
        with fast_precision(device):
            for group in groups:
                ids = padded([rows[place] for place in group], self._padding)
                mask = padded([[1] * len(rows[place]) for place in group])
                results.append(self(ids.to(device), mask.to(device)).cpu())
        return in_first_order(results, groups)


def refuse_further_stages(name: str) -> None:
    """`Pretrained` stops after pooling. That will do for a teacher, but not for an export."""
    for stage in json.loads(_optional_file(name, "modules.json") or "[]"):
        if not stage["type"].endswith(_KNOWN_STAGES):
            raise InputError(f"cannot load {name}: its stage {stage['type']} is not supported")


def _pools_first_token(name: str) -> bool:
    """What the files of sentence-transformers say. A model without them is pooled by its mean."""
    pooling = json.loads(_optional_file(name, "1_Pooling/config.json") or "{}")
    modes = {key for key, value in pooling.items() if key.startswith("pooling_") and value is True}
    modes = {mode.split("_")[2] for mode in modes} or {pooling.get("pooling_mode", "mean")}
    if modes not in ({"cls"}, {"mean"}):
        raise ValueError("only pooling by the first token or by the mean is supported")
    return modes == {"cls"}


def _optional_file(name: str, file: str) -> str:
    try:
        path = cached_file(name, file)
    except OSError:
        return ""
    return Path(path).read_text("utf-8") if path else ""
