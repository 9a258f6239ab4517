"""Fits all of the ranker's formulas, each on the results of the one before."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from reqlens.ranking.corpus import LEVELS
from reqlens.ranking.first_stage import Yardsticks
from reqlens.ranking.judging import Judge
from reqlens.ranking.shortlist import order
from reqlens.ranking.weights import Formula, Weights
from reqlens_encoder.ranker.examples import Examples
from reqlens_encoder.ranker.learning import Lesson, learn_chance, learn_order

# A loose fit learns the habits of the teams whose links it sees.
MATCH_FIRMNESS = 0.6
JUDGE_FIRMNESS = {"standing.": 0.002, "rivals.": 1.5, "graph.": 3.0}
GATE_FIRMNESS = {"": 0.01}

_TEST_WEIGHT = 0.2
_UNANSWERED_WEIGHT = 1.5
_KIND_WEIGHTS = {"mixed": 1, "foreign": 0.3, "merged": 0.3, "small": 0.3, "searches": 0.3}


class Fitter:
    """Nothing of the family `left_out` is seen, and no signal whose name begins as in `without`."""

    def __init__(
        self, everything: Sequence[Examples], left_out: str = "", without: Collection[str] = ()
    ) -> None:
        self._left_out, self._without = left_out, tuple(without)
        self._examples = [each for each in everything if each.gold.family != left_out]
        self._sizes = Counter(each.gold.family for each in self._examples if each.kind == "mixed")

    def fit(self, levels: Formula) -> Weights:
        """`levels` is fitted apart, on other sets."""
        match = self._match()
        judged = [(each, judge_of(each, match)) for each in self._examples]
        requirements = [pair for pair in judged if pair[0].kind != "searches"]
        # A block of strangers is there to teach the gate, and would mislead about rivals.
        usual = [pair for pair in requirements if pair[0].kind != "merged"]
        searches = [pair for pair in judged if pair[0].kind == "searches"]
        return Weights(
            match=match,
            judge={level: self._judge(usual, level) for level in LEVELS},
            judge_alone={level: self._judge(searches, level, "rivals.") for level in LEVELS},
            gate=self._gate(requirements),
            gate_alone=self._gate(searches, "rivals."),
            levels=levels,
        )

    def _match(self) -> dict[str, Formula]:
        formulas: dict[str, Formula] = {}
        for level in LEVELS:
            lessons = [
                Lesson(block.signals, labels, labels.sum(1) > 0, self._weight(each, pool.is_test))
                for each in self._examples
                for pool, block in each.blocks.items()
                if pool.level == level and each.kind == "mixed"
                for labels in [each.labels[pool]]
            ]
            inputs = list(self._firmness(lessons[0].signals, {"": 0}))
            formulas[level] = learn_order(lessons, inputs, MATCH_FIRMNESS)
        return formulas

    def _judge(self, judged: list[tuple[Examples, Judge]], level: str, *unknown: str) -> Formula:
        lessons = [
            Lesson(judge.signals(pool), each.labels[pool], rows, self._weight(each, pool.is_test))
            for each, judge in judged
            for pool, count in each.link_counts.items()
            # Many a requirement has code and no test.
            for rows in [each.is_linked if pool.is_test and level == "type" else count > 0]
            if pool.level == level and rows.any()
        ]
        return learn_chance(lessons, self._firmness(lessons[0].signals, JUDGE_FIRMNESS, *unknown))

    def _gate(self, judged: list[tuple[Examples, Judge]], *unknown: str) -> Formula:
        lessons = []
        for each, judge in judged:
            signals = {name: values[:, None] for name, values in judge.gate_signals().items()}
            labels, weight = each.is_linked[:, None], self._weight(each)
            unanswered = each.is_unanswered & (each.families != self._left_out)
            lessons.append(Lesson(signals, labels, each.is_linked, weight))
            lessons.append(Lesson(signals, labels, unanswered, weight * _UNANSWERED_WEIGHT))
        return learn_chance(lessons, self._firmness(lessons[0].signals, GATE_FIRMNESS, *unknown))

    def _weight(self, examples: Examples, is_test: bool = False) -> float:
        # Five projects by the same team are worth less than five by different ones.
        family = self._sizes[examples.gold.family] ** -0.5
        return float(family * _KIND_WEIGHTS[examples.kind] * _TEST_WEIGHT**is_test)

    def _firmness(
        self, names: Iterable[str], by_prefix: dict[str, float], *unknown: str
    ) -> dict[str, float]:
        return {
            name: firmness
            for name in names
            for prefix, firmness in by_prefix.items()
            if name.startswith(prefix) and not name.startswith((*self._without, *unknown))
        }


def judge_of(examples: Examples, match: dict[str, Formula]) -> Judge:
    examples.source.sticks = Yardsticks(len(examples.families))
    return Judge(examples.source, order(examples.blocks.values(), match))
