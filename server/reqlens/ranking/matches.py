"""Matches requirements to code. It knows nothing of what people decided."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.calibration import Calibrator, Rivals
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.queries import Queries
from reqlens.ranking.shortlists import Shortlists, retrieve, shortlist, widths_of
from reqlens.ranking.weights import Weights


@dataclass(frozen=True, eq=False)
class Matches:
    """A row for each requirement."""

    ids: list[str]
    queries: Queries
    shortlists: Shortlists
    probabilities: Floats
    # As in `Rivals`.
    hubness: Floats
    medians: Mapping[str, float]

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {requirement: row for row, requirement in enumerate(self.ids)}

    def best_among(self, requirement: str, numbers: list[int]) -> float:
        """Its highest probability for any of these declarations. 0 if it is not ranked."""
        if (row := self.row_of.get(requirement)) is None:
            return 0
        is_among = np.isin(self.shortlists.members[row], numbers)
        return float(self.probabilities[row, is_among].max(initial=0))

    def rows_claiming(self, numbers: Ints, least_share: float) -> Ints:
        """Those in which any of these declarations has more than this share."""
        members = self.shortlists.members
        places = np.flatnonzero(self.shortlists.shares > least_share)
        return np.unique(places[np.isin(members.take(places), numbers)] // members.shape[1])


def match(corpus: Corpus, ids: list[str], queries: Queries, weights: Weights) -> Matches:
    """There must be a requirement, and code."""
    widths = widths_of(corpus)
    shortlists, hubness = shortlist(
        corpus, retrieve(corpus, queries, widths), widths, weights.match
    )
    calibrator = Calibrator(corpus, queries, shortlists, Rivals(queries, shortlists, hubness))
    probabilities = calibrator.probabilities(weights)
    return Matches(ids, queries, shortlists, probabilities, hubness, calibrator.medians)
