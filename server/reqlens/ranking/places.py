"""From scores of methods and types to the few places that are worth a developer's look."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from math import prod
from typing import NamedTuple

from reqlens.code.ends import CodeEnd, FieldEnd, enclosing_names
from reqlens.ranking.arrays import row_values
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.counting import IN_NAME
from reqlens.ranking.queries import HAS, HAS_LIKE, LEAST_LIKENESS, Query
from reqlens.ranking.suggestions import cutoff_for
from reqlens.ranking.terms import matchable_words, stems

# Code with a lower score adds nothing to its place.
LEAST_PART = 0.01

# Places with lower scores than the first fill a requirement's list only up to the second.
_ALWAYS_SHOWN = 0.25
_ENOUGH_PLACES = 5
# Times the cut-off: how much a further place must add to the chance that any is right.
_LEAST_GAIN = 0.3
_MOST_FIELDS_OF_A_TYPE = 3
# How much of a type's name a requirement has, if it is about that type.
_NAMED_SHARE = 0.6
# A requirement without any of these may name a field, but sets no rule for it.
_RULE_TEXT = """
    required mandatory empty blank missing filled valid invalid validation format digits
    length characters longer exceed least minimum maximum range positive negative exactly
    past future unique order sorted alphabetical oldest newest
"""
_RULE_TERMS = frozenset(stems(matchable_words(_RULE_TEXT)))


class Spot(NamedTuple):
    end: CodeEnd
    score: float
    # The declaration that matched best: its own, a helper, or a field's type.
    matched: int
    is_best: bool = False


def best_spots(
    corpus: Corpus,
    query: Query,
    scores: Mapping[int, float],
    cutoff: float,
    hinted: Container[CodeEnd],
    confirmed: Iterable[int],
    is_decided: Callable[[CodeEnd], bool],
) -> Iterator[Spot]:
    """`scores` is by number. Tests are chosen apart, so they push no implementation out."""
    facts, end_at = corpus.catalogue.facts, corpus.catalogue.end_at
    for is_test in (False, True):
        numbers = [
            n for n in scores if facts["is_test"][n] == is_test and not is_decided(end_at(n))
        ]
        methods = _methods(corpus, {n: scores[n] for n in numbers if facts["is_method"][n]})
        spots = [each for each in methods if each.score >= cutoff and not is_decided(each.end)]
        with_methods = set(facts["top"][[*confirmed, *(each.matched for each in spots)]].tolist())
        types = [n for n in numbers if not facts["is_method"][n]]
        best_type = max(types, key=scores.__getitem__, default=None)
        for number in types:
            whole = Spot(end_at(number), scores[number], number)
            # Any other type is only mentioned, as the member is in each rule about loans.
            is_subject = number == best_type or whole.end in hinted
            if not is_subject or whole.score < cutoff_for("type", cutoff):
                continue
            if fields := _ruled_fields(corpus, query, whole):
                spots += (each for each in fields if not is_decided(each.end))
            elif number not in with_methods and (
                whole.end in hinted or _is_named(corpus, query, number)
            ):
                spots.append(whole)
        yield from _worth_showing(spots, cutoff)


def _worth_showing(spots: list[Spot], cutoff: float) -> Iterator[Spot]:
    """The good ones, and weaker ones as long as the better ones may well all be wrong."""
    all_wrong = 1.0
    spots = sorted(spots, key=lambda each: (-each.score, each.matched))
    for rank, spot in enumerate(spots):
        is_needed = rank < _ENOUGH_PLACES and spot.score * all_wrong >= _LEAST_GAIN * cutoff
        if spot.score < _ALWAYS_SHOWN and not is_needed:
            return
        all_wrong *= 1 - spot.score
        yield spot._replace(is_best=spot.score == spots[0].score)


def _methods(corpus: Corpus, scores: Mapping[int, float]) -> Iterator[Spot]:
    """A method and the helpers that only it uses are one place, right if any of them is."""
    parts: dict[int, list[int]] = {}
    for number in scores:
        parts.setdefault(corpus.entry_point_of(number), []).append(number)
    for entry, numbers in parts.items():
        score = 1 - prod(1 - scores[number] for number in numbers)
        yield Spot(corpus.catalogue.end_at(entry), score, max(numbers, key=scores.__getitem__))


def _ruled_fields(corpus: Corpus, query: Query, whole: Spot) -> list[Spot]:
    """The type's fields that an annotation sets a rule for, where the requirement sets one too."""
    names = corpus.catalogue.ruled_fields.get(whole.end.path, "").split()
    if not names:
        return []
    own_columns = query.columns[query.weights[HAS] > 0]
    terms = {*query.unknown_terms, *(corpus.vocabulary.terms[each] for each in own_columns)}
    if terms.isdisjoint(_RULE_TERMS):
        return []
    liked = {column for column, like in _likeness(query).items() if like >= LEAST_LIKENESS}
    found = []
    for name in names:
        columns = corpus.vocabulary.columns(matchable_words(name.partition("#")[2])).tolist()
        if whole.end.name in enclosing_names(name) and columns and liked.issuperset(columns):
            found.append(Spot(FieldEnd(whole.end.path, name), whole.score, whole.matched))
    return found[:_MOST_FIELDS_OF_A_TYPE]


def _is_named(corpus: Corpus, query: Query, number: int) -> bool:
    documents, row = corpus.row_of(number)
    terms = row_values(documents.terms, row)
    rarity = {c: corpus.statistics.rarity[c] for c, entry in terms.items() if int(entry) & IN_NAME}
    likeness = _likeness(query)
    named = sum(worth * likeness.get(column, 0) for column, worth in rarity.items())
    return bool(named >= _NAMED_SHARE * sum(rarity.values()))


def _likeness(query: Query) -> dict[int, float]:
    return dict(zip(query.columns.tolist(), query.weights[HAS_LIKE].tolist(), strict=True))
