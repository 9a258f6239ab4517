"""Each network turns a field's word vectors into one vector, whatever padding follows them."""

import torch
from torch import Tensor, nn

from reqlens_encoder.rct.settings import RctSettings
from reqlens_encoder.training.batching import PADDING

HEADS = 4

_WINDOW = 3
_FEWEST_KEPT = 3
# Below any activation. Unlike infinity, it survives being multiplied by zero.
_LOWEST = -1e4


class Tower(nn.Module):
    """One side of RCT: it embeds each field, and fuses them into one vector."""

    def __init__(self, settings: RctSettings, vocabulary_size: int, fields: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary_size, settings.width, padding_idx=PADDING)
        self.dropout = nn.Dropout(settings.dropout)
        self.network = _NETWORKS[settings.network](settings)
        is_dense = settings.fusion == "dense"
        self.dense = nn.Linear(fields * settings.width, settings.width) if is_dense else None

    def forward(self, *fields: Tensor) -> Tensor:
        vectors = [self.network(self.dropout(self.words(ids)), ids != PADDING) for ids in fields]
        if self.dense is None:
            return torch.stack(vectors).amax(dim=0)
        return torch.tanh(self.dense(torch.cat(vectors, dim=1)))


class _BagOfWords(nn.Module):
    def __init__(self, settings: RctSettings) -> None:
        super().__init__()
        self.linear = nn.Linear(settings.width, settings.width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        # The vector of padding is zero.
        vector: Tensor = self.linear(words.sum(dim=1) / mask.sum(dim=1, keepdim=True))
        return vector


class _Recurrent(nn.Module):
    def __init__(self, settings: RctSettings) -> None:
        super().__init__()
        width = settings.width
        self.lstm = nn.LSTM(width, width, 2, batch_first=True, dropout=settings.dropout)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        return _max_pool(self.lstm(words)[0], mask)


class _Convolutional(nn.Module):
    """Two wide convolutions, with dynamic k-max pooling between them."""

    def __init__(self, settings: RctSettings) -> None:
        super().__init__()
        self.first = nn.Conv1d(settings.width, settings.width, _WINDOW, padding=_WINDOW - 1)
        self.second = nn.Conv1d(settings.width, settings.width, _WINDOW, padding=_WINDOW - 1)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.sum(dim=1)
        kept = ((lengths + 1) // 2).clamp(min=_FEWEST_KEPT)
        features = k_max_pool(self.first(words.transpose(1, 2)), lengths + _WINDOW - 1, kept)
        states = self.second(features.tanh()).transpose(1, 2)
        return _max_pool(states, _first(kept + _WINDOW - 1, states.shape[1])).tanh()


class _SelfAttention(nn.Module):
    def __init__(self, settings: RctSettings) -> None:
        super().__init__()
        longest = max(settings.code_tokens, settings.query_tokens)
        self.positions = nn.Parameter(0.1 * torch.randn(longest, settings.width))
        self.ask = nn.Linear(settings.width, 3 * settings.width)
        self.merge = nn.Linear(settings.width, settings.width)
        self.norm = nn.LayerNorm(settings.width)

    def forward(self, words: Tensor, mask: Tensor) -> Tensor:
        states = words + self.positions[: words.shape[1]]
        asked = self.ask(states).reshape(words.shape[0], words.shape[1], 3 * HEADS, -1)
        queries, keys, values = asked.float().transpose(1, 2).split(HEADS, dim=1)
        # In bfloat16, a processor takes ten times as long for the gradient of such narrow heads.
        with torch.autocast("cpu", enabled=False):
            heard = nn.functional.scaled_dot_product_attention(
                queries, keys, values, mask[:, None, None]
            )
        states = states + self.merge(heard.transpose(1, 2).reshape(words.shape))
        return _max_pool(self.norm(states), mask)


_NETWORKS = {
    "nbow": _BagOfWords, "lstm": _Recurrent, "cnn": _Convolutional, "attention": _SelfAttention
}  # fmt: skip


def k_max_pool(features: Tensor, lengths: Tensor, kept: Tensor) -> Tensor:
    """Of each channel, the `kept` largest of the first `lengths` values, in order, then zeros."""
    size = features.shape[2]
    is_real = _first(lengths, size)[:, None]
    is_kept = _first(kept, size)[:, None]
    # A repeated phrase gives equal values, which torch and ONNX would put in different orders.
    tilted = features.float() - 1e-5 * torch.arange(size, device=features.device)
    largest = tilted.masked_fill(~is_real, _LOWEST).argsort(dim=2, descending=True)
    places = largest.masked_fill(~is_kept, size - 1).sort(dim=2).values
    return features.gather(2, places) * is_kept


def _first(counts: Tensor, size: int) -> Tensor:
    """For each count, a mask of `size` places that is true in the first so many."""
    return torch.arange(size, device=counts.device) < counts[:, None]


def _max_pool(states: Tensor, mask: Tensor) -> Tensor:
    return states.masked_fill(~mask[..., None], _LOWEST).amax(dim=1)
