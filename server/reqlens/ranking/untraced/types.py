"""What tells a feature's type from a helper, and one that was asked for from one that was not."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.ends import enclosing_names
from reqlens.ranking.arrays import Flags, Floats, Ints
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.neighbours import RELATIONS
from reqlens.ranking.signals import Signals
from reqlens.ranking.untraced.claims import Claims
from reqlens.ranking.untraced.plumbing import ACTING_ROLES, STARTED_ROLES, SUPPORTING_ROLES

# Below this, one probability is as bad as another.
_FLOOR = 0.01


@dataclass(frozen=True, eq=False)
class Types:
    """The top-level types that have logic or a trigger. Each array is by `numbers`."""

    corpus: Corpus

    @cached_property
    def numbers(self) -> Ints:
        facts = self.corpus.catalogue.facts
        return np.unique(facts["top"][self._methods])

    @cached_property
    def by_package(self) -> dict[str, list[int]]:
        """Each with the types of the packages inside it. Inner packages come first."""
        own: dict[str, list[int]] = defaultdict(list)
        within: dict[str, list[int]] = defaultdict(list)
        for number in self.numbers.tolist():
            own[self.corpus.catalogue.names[number].rpartition(".")[0]].append(number)
        for package, types in own.items():
            for name in enclosing_names(package):
                within[name] += types
        return {name: within[name] for name in sorted(within, reverse=True)}

    @cached_property
    def is_supporting(self) -> Flags:
        return self._named(SUPPORTING_ROLES)

    @cached_property
    def is_acting(self) -> Flags:
        return self._named(ACTING_ROLES)

    @cached_property
    def is_callback(self) -> Flags:
        """It extends only a library's types, so that library calls it for some feature."""
        has_supertypes = self.corpus.catalogue.facts["has_supertypes"][self.numbers]
        is_inside = (self._degree("supers") > 0) | self._named(STARTED_ROLES)
        return np.asarray(has_supertypes & ~is_inside)

    @cached_property
    def feature_signals(self) -> Signals:
        """Sizes count against the project's usual ones."""
        checkpoint()
        facts = self.corpus.catalogue.facts
        sizes = {
            "tokens": np.log1p(self._summed(facts["tokens"])),
            "used_types": self._degree("callees"),
            "tests": self._degree("tests"),
        }
        return {name: each - each.sum() / max(len(each), 1) for name, each in sizes.items()} | {
            "supertypes": self._degree("supers"),
            "is_triggered": np.sign(self._summed(facts["is_triggered"])),
            "is_acting": self.is_acting.astype(np.float32),
            "is_supporting": self.is_supporting.astype(np.float32),
        }

    def claim_signals(self, claims: Claims) -> Signals:
        """A large type draws stray matches, so the same claims say less for it."""
        return {
            "claims": np.log(claims.total[self.numbers] + _FLOOR),
            "claims_on_methods": np.log(self._summed(claims.total) + _FLOOR),
            "closeness": np.log(claims.closeness[self.numbers] + _FLOOR),
            "methods": np.log1p(self._summed(np.ones(len(claims.total)))),
            "used_types": self.feature_signals["used_types"],
        }

    @cached_property
    def _methods(self) -> Ints:
        facts = self.corpus.catalogue.facts
        is_judged = facts["is_significant"] | facts["is_triggered"]
        return np.flatnonzero(is_judged & (facts["top"] >= 0))

    def _summed(self, values: np.ndarray) -> Floats:
        tops = self.corpus.catalogue.facts["top"][self._methods]
        return np.bincount(tops, values[self._methods])[self.numbers].astype(np.float32)

    def _degree(self, relation: str) -> Floats:
        rows = self.numbers * len(RELATIONS) + RELATIONS.index(relation)
        starts = self.corpus.neighbours.indptr
        return np.asarray(np.log1p(starts[rows + 1] - starts[rows]), np.float32)

    def _named(self, roles: tuple[str, ...]) -> Flags:
        checkpoint()
        names = self.corpus.catalogue.names
        found = (names[each].removesuffix("Impl").endswith(roles) for each in self.numbers.tolist())
        return np.fromiter(found, np.bool_, len(self.numbers))
