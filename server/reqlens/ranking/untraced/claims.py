"""How much the requirements want each declaration. Commits have no say: one may add anything."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Floats
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.decided import Decided, Pair
from reqlens.ranking.matches import Matches

# A requirement with no likelier link than this has no answer in the code.
_LEAST_ANSWER = 0.08


@dataclass(frozen=True, eq=False)
class Claims:
    """The first three are by number, and 0 for test code."""

    # The highest probability of a link to it.
    best: Floats
    # How near it comes to being some requirement's first choice, where 1 is that choice.
    lead: Floats
    # As `best`, but a type has that of its methods too.
    in_type: Floats
    # By requirement: the probability of its likeliest link.
    answers: Floats

    @classmethod
    def of(
        cls, corpus: Corpus, matches: Matches, confirmed: Iterable[Pair], rejected: Iterable[Pair]
    ) -> "Claims":
        facts, shortlists = corpus.catalogue.facts, matches.shortlists
        decided = Decided(corpus, matches, (), ())
        is_open = np.ones(shortlists.members.shape, np.bool_)
        for row, number in decided.numbered(rejected).T:
            members = shortlists.members[row]
            is_open[row] &= (members != number) & (facts["top"][members] != number)
        best, lead = np.zeros((2, len(corpus)), np.float32)
        answers = np.zeros(len(matches.ids), np.float32)
        for pool, span in shortlists.spans.items():
            checkpoint()
            if not pool.is_test:
                members = shortlists.members[:, span].ravel()
                probabilities = matches.probabilities[:, span] * is_open[:, span]
                shares = shortlists.shares[:, span] * is_open[:, span]
                leads = shares / (shares.max(axis=1, keepdims=True) + np.float32(1e-9))
                np.maximum.at(best, members, probabilities.ravel())
                np.maximum.at(lead, members, leads.ravel())
                answers = np.maximum(answers, probabilities.max(axis=1))
        rows, numbers = decided.numbered(confirmed)
        numbers = numbers[~facts["is_test"][numbers]]
        answers[rows] = best[numbers] = lead[numbers] = 1
        in_type = best.copy()
        claimed = np.flatnonzero((best > 0) & (facts["top"] >= 0) & facts["is_live"])
        np.maximum.at(in_type, facts["top"][claimed], best[claimed])
        return cls(best, lead, in_type, answers)

    @property
    def answered_share(self) -> float:
        return float((self.answers >= _LEAST_ANSWER).mean())
