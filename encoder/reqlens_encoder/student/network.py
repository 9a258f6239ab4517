"""A weighted sum of word vectors, in which self-attention sets the weights and adds the context.

The sum alone matches words and their synonyms, also those that training never saw. So the layers
have little left to learn, and can be few and far narrower than the words.
"""

from collections.abc import Sequence

import msgspec
import torch
from torch import Tensor, nn

from reqlens_encoder.student.vocabulary import SEPARATOR_ID
from reqlens_encoder.training.batching import PADDING, in_first_order, length_groups, padded

HEAD_WIDTH = 64

# Prose, and the four fields of code as `_fields` numbers them.
_FIELDS = 7
_POSITIONS = 64
# The context is scaled down, so that it grows slowly beside the sum of the words.
_CONTEXT_SHARE = 1 / 16
_WORD_DROPOUT = 0.1


class Shape(msgspec.Struct, frozen=True):
    words: int = 38_000
    width: int = 384
    layers: int = 1
    heads: int = 1


class Student(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        inner = shape.heads * HEAD_WIDTH
        self.words = nn.Embedding(shape.words, shape.width)
        self.word_weights = nn.Parameter(torch.zeros(shape.words))
        self.entry = _matrix(shape.width, inner, 1.0)
        self.weight_entry = nn.Parameter(torch.zeros(inner))
        self.fields = nn.Parameter(0.3 * torch.randn(_FIELDS, inner))
        self.positions = nn.Parameter(0.1 * torch.randn(_POSITIONS, inner))
        self.layers = nn.ModuleList(_Layer(shape.heads) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(inner)
        # These start at zero, so that training starts from the plain weighted sum.
        self.field_weights = nn.Parameter(torch.zeros(_FIELDS))
        self.gate = nn.Parameter(torch.zeros(inner, 1))
        self.context = nn.Parameter(torch.zeros(inner, shape.width))
        # At 1 a repeated word counts once, and at 0 every time.
        self.repeat_discount = nn.Parameter(torch.tensor([0.5]))

    def forward(self, ids: Tensor) -> Tensor:
        """The unit vector of one row. This is what gets exported."""
        return self._read(ids, self.words(ids), None)

    def embed(self, rows: Sequence[Sequence[int]]) -> Tensor:
        """Unit vectors for rows of any lengths."""
        groups = length_groups([len(row) for row in rows], 64)
        blocks = [padded([rows[place] for place in group]).to(self.gate.device) for group in groups]
        # One look-up for all blocks: each makes a gradient the size of the whole table.
        words = self.words(torch.cat([ids.flatten() for ids in blocks]))
        results = [
            self._read(ids, part.view(*ids.shape, -1), ids != PADDING)
            for ids, part in zip(blocks, words.split([ids.numel() for ids in blocks]), strict=True)
        ]
        return in_first_order(results, groups)

    def _read(self, ids: Tensor, words: Tensor, mask: Tensor | None) -> Tensor:
        positions = torch.arange(ids.shape[1], device=ids.device).clamp(max=_POSITIONS - 1)
        fields = _fields(ids)
        logits = self.word_weights[ids]
        states = words @ self.entry + logits[..., None] * self.weight_entry
        states = states + nn.functional.embedding(fields, self.fields) + self.positions[positions]
        for layer in self.layers:
            states = layer(states, mask)
        states = self.norm(states)
        # A token's weight is a softmax over the sum of its word's own weight, its field's, a
        # discount for the times that the word occurs, and what the layers make of it here.
        repeats = (ids[:, :, None] == ids[:, None, :]).float().sum(dim=2)
        logits = logits + self.field_weights[fields] - self.repeat_discount * repeats.log()
        logits = logits + (states @ self.gate).squeeze(2)
        if self.training:
            # A word is dropped by a weight of next to nothing, so that a row cannot lose them all.
            logits = logits - 30 * (torch.rand_like(logits) < _WORD_DROPOUT)
        if mask is not None:
            logits = logits.masked_fill(~mask, -torch.inf)
        weights = logits.softmax(dim=1)[:, None]
        pooled = _unit(weights @ words) + _CONTEXT_SHARE * ((weights @ states) @ self.context)
        return _unit(pooled).squeeze(1)


def _unit(vectors: Tensor) -> Tensor:
    vectors = vectors.float()
    return torch.div(vectors, vectors.norm(dim=-1, keepdim=True))


def _fields(ids: Tensor) -> Tensor:
    """The separators up to a token plus all in its row: 0 in prose, and 3 to 6 in code."""
    separators = (ids == SEPARATOR_ID).long()
    return (separators.cumsum(dim=1) + separators.sum(dim=1, keepdim=True)).clamp(max=_FIELDS - 1)


class _Layer(nn.Module):
    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads = heads
        width = heads * HEAD_WIDTH
        self.attention_norm = nn.LayerNorm(width)
        self.feed_norm = nn.LayerNorm(width)
        # Plain matrices keep their names in ONNX, from where fine-tuning reads them back.
        self.ask = _matrix(width, 3 * width, 1.0)
        self.merge = _matrix(width, width, 0.3)
        self.widen = _matrix(width, 2 * width, 1.0)
        self.narrow = _matrix(2 * width, width, 0.3)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        asked = self.attention_norm(states) @ self.ask
        # The exported graph takes one row, and is quicker for knowing that.
        rows = 1 if mask is None else len(mask)
        split = asked.reshape(rows, -1, 3 * self.heads, HEAD_WIDTH).transpose(1, 2)
        queries, keys, values = split.split(self.heads, dim=1)
        affinities = queries @ keys.transpose(2, 3) * HEAD_WIDTH**-0.5
        if mask is not None:
            affinities = affinities.masked_fill(~mask[:, None, None], -torch.inf)
        heard = (affinities.softmax(dim=3) @ values).transpose(1, 2)
        states = states + heard.reshape(rows, -1, self.heads * HEAD_WIDTH) @ self.merge
        widened = torch.relu(self.feed_norm(states) @ self.widen)
        return torch.add(states, widened @ self.narrow)


def _matrix(inputs: int, outputs: int, gain: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(inputs, outputs) * gain / inputs**0.5)
