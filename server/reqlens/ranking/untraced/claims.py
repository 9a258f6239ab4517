"""How much the requirements want each declaration. Commits have no say: one may add anything."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Flags, Floats
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.decided import Decided, Pair
from reqlens.ranking.glossary import in_words_of_code
from reqlens.ranking.matches import Matches

# Code with a likelier link than this plainly serves a requirement.
SERVED = 0.4
# With a likelier one than this it is in doubt, and never flagged.
DOUBTFUL = 0.25

# A requirement with no likelier link than this has no answer in the code.
_LEAST_ANSWER = 0.08
# A link leads if it has this much of its requirement's highest probability.
_LEADING = 0.5
# With fewer requirements answered, they may just be in other words than the code. That is likelier
# if they were translated. Otherwise many are about the user interface, or not built yet.
_LEAST_ANSWERED, _LEAST_ANSWERED_IN_TRANSLATION = 1 / 3, 1 / 2
_LANGUAGE_SAMPLE = 12


@dataclass(frozen=True, eq=False)
class Claims:
    # By number: the highest probability of a link to it, or to one of its methods. 0 for tests.
    best: Floats
    # By number, for itself alone: the sum of those probabilities, and the most that one of them is
    # of its requirement's highest.
    total: Floats
    closeness: Floats
    # By number: code that no match speaks for, however good.
    is_ruled_out: Flags
    # The share of the requirements that fit some code.
    answered: float
    # Whether most are in another language than the code.
    are_translated: bool

    @classmethod
    def of(
        cls,
        corpus: Corpus,
        matches: Matches,
        is_ruled_out: Flags,
        confirmed: Iterable[Pair] = (),
        rejected: Iterable[Pair] = (),
    ) -> "Claims":
        facts, shortlists = corpus.catalogue.facts, matches.shortlists
        decided = Decided(corpus, matches, (), ())
        is_open = np.ones(shortlists.members.shape, np.bool_)
        for row, number in decided.numbered(rejected).T:
            members = shortlists.members[row]
            is_open[row] &= (members != number) & (facts["top"][members] != number)
        best, total, closeness = np.zeros((3, len(corpus)), np.float32)
        answers = np.zeros(len(matches.ids), np.float32)
        for pool, span in shortlists.spans.items():
            checkpoint()
            if not pool.is_test:
                probabilities = matches.probabilities[:, span] * is_open[:, span]
                members, highest = shortlists.members[:, span], probabilities.max(axis=1)
                relative = probabilities / (highest[:, None] + np.finfo(np.float32).tiny)
                np.maximum.at(best, members.ravel(), probabilities.ravel())
                np.add.at(total, members.ravel(), probabilities.ravel())
                np.maximum.at(closeness, members.ravel(), relative.ravel())
                # A terse requirement has no likely link, but its likeliest are often right.
                is_leading = (relative >= _LEADING) & (probabilities >= _LEAST_ANSWER)
                np.maximum.at(best, members[is_leading], DOUBTFUL)
                answers = np.maximum(answers, highest)
        best[is_ruled_out] = total[is_ruled_out] = closeness[is_ruled_out] = 0
        rows, numbers = decided.numbered(confirmed)
        answers[rows] = best[numbers[~facts["is_test"][numbers]]] = 1
        best[corpus.gone] = 0
        claimed = np.flatnonzero((best > 0) & (facts["top"] >= 0))
        np.maximum.at(best, facts["top"][claimed], best[claimed])
        answered = float((answers >= _LEAST_ANSWER).mean())
        return cls(best, total, closeness, is_ruled_out, answered, _are_translated(matches, corpus))

    @property
    def are_telling(self) -> bool:
        """Whether enough requirements fit some code to tell which code fits none."""
        least = _LEAST_ANSWERED_IN_TRANSLATION if self.are_translated else _LEAST_ANSWERED
        return self.answered >= least


def _are_translated(matches: Matches, corpus: Corpus) -> bool:
    sample = matches.queries.each[:: len(matches.ids) // _LANGUAGE_SAMPLE + 1]
    texts = [each.question.whole for each in sample]
    return 2 * sum(in_words_of_code(text, corpus.vocabulary) != text for text in texts) > len(texts)
