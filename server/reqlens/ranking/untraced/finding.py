"""Finds features that no requirement asked for.

A weak match is not enough, since helpers match nothing either. A feature has a word that no
requirement has, and shows that it is one: something outside starts it, or nothing uses it, or the
word is what a part of the product is about.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue
from reqlens.code.relations import Edges
from reqlens.ranking.arrays import Flags, Floats, Ints, counts
from reqlens.ranking.neighbours import RELATIONS
from reqlens.ranking.untraced.claims import SERVED, Claims
from reqlens.ranking.untraced.naming import Naming
from reqlens.ranking.untraced.plumbing import SUPPORTING_ROLES, WORKINGS
from reqlens.ranking.weights import Formula

# Code with a likelier link than this is never flagged. Weaker ones only fill up suggestions.
DOUBTFUL = 0.25
# That nothing uses a type is the weakest sign, so it must match less and be named more strangely.
_STRICTNESS_FOR_UNUSED = 1 / 3
_LEAST_FOREIGN_SHARE_OF_UNUSED = 0.5


class Features(NamedTuple):
    """By number."""

    # The same for all methods and top-level types of a feature, and -1 for other code.
    labels: Ints
    # The column of the foreign term that it was found by, or -1.
    terms: Ints
    # 2 if something outside starts it, 1 if no code names it, else 0.
    ways_in: Ints


@dataclass(frozen=True, eq=False)
class Finder:
    naming: Naming
    claims: Claims
    # By column, as `foreign_terms` gives them.
    foreign: Floats
    formula: Formula
    # By number: methods with logic or a trigger, for which nobody has decided otherwise.
    is_open: Flags
    doubtful: float = DOUBTFUL

    def features(self) -> Features:
        naming, is_inside = self.naming, self._foreign_inside > 0
        is_named = self._is_free & (naming.names @ self.foreign > 0)
        types = np.flatnonzero(is_named & self._is_type)
        is_acting = [not self._catalogue.names[n].endswith(SUPPORTING_ROLES) for n in types]
        types = types[np.array(is_acting, np.bool_)]
        triggered, unused = np.flatnonzero(is_named & self._is_triggered), self._unused(types)
        scores = self.formula(naming.signals)
        is_subject = naming.in_names_of(types) & is_inside & (scores > 0)
        is_subject |= naming.in_names_of(unused) & is_inside
        is_subject |= naming.in_names_of(triggered) & (self.foreign > 0)
        terms = np.full(len(is_named), -1)
        for numbers, is_term in (
            (np.flatnonzero(is_named), is_subject & naming.is_contained),
            (unused, is_inside),
            (triggered, self.foreign > 0),
        ):
            terms[numbers] = self._best_terms(numbers, np.where(is_term, scores, -np.inf))
        labels = self._merged(self._with_code_behind(terms), triggered)
        ways_in = self._catalogue.flags(unused) + 2 * self._catalogue.flags(triggered)
        return Features(labels, terms, ways_in)

    def behind(self, numbers: Ints) -> Flags:
        """By number: these, their methods, and the unserved methods that only those lead to."""
        return np.asarray(self._with_code_behind(self._catalogue.flags(numbers) - 1) >= 0)

    def _unused(self, types: Ints) -> Ints:
        corpus, best = self.naming.corpus, self.claims.best
        types = types[best[types] < _STRICTNESS_FOR_UNUSED * self.doubtful]
        for relation in ("callers", "subs"):
            types = np.setdiff1d(types, self._along(types, relation).sources)
        if not len(types):
            return types
        # Served code may reach it by reflection, or by a static import.
        foreign = self._foreign_inside.copy()
        foreign[corpus.terms_of(np.flatnonzero(self._is_type & (best >= SERVED))).indices] = 0
        names = self.naming.names[types]
        least = _LEAST_FOREIGN_SHARE_OF_UNUSED * (names @ self.naming.worth + 1)
        return np.asarray(types[(names @ self.foreign > least) & (names @ foreign > 0)])

    def _best_terms(self, numbers: Ints, scores: Floats) -> Ints:
        """Of each one's name. -1 where none has a finite score."""
        names = self.naming.names[numbers].tocoo()
        order = np.argsort(-scores[names.col], kind="stable")
        order = order[np.isfinite(scores[names.col[order]])]
        rows, firsts = np.unique(names.row[order], return_index=True)
        best = np.full(len(numbers), -1)
        best[rows] = names.col[order[firsts]]
        return best

    def _with_code_behind(self, labels: Ints) -> Ints:
        """A type's label goes to its methods, and a method's to those that have no other user."""
        labels, tops = labels.copy(), self._tops
        is_whole = self._catalogue.facts["is_method"] & (labels[tops] >= 0)
        labels[is_whole] = labels[tops[is_whole]]
        new = np.flatnonzero((labels >= 0) & self._catalogue.facts["is_method"])
        while len(new):
            checkpoint()
            reached = np.unique(self._along(new, "callees", "subs").targets)
            reached = reached[(labels[reached] < 0) & (self.claims.best[reached] < self.doubtful)]
            uses = self._along(reached, "callers", "supers")
            uses = uses.where(~np.isin(uses.sources, uses.sources[labels[uses.targets] < 0]))
            labels[uses.sources] = labels[uses.targets]
            new = np.unique(uses.sources)
        return labels

    def _merged(self, labels: Ints, triggered: Ints) -> Ints:
        """A type with no other methods is flagged whole. A feature's only user takes it in."""
        checkpoint()
        tops, size = self._tops, len(self.foreign)
        methods = np.flatnonzero(self.is_open)
        is_whole = self._is_free & self._is_type & (labels < 0)
        is_whole[tops[methods[labels[methods] < 0]]] = False
        members = methods[is_whole[tops[methods]]]
        labels[tops[members]] = labels[members]
        labels[members] = labels[tops[members]]
        flagged = np.flatnonzero((labels >= 0) & self._catalogue.facts["is_method"])
        uses = self._along(flagged, "callers", "supers")
        # Code that is not flagged counts as one more feature.
        used, users = labels[uses.sources], labels[uses.targets] % (size + 1)
        is_outside = used != users
        used, users = counts(used[is_outside], users[is_outside], (size, size + 1)).nonzero()
        is_taken = (np.bincount(used, minlength=size)[used] == 1) & (users < size)
        is_taken &= ~np.isin(used, labels[triggered])
        joined = counts(used[is_taken], users[is_taken], (size, size))
        return np.where(labels >= 0, connected_components(joined, directed=False)[1][labels], -1)

    def _along(self, numbers: Ints, *relations: str) -> Edges:
        """From these to their neighbours."""
        rows = numbers[:, None] * len(RELATIONS) + [*map(RELATIONS.index, relations)]
        found = self.naming.corpus.neighbours[rows.ravel()].tocoo()
        return Edges(numbers[found.row // len(relations)], found.col)

    @cached_property
    def _foreign_inside(self) -> Floats:
        """The foreign terms that can name a feature where nothing outside starts it."""
        foreign, columns = self.foreign.copy(), self.naming.corpus.vocabulary.columns(WORKINGS)
        foreign[columns[columns >= 0]] = 0
        return foreign

    @property
    def _catalogue(self) -> Catalogue:
        return self.naming.corpus.catalogue

    @cached_property
    def _tops(self) -> Ints:
        """A method outside any type is its own."""
        tops = self._catalogue.facts["top"]
        return np.where(tops < 0, np.arange(len(tops)), tops)

    @cached_property
    def _is_type(self) -> Flags:
        return np.asarray(self._catalogue.facts["top"] == np.arange(len(self._tops)))

    @cached_property
    def _is_free(self) -> Flags:
        """Open methods and their types, if no requirement is likely to have asked for them."""
        is_open = self.is_open | self._catalogue.flags(self._tops[self.is_open])
        # A decision that reaches one of a type's methods keeps it from being flagged whole.
        is_decided = self._catalogue.facts["is_significant"] & ~self.is_open
        is_open[self._tops[is_decided]] = False
        return np.asarray(is_open & (self.claims.best < self.doubtful))

    @cached_property
    def _is_triggered(self) -> Flags:
        """Methods that only a framework calls, and their types."""
        methods = np.flatnonzero(self._catalogue.facts["is_triggered"])
        methods = np.setdiff1d(methods, self._along(methods, "callers").sources)
        return self._catalogue.flags(np.append(methods, self._tops[methods]))
