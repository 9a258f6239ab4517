"""Ranks code with an exported RCT model."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
import numpy as np
import torch
from torch import Tensor

from reqlens.base.problems import InputError
from reqlens.embedding.encoder import open_session
from reqlens_encoder.evaluation.task import RankedLists, Task
from reqlens_encoder.pairs import body_of
from reqlens_encoder.rct.fields import (
    Fields,
    Function,
    Numbering,
    Prose,
    code_fields,
    requirement_fields,
)
from reqlens_encoder.rct.settings import CODE_GRAPH, REQUIREMENT_GRAPH, SETTINGS_FILE, Stored
from reqlens_encoder.rct.similarity import similarities


class RctModel:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            stored = msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=Stored)
        except ValueError as error:
            raise InputError(f"{folder / SETTINGS_FILE}: {error}") from error
        self.settings = stored.settings
        self._numbering = Numbering(stored.vocabulary)

    def compare(self, prose: Iterable[Prose], code: Iterable[Function]) -> Tensor:
        """Each requirement against each function."""
        return similarities(
            self.settings.similarity,
            self._embed(REQUIREMENT_GRAPH, (requirement_fields(self.settings, *p) for p in prose)),
            self._embed(CODE_GRAPH, (code_fields(self.settings, *function) for function in code)),
        )

    def _embed(self, graph: str, items: Iterable[Fields]) -> Tensor:
        try:
            session = open_session((self._folder / graph).read_bytes())
        # onnxruntime's errors have no base class of their own.
        except Exception as error:
            raise InputError(f"{self._folder / graph} is missing or damaged") from error
        rows = (self._numbering.ids(fields).items() for fields in items)
        inputs = ({field: np.array([ids], np.int64) for field, ids in row} for row in rows)
        return torch.from_numpy(np.concatenate([session.run(None, each)[0] for each in inputs]))


def rct_ranking(folder: Path, task: Task) -> RankedLists:
    """RCT reads only functions, so a file without one is never found."""
    units = [unit for unit in task.units if unit.declaration.is_method]
    if not units:
        return {}
    scores = RctModel(folder).compare(
        ((row.title, row.text) for row in task.requirements),
        ((method.name, body_of(method, lines), method.calls) for _, method, lines in units),
    )
    return task.ranking(task.best_per_candidate(units, scores.numpy()))
