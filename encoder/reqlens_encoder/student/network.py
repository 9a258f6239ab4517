"""A weighted sum of word vectors, in which self-attention sets the weights and adds the context.

The sum alone matches words and their synonyms, also those that training never saw. So the layers
have little left to learn, and can be few and narrow.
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


class Shape(msgspec.Struct, frozen=True):
    words: int = 44_000
    width: int = 256
    layers: int = 2


class Student(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.words = nn.Embedding(shape.words, shape.width)
        self.word_weights = nn.Parameter(torch.zeros(shape.words))
        self.fields = nn.Parameter(0.3 * torch.randn(_FIELDS, shape.width))
        self.positions = nn.Parameter(0.1 * torch.randn(_POSITIONS, shape.width))
        self.layers = nn.ModuleList(_Layer(shape.width) for _ in range(shape.layers))
        self.norm = nn.LayerNorm(shape.width)
        # Both start at zero, so that training starts from the plain weighted sum.
        self.gate = nn.Parameter(torch.zeros(shape.width, 1))
        self.context = nn.Parameter(torch.zeros(shape.width, shape.width))
        # At 1 a repeated word counts once, and at 0 every time.
        self.repeat_discount = nn.Parameter(torch.tensor([0.5]))

    def forward(self, ids: Tensor) -> Tensor:
        """Unit vectors for rows without padding. This is what gets exported."""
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
        states = words + nn.functional.embedding(_fields(ids), self.fields)
        states = states + self.positions[positions]
        for layer in self.layers:
            states = layer(states, mask)
        states = self.norm(states)
        repeats = (ids[:, :, None] == ids[:, None, :]).float().sum(dim=2)
        logits = self.word_weights[ids] - self.repeat_discount * repeats.log()
        logits = logits + (states @ self.gate).squeeze(2)
        if mask is not None:
            logits = logits.masked_fill(~mask, -torch.inf)
        weights = logits.softmax(dim=1)[:, None]
        # Scaled down, since a sum of many words is far shorter than one state.
        pooled = weights @ words + 0.25 * ((weights @ states) @ self.context)
        return nn.functional.normalize(pooled.squeeze(1).float(), dim=1)


def _fields(ids: Tensor) -> Tensor:
    separators = (ids == SEPARATOR_ID).long()
    return (separators.cumsum(dim=1) + separators.sum(dim=1, keepdim=True)).clamp(max=_FIELDS - 1)


class _Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.heads = width // HEAD_WIDTH
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        # Plain matrices keep their names in ONNX, from where fine-tuning reads them back.
        self.ask = _matrix(width, 3 * width, 1.0)
        self.merge = _matrix(width, width, 0.3)
        self.widen = _matrix(width, 2 * width, 1.0)
        self.narrow = _matrix(2 * width, width, 0.3)

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        asked = self.attention_norm(states) @ self.ask
        split = asked.reshape(states.shape[0], -1, 3 * self.heads, HEAD_WIDTH).transpose(1, 2)
        queries, keys, values = split.split(self.heads, dim=1)
        affinities = queries @ keys.transpose(2, 3) * HEAD_WIDTH**-0.5
        if mask is not None:
            affinities = affinities.masked_fill(~mask[:, None, None], -torch.inf)
        heard = (affinities.softmax(dim=3) @ values).transpose(1, 2)
        states = states + heard.reshape(states.shape[0], -1, self.heads * HEAD_WIDTH) @ self.merge
        widened = torch.relu(self.feed_norm(states) @ self.widen)
        return torch.add(states, widened @ self.narrow)


def _matrix(inputs: int, outputs: int, gain: float) -> nn.Parameter:
    return nn.Parameter(torch.randn(inputs, outputs) * gain / inputs**0.5)
