"""The entry points that may be untraced, the signals for judging them, and the code behind them.

Only entry points are judged. A helper matches no requirement either, but it belongs to the
feature that uses it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.relations import Edges
from reqlens.ranking.arrays import Flags, Floats, Ints
from reqlens.ranking.corpus import Corpus, Granularity
from reqlens.ranking.file_terms import TRAITS
from reqlens.ranking.neighbours import RELATIONS, around
from reqlens.ranking.signals import Signals
from reqlens.ranking.untraced.claims import Claims
from reqlens.ranking.untraced.foreign_words import ForeignWords
from reqlens.ranking.untraced.plumbing import SUPPORTING_ROLES

# Code with a likelier link than this is taken to serve a requirement.
SERVED = 0.4
_MOST_TOKENS_OF_A_GETTER = 40
# With fewer requirements answered, they may just be in other words than the code.
_LEAST_ANSWERED_SHARE = 0.5
_LEAST_FOREIGN_SHARE = 0.35
# With this many subtypes of one type, each is a plug-in, though a factory may name it.
_LEAST_PLUG_INS = 3
_CALLERS, _SUPERS, _SUBS = map(RELATIONS.index, ("callers", "supers", "subs"))
# Each is the sign of a helper, or of a method that a framework calls for its type.
_NO_ENTRY = [
    TRAITS.index(each) for each in ("is_private", "is_static", "is_constructor", "is_override")
]


@dataclass(frozen=True, eq=False)
class Candidates:
    corpus: Corpus
    claims: Claims
    words: ForeignWords
    # From here on a link is suggested, and a diagnostic would contradict it.
    cutoff: float

    @property
    def can_be_judged(self) -> bool:
        return self.claims.answered_share >= _LEAST_ANSWERED_SHARE

    def numbers(self, granularity: Granularity) -> Ints:
        """Entry points that nothing serves, with a word in their name that no requirement has."""
        checkpoint()
        numbers = self._types() if granularity == "type" else self._methods()
        numbers = numbers[self.claims.in_type[numbers] < self.cutoff]
        numbers = numbers[self.words.shares(numbers) >= _LEAST_FOREIGN_SHARE]
        types = (self.corpus.catalogue.names[each].partition("#")[0] for each in numbers.tolist())
        return numbers[[not name.endswith(SUPPORTING_ROLES) for name in types]]

    def signals(self, numbers: Ints) -> Signals:
        """A type is judged by its methods too, and a method by its type."""
        checkpoint()
        claims, facts = self.claims, self.corpus.catalogue.facts
        tops = np.where(facts["top"][numbers] < 0, numbers, facts["top"][numbers])
        return {
            "own.best": _log(claims.best[numbers]),
            "own.lead": _log(claims.lead[numbers]),
            "own.size": np.log1p(facts["tokens"][numbers]),
            "type.usual_best": self._mean_by_type(_log(claims.best))[tops],
        }

    def with_code_behind(self, entry_points: Ints) -> Flags:
        """By number: these, and each unserved type that has only such methods or such users."""
        catalogue, uses = self.corpus.catalogue, self.uses
        is_flagged = catalogue.flags(entry_points)
        methods, tops = self._significant
        flagged_methods = np.bincount(tops[is_flagged[methods]], minlength=len(catalogue))
        is_flagged |= (
            (flagged_methods == self._sizes)
            & (self._sizes > 0)
            & (self.claims.in_type < self.cutoff)
        )
        uses = uses.where(self.claims.in_type[uses.targets] < self.cutoff)
        while True:
            checkpoint()
            uses = uses.where(~is_flagged[uses.targets])
            has_other_user = catalogue.flags(uses.targets[~is_flagged[uses.sources]])
            behind = uses.targets[~has_other_user[uses.targets]]
            if not len(behind):
                return is_flagged
            is_flagged[behind] = True

    def _types(self) -> Ints:
        numbers = np.flatnonzero(self._sizes)
        is_used = self.corpus.catalogue.flags(self.uses.targets)
        checkpoint()
        near = around(self.corpus.neighbours, numbers[None])
        siblings = near.reduce(np.maximum, 1.0 * self._count(near.columns, _SUBS))[0, :, _SUPERS]
        is_plug_in = (siblings >= _LEAST_PLUG_INS) & (self._count(numbers, _CALLERS) <= 1)
        return np.asarray(
            numbers[(~is_used[numbers] | is_plug_in) & (self._count(numbers, _SUBS) == 0)]
        )

    def _methods(self) -> Ints:
        facts = self.corpus.catalogue.facts
        numbers = np.flatnonzero(facts["is_significant"] & (facts["owner"] == facts["top"]))
        for relation in (_CALLERS, _SUPERS):
            numbers = numbers[self._count(numbers, relation) == 0]
        traits = self.corpus.measures_of(numbers)["traits"]
        is_getter = (traits[:, TRAITS.index("is_getter")] > 0) & (
            facts["tokens"][numbers] <= _MOST_TOKENS_OF_A_GETTER
        )
        return np.asarray(numbers[~traits[:, _NO_ENTRY].any(axis=1) & ~is_getter])

    def _count(self, numbers: Ints, relation: int) -> Ints:
        starts, rows = self.corpus.neighbours.indptr, numbers * len(RELATIONS) + relation
        return np.asarray(starts[rows + 1] - starts[rows])

    @cached_property
    def uses(self) -> Edges:
        """Between top-level production types. An interface uses the types that implement it."""
        relations, facts = self.corpus.relations, self.corpus.catalogue.facts
        tops = np.where(facts["is_test"], -1, facts["top"])

        def between_types(edges: Edges) -> Edges:
            checkpoint()
            sources, targets = tops.take(edges.sources), tops.take(edges.targets)
            return Edges(sources, targets).where(
                (sources != targets) & (sources >= 0) & (targets >= 0)
            )

        # A static import leaves a call without a mention.
        mentions, calls = between_types(relations.mentions), between_types(relations.calls)
        extends = between_types(relations.overrides)
        implements = extends.where(self._sizes[extends.targets] == 0)
        is_own_interface = self._sizes[mentions.targets] == 0
        is_own_interface[is_own_interface] = np.isin(
            _packed(mentions.where(is_own_interface)), _packed(implements)
        )
        mentions = mentions.where(~is_own_interface)
        calls = calls.where(self._sizes[calls.targets] > 0)
        return Edges(
            np.concatenate([mentions.sources, calls.sources, implements.targets]),
            np.concatenate([mentions.targets, calls.targets, implements.sources]),
        )

    @cached_property
    def _significant(self) -> tuple[Ints, Ints]:
        """The methods with logic that lie in a type, and that top-level type."""
        facts = self.corpus.catalogue.facts
        numbers = np.flatnonzero(facts["is_significant"] & (facts["top"] >= 0))
        return numbers, facts["top"][numbers]

    @cached_property
    def _sizes(self) -> Ints:
        return np.bincount(self._significant[1], minlength=len(self.corpus))

    def _mean_by_type(self, values: Floats) -> Floats:
        numbers, tops = self._significant
        return np.bincount(tops, values[numbers], len(self.corpus)) / np.maximum(self._sizes, 1)


def _packed(edges: Edges) -> Ints:
    return edges.sources.astype(np.int64) << 32 | edges.targets


def _log(probabilities: Floats) -> Floats:
    """Below a third of a percent, one probability is as good as another."""
    return np.asarray(np.log(probabilities + np.float32(0.003)))
