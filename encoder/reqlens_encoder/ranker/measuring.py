"""How well weights do on sets that their fit has not seen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from reqlens.ranking.arrays import Flags, Floats, Ints
from reqlens.ranking.weights import Weights
from reqlens_encoder.evaluation.metrics import Figures, hit_figures
from reqlens_encoder.ranker.examples import Examples
from reqlens_encoder.ranker.fitting import calibrator_of

_BINS = (0.01, 0.02, 0.04, 0.08, 0.15, 0.25, 0.4, 0.6)


@dataclass(frozen=True)
class PoolResult:
    """One pool of one set. Queries x candidates, the likeliest first."""

    examples: Examples
    # `method`, `type`, `test method` or `test type`.
    pool: str
    probabilities: Floats
    labels: Flags
    link_counts: Ints

    @property
    def is_known(self) -> Flags:
        """The queries whose right answers are known: their links, or that they have none."""
        return (self.link_counts > 0) | self.examples.is_unanswered

    @property
    def figures(self) -> Figures:
        return hit_figures(self.labels, self.link_counts)


def pool_results(examples: Examples, weights: Weights) -> Iterator[PoolResult]:
    calibrator = calibrator_of(examples, weights.match)
    probabilities = calibrator.probabilities(weights)
    for pool, span in calibrator.shortlists.spans.items():
        order = np.argsort(-probabilities[:, span], axis=1, kind="stable")
        yield PoolResult(
            examples,
            f"test {pool.granularity}" if pool.is_test else pool.granularity,
            np.take_along_axis(probabilities[:, span], order, axis=1),
            np.take_along_axis(examples.labels[pool], order, axis=1),
            examples.link_counts[pool],
        )


def plot_calibration(found: Sequence[PoolResult], file: Path) -> None:
    """Of the links given some probability, how many are in the gold."""
    figure = Figure(figsize=(4.6, 4.2), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.plot([0.01, 1], [0.01, 1], color="0.7", linestyle=":", label="perfect")
    for pool in ("method", "type"):
        chosen = [each for each in found if each.pool == pool]
        if not chosen:
            continue
        said = np.concatenate([each.probabilities[each.is_known].ravel() for each in chosen])
        right = np.concatenate([each.labels[each.is_known].ravel() for each in chosen])
        bins = np.digitize(said, _BINS)
        filled = [each for each in range(1, len(_BINS) + 1) if (bins == each).sum() >= 10]
        points = [(said[bins == each].mean(), right[bins == each].mean()) for each in filled]
        axes.plot(*zip(*points, strict=True), marker="o", label=f"{pool}s")
    axes.set(xscale="log", yscale="log", xlabel="Score", ylabel="Share that developers linked")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks([0.01, 0.03, 0.1, 0.3, 1], ["1%", "3%", "10%", "30%", "100%"])
    axes.legend(frameon=False)
    figure.savefig(file)
