"""Makes code untraced by withholding its requirements, and labels it."""

import random
from collections.abc import Iterator, Set
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reqlens.code.ends import MethodEnd
from reqlens.ranking.arrays import Flags, Floats, Ints
from reqlens.ranking.matches import match
from reqlens.ranking.queries import build_queries
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.untraced.claims import Claims
from reqlens.ranking.untraced.finding import Finder
from reqlens.ranking.untraced.foreign_words import foreign_terms, named_by_foreign_deeds
from reqlens.ranking.untraced.formulas import Formulas, shipped_formulas
from reqlens.ranking.untraced.naming import Naming
from reqlens.ranking.untraced.types import Types
from reqlens_encoder.ranker.gold import GoldSet

# `files`: the requirements of some linked files are withheld.
# `topics`: all that speak of some subjects are, as if a feature had come without them.
TrialKind = Literal["files", "topics"]

_PARTS = 4
_TOPIC_TRIALS, _TOPICS_PER_TRIAL = 6, 3
_MOST_SHARE_OF_A_TOPIC = 0.15


@dataclass(frozen=True)
class Trial:
    kind: TrialKind
    finder: Finder
    # Methods with no requirement left, and those with one.
    orphans: Ints
    served: Ints

    def rates(self, formulas: Formulas, doubtful: float, least_log_odds: float) -> Floats:
        """The shares of the orphans and of the served that are flagged."""
        finder = replace(self.finder, doubtful=doubtful, least_log_odds=least_log_odds)
        labels = replace(finder, formulas=formulas).features().labels
        return np.array([(labels[each] >= 0).mean() for each in (self.orphans, self.served)])


class Withholder:
    def __init__(self, gold: GoldSet) -> None:
        self.gold = gold
        self.naming = Naming(gold.refresh.corpus)
        self.types = Types(gold.refresh.corpus)
        self.complete = self._finder(set())
        self._ids = gold.refresh.questions.keys()
        self.topics = self._topics()
        self.linked = np.flatnonzero(self._linked(self._ids))
        self.trials = list(self._trials())

    def _trials(self) -> Iterator[Trial]:
        chance = random.Random(self.gold.name)
        is_method = self.naming.corpus.catalogue.facts["is_method"]
        for kind, withheld, is_lost in (*self._of_files(chance), *self._of_topics(chance)):
            is_served = self._linked(self._ids - withheld) & is_method
            is_orphan = is_lost & self._linked(withheld) & is_method & ~is_served
            if is_served.any() and is_orphan.any():
                finder = self._finder(withheld)
                yield Trial(kind, finder, np.flatnonzero(is_orphan), np.flatnonzero(is_served))

    def _topics(self) -> dict[int, set[str]]:
        """By column: the few requirements that speak of it, if their code is named after it."""
        speakers: dict[int, set[str]] = {}
        named = np.zeros(len(self.naming.worth), np.bool_)
        for name, question in self.gold.refresh.questions.items():
            columns = self.naming.corpus.vocabulary.columns(matchable_words(question.whole))
            columns = columns[(columns >= 0) & (self.naming.worth[columns] > 0)]
            named[columns] |= self.naming.in_names_of(np.flatnonzero(self._linked({name})))[columns]
            for column in columns.tolist():
                speakers.setdefault(column, set()).add(name)
        most = max(_MOST_SHARE_OF_A_TOPIC * len(self._ids), 3)
        return {key: each for key, each in speakers.items() if named[key] and len(each) <= most}

    def _of_files(self, chance: random.Random) -> Iterator[tuple[TrialKind, set[str], Flags]]:
        catalogue, links = self.naming.corpus.catalogue, self.gold.links
        paths = sorted({*map(catalogue.path_at, np.flatnonzero(self._linked(self._ids)).tolist())})
        chance.shuffle(paths)
        for first in range(_PARTS):
            part = paths[first::_PARTS]
            withheld = {name for name in self._ids if any(end.path in part for end in links[name])}
            yield "files", withheld, catalogue.flags(catalogue.numbers_in(part))

    def _of_topics(self, chance: random.Random) -> Iterator[tuple[TrialKind, set[str], Flags]]:
        columns = sorted(self.topics)
        chance.shuffle(columns)
        for first in range(min(_TOPIC_TRIALS, len(columns))):
            some = columns[first::_TOPIC_TRIALS][:_TOPICS_PER_TRIAL]
            is_named = self.naming.names[:, some].sum(axis=1) > 0
            is_named |= is_named[self.naming.corpus.catalogue.facts["top"]]
            yield "topics", set[str]().union(*(self.topics[each] for each in some)), is_named

    def _finder(self, withheld: Set[str]) -> Finder:
        refresh, corpus = self.gold.refresh, self.naming.corpus
        kept = {name: each for name, each in refresh.questions.items() if name not in withheld}
        queries = build_queries(list(kept.values()), corpus, refresh.models.embedder.prose)
        matches = match(corpus, list(kept), queries, refresh.models.weights)
        foreign = foreign_terms(self.naming, queries, (each.whole for each in kept.values()))
        claims = Claims.of(corpus, matches, named_by_foreign_deeds(self.naming, foreign))
        facts = corpus.catalogue.facts
        is_open = (facts["is_significant"] | facts["is_triggered"]) & claims.are_telling
        return Finder(self.naming, self.types, claims, foreign, shipped_formulas(), is_open)

    def _linked(self, requirements: Set[str]) -> Flags:
        """By number, for production code. Gold that names only files stands for their methods."""
        catalogue, links = self.naming.corpus.catalogue, self.gold.links
        ends = {end for name in requirements for end in links[name]}
        is_linked = catalogue.flags([n for n in map(catalogue.number_of, ends) if n is not None])
        if not any(isinstance(end, MethodEnd) for each in links.values() for end in each):
            is_linked |= is_linked[catalogue.facts["top"]] & catalogue.facts["is_significant"]
        return np.asarray(is_linked & ~catalogue.facts["is_test"])
