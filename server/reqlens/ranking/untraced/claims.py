"""How much the requirements want each declaration. Commits have no say: one may add anything."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.ranking.arrays import Floats
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.decided import Decided, Pair
from reqlens.ranking.glossary import in_words_of_code
from reqlens.ranking.matches import Matches

# Code with a likelier link than this plainly serves a requirement.
SERVED = 0.4

# A requirement with no likelier link than this has no answer in the code.
_LEAST_ANSWER = 0.08
# With fewer requirements answered, they may just be in other words than the code. That is likelier
# if they were translated. Otherwise many are about the user interface, or not built yet.
_LEAST_ANSWERED, _LEAST_ANSWERED_IN_TRANSLATION = 1 / 3, 1 / 2
_LANGUAGE_SAMPLE = 4


@dataclass(frozen=True, eq=False)
class Claims:
    # By number: the highest probability of a link to it, or to one of its methods. 0 for tests.
    best: Floats
    # Whether enough requirements fit some code to tell which code fits none.
    are_telling: bool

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
        best = np.zeros(len(corpus), np.float32)
        answers = np.zeros(len(matches.ids), np.float32)
        for pool, span in shortlists.spans.items():
            checkpoint()
            if not pool.is_test:
                probabilities = matches.probabilities[:, span] * is_open[:, span]
                np.maximum.at(best, shortlists.members[:, span].ravel(), probabilities.ravel())
                answers = np.maximum(answers, probabilities.max(axis=1))
        rows, numbers = decided.numbered(confirmed)
        answers[rows] = best[numbers[~facts["is_test"][numbers]]] = 1
        best[corpus.gone] = 0
        claimed = np.flatnonzero((best > 0) & (facts["top"] >= 0))
        np.maximum.at(best, facts["top"][claimed], best[claimed])
        answered = (answers >= _LEAST_ANSWER).mean()
        return cls(
            best,
            answered >= _LEAST_ANSWERED_IN_TRANSLATION
            or (answered >= _LEAST_ANSWERED and not _are_translated(matches, corpus)),
        )


def _are_translated(matches: Matches, corpus: Corpus) -> bool:
    sample = matches.queries.each[:: len(matches.ids) // _LANGUAGE_SAMPLE + 1]
    texts = [each.question.whole for each in sample]
    return 2 * sum(in_words_of_code(text, corpus.vocabulary) != text for text in texts) > len(texts)
