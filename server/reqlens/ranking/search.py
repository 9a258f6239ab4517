"""Finds the production methods that fit a free text best."""

from itertools import islice

import numpy as np

from reqlens.ranking.arrays import Embed, best_columns, from_rows
from reqlens.ranking.calibration import Calibrator
from reqlens.ranking.corpus import Corpus, Pool
from reqlens.ranking.glossary import in_words_of_code
from reqlens.ranking.queries import Question, build_queries
from reqlens.ranking.reasons import MatchReasons
from reqlens.ranking.shortlists import retrieve, shortlist, widths_of
from reqlens.ranking.suggestions import Suggestion
from reqlens.ranking.term_index import TermIndex
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.weights import Weights

_METHODS, _TYPES = Pool("method", False), Pool("type", False)


def search(
    corpus: Corpus, weights: Weights, embed: Embed, text: str, most: int
) -> list[Suggestion]:
    # The best types also tell whether anything answers the text.
    widths = widths_of(corpus, (_METHODS, _TYPES))
    if not widths[0]:
        return []
    queries = build_queries([Question(text)], corpus, embed)
    shortlists, _ = shortlist(corpus, retrieve(corpus, queries, widths), widths, weights.match)
    calibrator = Calibrator(corpus, queries, shortlists)
    probabilities = calibrator.probabilities(weights, (_METHODS,))[:, shortlists.spans[_METHODS]]
    best = best_columns(probabilities, most)[0]
    best = best[corpus.catalogue.facts["is_live"][shortlists.members[0, best]]]
    numbers, scores = shortlists.members[0, best].tolist(), probabilities[0, best].tolist()
    reasons = MatchReasons(corpus, queries.each[0], shortlists.members[0], shortlists.signals[0])
    results = [
        Suggestion("", corpus.catalogue.end_at(number), score, tuple(reasons.of(number)))
        for number, score in zip(numbers, scores, strict=True)
    ]
    others = islice(corpus.others(_METHODS, set(numbers)), most - len(results))
    return results + [Suggestion("", end, 0) for end in others]


def search_keywords(index: TermIndex, text: str, most: int) -> list[Suggestion]:
    """While the code has no vectors yet. The score is how much of the text is found."""
    words = matchable_words(in_words_of_code(text, index.vocabulary))
    columns = np.unique(index.vocabulary.columns(words))
    columns = columns[columns >= 0]
    rarity = index.statistics.rarity[columns]
    query = from_rows([columns], [rarity / (rarity.sum() + 1e-9)], index.vocabulary.width)
    facts = index.catalogue.facts
    scores = index.documents.keyword_scores(query) * (facts["is_method"] & ~facts["is_test"])
    return [
        Suggestion("", index.catalogue.end_at(number), float(scores[0, number]))
        for number in best_columns(scores, most)[0].tolist()
        if scores[0, number] > 0
    ]
