"""Makes code untraced by withholding its requirements, and labels it."""

import random
from collections.abc import Iterator, Set
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reqlens.code.ends import MethodEnd
from reqlens.ranking.arrays import Flags, Floats, Ints, with_data
from reqlens.ranking.corpus import GRANULARITIES
from reqlens.ranking.counting import IN_NAME
from reqlens.ranking.matches import match
from reqlens.ranking.queries import build_queries
from reqlens.ranking.signals import Signals
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.untraced.candidates import SERVED, Candidates
from reqlens.ranking.untraced.claims import Claims
from reqlens.ranking.untraced.foreign_words import ForeignWords
from reqlens.ranking.untraced.formulas import Formulas
from reqlens_encoder.ranker.gold import GoldSet

# `complete`: nothing is withheld. `files`: the requirements of some linked files are.
# `topics`: all that speak of some subjects are, as if a feature had come without them.
TrialKind = Literal["complete", "files", "topics"]

_PARTS = 4
_TOPIC_TRIALS, _TOPICS_PER_TRIAL = 6, 3
_MOST_SHARE_OF_A_TOPIC = 0.12


@dataclass(frozen=True)
class Judged:
    """The candidates of one granularity. Most are neither: the gold says nothing of them."""

    numbers: Ints
    signals: Signals
    is_served: Flags
    is_orphan: Flags


@dataclass(frozen=True)
class Trial:
    family: str
    kind: TrialKind
    judged: dict[str, Judged]
    candidates: Candidates
    # Methods with a requirement that is there, and those with none.
    served: Ints
    orphans: Ints

    def rates(self, formulas: Formulas, shifts: Floats) -> Floats:
        """The shares of the orphans and of the served that are flagged, after each shift."""
        tops = self.candidates.corpus.catalogue.facts["top"]
        judged = [(name, each) for name, each in self.judged.items() if name in formulas]
        numbers = np.array([n for _, each in judged for n in each.numbers], np.int64)
        logits = np.array([x for name, each in judged for x in formulas[name](each.signals)])
        rates = np.full((2, len(shifts)), np.nan)
        for column, shift in enumerate(shifts):
            is_flagged = self.candidates.with_code_behind(numbers[logits + shift > 0])
            for row, methods in enumerate((self.orphans, self.served)):
                if len(methods):
                    rates[row, column] = (is_flagged[methods] | is_flagged[tops[methods]]).mean()
        return rates


def trials_of(gold: GoldSet) -> Iterator[Trial]:
    """None if the set's requirements do not fit its code."""
    complete = _candidates(gold, set())
    if not complete.can_be_judged:
        return
    ids, facts = gold.refresh.questions.keys(), gold.refresh.corpus.catalogue.facts
    chance = random.Random(gold.name)
    # Some of it does lack a requirement. But most of what is not linked merely helps.
    everything = ~facts["is_test"] & (facts["is_significant"] | ~facts["is_method"])
    yield _trial(gold, "complete", complete, everything, np.zeros_like(everything))
    for withheld in _of_files(gold, chance):
        if withheld != ids and (candidates := _candidates(gold, withheld)).can_be_judged:
            is_served = _linked(gold, ids - withheld)
            yield _trial(gold, "files", candidates, is_served, _linked(gold, withheld) & ~is_served)
    for withheld, is_named in _of_topics(gold, complete, chance):
        if withheld != ids and (candidates := _candidates(gold, withheld)).can_be_judged:
            is_served = _linked(gold, ids - withheld)
            yield _trial(gold, "topics", candidates, is_served, is_named & ~is_served)


def _of_files(gold: GoldSet, chance: random.Random) -> Iterator[set[str]]:
    links = {name: gold.links[name] for name in gold.refresh.questions}
    paths = sorted({end.path for ends in links.values() for end in ends})
    paths = [path for path in paths if not gold.refresh.sources.codebase.is_test(path)]
    chance.shuffle(paths)
    for first in range(_PARTS):
        part = paths[first::_PARTS]
        yield {name for name, ends in links.items() if any(end.path in part for end in ends)}


def _of_topics(
    gold: GoldSet, complete: Candidates, chance: random.Random
) -> Iterator[tuple[set[str], Flags]]:
    """With the code that is named after them, and that served a requirement before."""
    corpus, questions = complete.corpus, gold.refresh.questions
    facts = corpus.catalogue.facts
    served = np.flatnonzero((complete.claims.in_type >= SERVED) | _linked(gold, questions.keys()))
    terms = corpus.terms_of(served)
    in_names = with_data(terms, terms.data & IN_NAME > 0).tocsc()
    in_names.eliminate_zeros()
    spoken = {
        name: set(corpus.vocabulary.columns(matchable_words(each.whole)))
        for name, each in questions.items()
    }
    topics = {}
    for column in complete.words.spoken_subjects:
        speakers = {name for name, columns in spoken.items() if column in columns}
        named = served[in_names.indices[in_names.indptr[column] : in_names.indptr[column + 1]]]
        if len(named) and 0 < len(speakers) <= max(_MOST_SHARE_OF_A_TOPIC * len(questions), 2):
            # Subjects of types come first, since features are mostly named so.
            topics[column] = (facts["is_method"][named].all(), chance.random(), speakers, named)
    chosen = sorted(topics.values(), key=lambda each: each[:2])[: _TOPIC_TRIALS * _TOPICS_PER_TRIAL]
    for first in range(min(_TOPIC_TRIALS, len(chosen))):
        some = chosen[first::_TOPIC_TRIALS]
        is_named = corpus.catalogue.flags(np.concatenate([each[3] for each in some]))
        is_named |= is_named[facts["top"]] & facts["is_significant"]
        yield set[str]().union(*(each[2] for each in some)), is_named


def _candidates(gold: GoldSet, withheld: Set[str]) -> Candidates:
    refresh, corpus = gold.refresh, gold.refresh.corpus
    kept = {name: each for name, each in refresh.questions.items() if name not in withheld}
    queries = build_queries(list(kept.values()), corpus, refresh.models.embedder.prose)
    claims = Claims.of(corpus, match(corpus, list(kept), queries, refresh.models.weights), (), ())
    words = ForeignWords(corpus, queries, (each.whole for each in kept.values()))
    return Candidates(corpus, claims, words, refresh.sources.settings.suggestions.cutoff)


def _trial(
    gold: GoldSet, kind: TrialKind, candidates: Candidates, is_served: Flags, is_orphan: Flags
) -> Trial:
    judged: dict[str, Judged] = {}
    for granularity in GRANULARITIES:
        if len(numbers := candidates.numbers(granularity)):
            signals = candidates.signals(numbers)
            judged[granularity] = Judged(numbers, signals, is_served[numbers], is_orphan[numbers])
    facts = candidates.corpus.catalogue.facts
    served, orphans = (np.flatnonzero(each & facts["is_method"]) for each in (is_served, is_orphan))
    return Trial(gold.family, kind, judged, candidates, served, orphans)


def _linked(gold: GoldSet, requirements: Set[str]) -> Flags:
    """By number, for production code. Gold that names only files stands for all their methods."""
    catalogue = gold.refresh.corpus.catalogue
    ends = {end for name in requirements for end in gold.links[name]}
    numbers = [number for number in map(catalogue.number_of, ends) if number is not None]
    is_linked = catalogue.flags(numbers)
    if not any(isinstance(end, MethodEnd) for links in gold.links.values() for end in links):
        is_linked |= is_linked[catalogue.facts["top"]] & catalogue.facts["is_significant"]
    return np.asarray(is_linked & ~catalogue.facts["is_test"])
