"""Fits all of the ranker's formulas, each on the results of the one before."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from reqlens.ranking.calibration import Calibrator, Rivals
from reqlens.ranking.corpus import GRANULARITIES
from reqlens.ranking.shortlists import shortlist, widths_of
from reqlens.ranking.weights import Formula, Weights
from reqlens_encoder.ranker.examples import Examples
from reqlens_encoder.ranker.learning import SignalTable, learn_order, learn_probability

# A loose fit learns the habits of the teams whose links it sees.
MATCH_L2 = {"": 0.6}
# But hardly any team links these, however well their words match.
_SELDOM_LINKED = ("is_accessor", "is_constructor", "is_of_object", "is_exception", "is_generated")
MATCH_L2 |= {f"traits.{name}": 0.03 for name in _SELDOM_LINKED}
CALIBRATION_L2 = {"standing.": 0.002, "rivals.": 0.1}
ANSWER_L2 = {"": 0.006}

_TEST_WEIGHT = 0.2
_UNANSWERED_WEIGHT = 2.2
_KIND_WEIGHTS = {"mixed": 1, "foreign": 0.3, "merged": 0.3, "small": 0.3, "searches": 0.3}


class Fitter:
    """Nothing of the family `left_out` is seen, and no signal of the groups in `without`."""

    def __init__(
        self, everything: Sequence[Examples], left_out: str = "", without: Collection[str] = ()
    ) -> None:
        self._left_out = left_out
        self._without = tuple(without)
        self._examples = [each for each in everything if each.gold.family != left_out]
        self._sizes = Counter(each.gold.family for each in self._examples if each.kind == "mixed")

    def fit(self, levels: Formula) -> Weights:
        """`levels` is fitted apart, on other sets."""
        match = self._match()
        calibrated = [(each, calibrator_of(each, match)) for each in self._examples]
        requirements = [pair for pair in calibrated if pair[0].kind != "searches"]
        # A block of strangers is there to teach `has_answer`, and would mislead about rivals.
        usual = [pair for pair in requirements if pair[0].kind != "merged"]
        searches = [pair for pair in calibrated if pair[0].kind == "searches"]
        return Weights(
            match=match,
            calibration={
                granularity: self._calibration(usual, granularity) for granularity in GRANULARITIES
            },
            calibration_alone={
                granularity: self._calibration(searches, granularity, "rivals.")
                for granularity in GRANULARITIES
            },
            has_answer=self._has_answer(requirements),
            has_answer_alone=self._has_answer(searches, "rivals."),
            levels=levels,
        )

    def _match(self) -> dict[str, Formula]:
        formulas: dict[str, Formula] = {}
        for granularity in GRANULARITIES:
            tables = [
                SignalTable(
                    each.signals(pool),
                    each.labels[pool],
                    each.labels[pool].sum(axis=1) > 0,
                    self._weight(each, pool.is_test),
                )
                for each in self._examples
                for pool in each.labels
                if pool.granularity == granularity and each.kind == "mixed"
            ]
            formulas[granularity] = learn_order(tables, self._l2(tables[0].signals, MATCH_L2))
        return formulas

    def _calibration(
        self, calibrated: list[tuple[Examples, Calibrator]], granularity: str, *unknown: str
    ) -> Formula:
        tables = []
        for each, calibrator in calibrated:
            for pool, count in each.link_counts.items():
                # Many a requirement has code and no test.
                rows = each.is_linked if pool.is_test and granularity == "type" else count > 0
                if pool.granularity == granularity and rows.any():
                    weight = self._weight(each, pool.is_test)
                    tables.append(
                        SignalTable(calibrator.signals(pool), each.labels[pool], rows, weight)
                    )
        return learn_probability(tables, self._l2(tables[0].signals, CALIBRATION_L2, *unknown))

    def _has_answer(self, calibrated: list[tuple[Examples, Calibrator]], *unknown: str) -> Formula:
        tables = []
        for each, calibrator in calibrated:
            signals = {
                name: values[:, None] for name, values in calibrator.answer_signals().items()
            }
            labels = each.is_linked[:, None]
            weight = self._weight(each)
            unanswered = each.is_unanswered & (each.families != self._left_out)
            tables.append(SignalTable(signals, labels, each.is_linked, weight))
            tables.append(SignalTable(signals, labels, unanswered, weight * _UNANSWERED_WEIGHT))
        return learn_probability(tables, self._l2(tables[0].signals, ANSWER_L2, *unknown))

    def _weight(self, examples: Examples, is_test: bool = False) -> float:
        # Five projects by the same team are worth less than five by different ones.
        family = self._sizes[examples.gold.family] ** -0.5
        weight = float(family * _KIND_WEIGHTS[examples.kind])
        return weight * _TEST_WEIGHT if is_test else weight

    def _l2(
        self, names: Iterable[str], by_prefix: dict[str, float], *unknown: str
    ) -> dict[str, float]:
        return {
            name: l2
            for name in names
            for prefix, l2 in by_prefix.items()
            if name.startswith(prefix) and not is_in_groups(name, (*self._without, *unknown))
        }


def is_in_groups(signal: str, groups: Iterable[str]) -> bool:
    """A group can start at any dot: `fields.` has `fields.name` and `method.fields.name`."""
    return any(f".{group}" in f".{signal}" for group in groups)


def calibrator_of(examples: Examples, match: dict[str, Formula]) -> Calibrator:
    corpus = examples.corpus
    shortlists, hubness = shortlist(corpus, [examples.candidates], widths_of(corpus), match)
    return Calibrator(
        corpus, examples.queries, shortlists, Rivals(examples.queries, shortlists, hubness)
    )
