"""Trains RCT's two towers on triples, and exports them."""

import random
from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch
from torch import Tensor

from reqlens_encoder.export.graphs import to_onnx
from reqlens_encoder.pairs import Pair
from reqlens_encoder.rct.fields import (
    Fields,
    Function,
    Numbering,
    Prose,
    code_fields,
    commonest_words,
    requirement_fields,
)
from reqlens_encoder.rct.networks import Tower
from reqlens_encoder.rct.settings import (
    CODE_GRAPH,
    REQUIREMENT_GRAPH,
    SETTINGS_FILE,
    RctSettings,
    Stored,
)
from reqlens_encoder.rct.similarity import similarities
from reqlens_encoder.training.batching import length_groups, padded, signature_of
from reqlens_encoder.training.loop import TrainingTask
from reqlens_encoder.training.validation import mean_reciprocal_rank, validation_groups

_LEAST_LOSS = 1e-6


class RctTask(TrainingTask):
    def __init__(
        self, settings: RctSettings, training: Sequence[Pair], validation: Sequence[Pair]
    ) -> None:
        super().__init__()
        self._settings = settings
        self._groups = validation_groups(validation)
        prose, code = _sides(training)
        self._prose = [requirement_fields(settings, *each) for each in prose]
        self._code = [code_fields(settings, *each) for each in code]
        self._vocabulary = commonest_words(self._prose + self._code, settings.words)
        self._numbering = Numbering(self._vocabulary)
        # The towers share no weights, but start alike: a word matches itself from the first step.
        self.requirement = self._tower(self._prose[0])
        self.code = self._tower(self._code[0])
        self.signature = signature_of(settings, training)

    def batches(self, shuffler: random.Random) -> list[list[int]]:
        """Of functions with about one length, which spares half the work on padding."""
        order = shuffler.sample(range(len(self._code)), len(self._code))
        lengths = [len(self._code[number]["body"]) for number in order]
        groups = length_groups(lengths, self._settings.batch)
        shuffler.shuffle(groups)
        return [[order[place] for place in group] for group in groups]

    def parameter_groups(self) -> list[dict[str, object]]:
        return [{"params": list(self.parameters()), "lr": self._settings.rate}]

    def rate_factor(self, epochs_done: float) -> float:
        return self._settings.decay ** int(epochs_done)

    def validate(self) -> float | None:
        return mean_reciprocal_rank(self._groups, lambda group: self.compare(*_sides(group)))

    def forward(self, batch: list[int]) -> Tensor:
        scores = self._compare([self._prose[n] for n in batch], [self._code[n] for n in batch])
        # Neighbours in a batch share only their length, so one's description suits no other.
        right = scores.diagonal()
        unrelated = scores.roll(1, dims=0).diagonal()
        # The hinge loss: by how much the right one's lead falls short of the margin.
        return (self._settings.margin - right + unrelated).clamp(min=_LEAST_LOSS).mean()

    def compare(self, prose: Sequence[Prose], code: Sequence[Function]) -> Tensor:
        """Each requirement against each function."""
        return self._compare(
            [requirement_fields(self._settings, *each) for each in prose],
            [code_fields(self._settings, *each) for each in code],
        )

    def export(self, folder: Path) -> None:
        for name, tower, fields in (
            (REQUIREMENT_GRAPH, self.requirement, self._prose[0]),
            (CODE_GRAPH, self.code, self._code[0]),
        ):
            graph = to_onnx(tower, self._tensors([fields]))
            (folder / name).write_bytes(graph.SerializeToString())
        stored = Stored(self._settings, self._vocabulary)
        (folder / SETTINGS_FILE).write_bytes(msgspec.json.encode(stored))

    def _tower(self, example: Fields) -> Tower:
        torch.manual_seed(self._settings.seed)
        return Tower(self._settings, self._numbering.size, len(example))

    def _compare(self, prose: list[Fields], code: list[Fields]) -> Tensor:
        return similarities(
            self._settings.similarity,
            self.requirement(*self._tensors(prose).values()),
            self.code(*self._tensors(code).values()),
        )

    def _tensors(self, items: list[Fields]) -> dict[str, Tensor]:
        rows = [self._numbering.ids(fields) for fields in items]
        device = self.code.words.weight.device
        return {field: padded([row[field] for row in rows]).to(device) for field in rows[0]}


def _sides(pairs: Sequence[Pair]) -> tuple[list[Prose], list[Function]]:
    prose = [(pair.summary, pair.description) for pair in pairs]
    return prose, [(pair.name, pair.body, pair.calls) for pair in pairs]
