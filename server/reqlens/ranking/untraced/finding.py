"""Finds features that no requirement asked for.

A weak match is not enough, since helpers match nothing either. A feature is named by a word that no
requirement has, and something outside starts it, or nothing uses it, or it is built like the types
that teams link.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from reqlens.code.catalogue import Catalogue
from reqlens.code.relations import Edges
from reqlens.ranking.arrays import Flags, Floats, Ints
from reqlens.ranking.untraced.claims import DOUBTFUL, SERVED, Claims
from reqlens.ranking.untraced.formulas import Formulas
from reqlens.ranking.untraced.gathering import along, merged, with_code_behind
from reqlens.ranking.untraced.naming import Naming
from reqlens.ranking.untraced.plumbing import WORKINGS
from reqlens.ranking.untraced.types import Types

# Of `Formulas.unasked`, for a type. It is low because the foreign word is evidence too.
LEAST_LOG_ODDS = -0.5
# Of `Formulas.subject`, for a word that is to mark code which shows no other sign.
_PLAIN_SUBJECT = 1
# That nothing uses a type is the weakest sign, so it must match less and be named more strangely.
_STRICTNESS_FOR_UNUSED = 1 / 3
_LEAST_FOREIGN_SHARE_OF_UNUSED = 0.5
# It says when the method runs, not what for.
_NAMED_AFTER_EVENT = re.compile(r"#on[A-Z]")
# Most queries fill a screen that was asked for, unless they are about a subject of their own.
_QUERY = re.compile(r"#(?:get|find|check|is)[A-Z]")


class Features(NamedTuple):
    """By number."""

    # The same for all methods and top-level types of a feature, and -1 for other code.
    labels: Ints
    # The column of the most telling foreign term in its name or its package's, or -1.
    terms: Ints
    # 2 if something outside starts it, 1 for another type that was found by itself, else 0.
    ways_in: Ints


@dataclass(frozen=True, eq=False)
class Finder:
    naming: Naming
    types: Types
    claims: Claims
    # By column, as `foreign_terms` gives them.
    foreign: Floats
    formulas: Formulas
    # By number: methods with logic or a trigger, for which nobody has decided otherwise.
    is_open: Flags
    doubtful: float = DOUBTFUL
    least_log_odds: float = LEAST_LOG_ODDS

    def features(self) -> Features:
        """Code that is found by the same word is one feature."""
        naming, is_inside = self.naming, self._foreign_inside > 0
        is_named = self._is_unclaimed & (naming.names @ self.foreign > 0)
        endpoints, unused = self._endpoints(is_named), self._unused(is_named)
        services = self._services(is_named)
        # A word that names one feature also marks its other code, unless all sorts of code use it.
        is_subject = naming.in_names_of(np.flatnonzero(is_named & self._is_feature))
        is_subject &= self._subject_scores > _PLAIN_SUBJECT
        is_subject = (is_subject | naming.in_names_of(unused)) & is_inside
        is_subject |= naming.in_names_of(endpoints) & self._is_foreign_subject
        terms = np.full(len(is_named), -1)
        self._note_packages(terms)
        for numbers, is_term in (
            (services, is_inside),
            (np.flatnonzero(is_named), is_subject & naming.is_contained),
            (self._doing_foreign_deeds(is_named), self.foreign > 0),
            (unused, is_inside),
            (endpoints, self.foreign > 0),
        ):
            self._note_best_terms(terms, numbers, is_term)
        labels = self._with_whole_types(self._with_code_behind(terms))
        ways_in = self._catalogue.flags(np.append(unused, services)).astype(int)
        ways_in[endpoints] = 2
        return Features(merged(naming.corpus, labels, endpoints), terms, ways_in)

    def behind(self, numbers: Ints) -> Flags:
        """By number: these, their methods, and the unserved methods that only those lead to."""
        return np.asarray(self._with_code_behind(self._catalogue.flags(numbers) - 1) >= 0)

    def _endpoints(self, is_named: Flags) -> Ints:
        numbers = np.flatnonzero(is_named & self._is_triggered)
        # Where words were translated, one that is missing is as often a gap in the glossary.
        if self.claims.are_translated:
            numbers = numbers[~self._facts["is_method"][numbers]]
        names = self._catalogue.names
        is_subject = self._is_foreign_subject & (self._foreign_inside > 0)
        has_subject = self.naming.names[numbers] @ is_subject > 0
        is_kept = [
            not _NAMED_AFTER_EVENT.search(names[n]) and (is_about or not _QUERY.search(names[n]))
            for n, is_about in zip(numbers, has_subject, strict=True)
        ]
        return np.asarray(numbers[np.array(is_kept, np.bool_)])

    def _delegating(self) -> Ints:
        """Endpoints that are the only callers of claimed code. They have few words of their own."""
        is_endpoint = self._is_triggered & self._facts["is_method"] & ~self.claims.is_ruled_out
        calls = self._along(np.flatnonzero(is_endpoint), "callees")
        callees = np.unique(calls.targets)
        best, overrides = self.claims.best.copy(), self._along(callees, "subs")
        np.maximum.at(best, overrides.sources, best[overrides.targets])
        callers = np.bincount(self._along(callees, "callers").sources, minlength=len(best))
        return calls.where(((callers == 1) & (best >= self.doubtful))[calls.targets]).sources

    def _unused(self, is_named: Flags) -> Ints:
        corpus, best = self.naming.corpus, self.claims.best
        types = self.types.numbers[~self.types.is_callback]
        types = types[is_named[types] & (best[types] < _STRICTNESS_FOR_UNUSED * self.doubtful)]
        types = np.setdiff1d(types, self._along(types, "callers", "subs").sources)
        if not len(types):
            return types
        # Served code may reach it by reflection, or by a static import.
        foreign, served = self._foreign_inside.copy(), np.flatnonzero(best >= SERVED)
        foreign[corpus.terms_of(served[~self._facts["is_method"][served]]).indices] = 0
        names = self.naming.names[types]
        least = _LEAST_FOREIGN_SHARE_OF_UNUSED * (names @ self.naming.worth + 1)
        return np.asarray(types[(names @ self.foreign > least) & (names @ foreign > 0)])

    def _services(self, is_named: Flags) -> Ints:
        """And their like. What served code uses is its helper."""
        types = self.types.numbers[self.types.is_acting & ~self.types.is_callback]
        types = types[(is_named & self._is_feature)[types]]
        uses = self._along(types, "callers", "subs")
        return np.setdiff1d(types, uses.sources[self.claims.best[uses.targets] >= SERVED])

    def _doing_foreign_deeds(self, is_named: Flags) -> Ints:
        return np.flatnonzero(is_named & self.claims.is_ruled_out & ~self._facts["is_private"])

    def _note_packages(self, terms: Ints) -> None:
        """Sets `terms` for the types in packages that have a foreign name and no claimed code."""
        packages = self.types.by_package
        columns = self.naming.corpus.vocabulary.columns(p.rpartition(".")[2] for p in packages)
        is_foreign = (columns >= 0) & (self._foreign_inside[columns] > 0)
        for types, column in compress(zip(packages.values(), columns, strict=True), is_foreign):
            if self._is_free[types].all() and self._is_feature[types].any():
                terms[types] = column

    def _note_best_terms(self, terms: Ints, numbers: Ints, is_term: Flags) -> None:
        """Sets `terms` for those of the numbers that have such a term in their names."""
        names = self.naming.names[numbers].tocoo()
        order = np.argsort(-self._subject_scores[names.col], kind="stable")
        order = order[is_term[names.col[order]]]
        rows, firsts = np.unique(names.row[order], return_index=True)
        terms[numbers[rows]] = names.col[order[firsts]]

    def _with_code_behind(self, labels: Ints) -> Ints:
        labels, tops = labels.copy(), self._tops
        is_in_labelled_type = self._facts["is_method"] & (labels[tops] >= 0)
        labels[is_in_labelled_type] = labels[tops[is_in_labelled_type]]
        return with_code_behind(self.naming.corpus, labels, self.claims.best < self.doubtful)

    def _with_whole_types(self, labels: Ints) -> Ints:
        """A type with no other methods is flagged whole."""
        tops, methods = self._tops, np.flatnonzero(self.is_open)
        is_whole = self._is_free & (labels < 0)
        is_whole[tops[methods[labels[methods] < 0]]] = False
        members = methods[is_whole[tops[methods]]]
        labels[tops[members]] = labels[members]
        labels[members] = labels[tops[members]]
        return labels

    def _along(self, numbers: Ints, *relations: str) -> Edges:
        return along(self.naming.corpus, numbers, *relations)

    @property
    def _catalogue(self) -> Catalogue:
        return self.naming.corpus.catalogue

    @property
    def _facts(self) -> np.ndarray:
        return self._catalogue.facts

    @cached_property
    def _subject_scores(self) -> Floats:
        return self.formulas.subject(self.naming.signals)

    @cached_property
    def _is_foreign_subject(self) -> Flags:
        """By column. Verbs such as `adjust` are not, and so join no unrelated code."""
        return np.asarray((self.foreign > 0) & (self._subject_scores > 0))

    @cached_property
    def _foreign_inside(self) -> Floats:
        """The foreign terms that can name a feature where nothing outside starts it."""
        foreign, columns = self.foreign.copy(), self.naming.corpus.vocabulary.columns(WORKINGS)
        foreign[columns[columns >= 0]] = 0
        return foreign

    @cached_property
    def _tops(self) -> Ints:
        """A method outside any type is its own."""
        tops = self._facts["top"]
        return np.where(tops < 0, np.arange(len(tops)), tops)

    @cached_property
    def _log_odds(self) -> Floats:
        """By number, that no requirement asked for a type. Infinite for other declarations."""
        log_odds = np.full(len(self.is_open), np.inf, np.float32)
        log_odds[self.types.numbers] = self.formulas.unasked(self.types.claim_signals(self.claims))
        return log_odds

    @cached_property
    def _is_feature(self) -> Flags:
        is_feature = self.formulas.feature(self.types.feature_signals) > 0
        return self._catalogue.flags(self.types.numbers[is_feature & ~self.types.is_supporting])

    @cached_property
    def _is_free(self) -> Flags:
        """Open methods and their types, if no requirement is likely to have asked for them."""
        is_open = self.is_open | self._catalogue.flags(self._tops[self.is_open])
        # A decision that reaches one of a type's methods keeps it from being flagged whole.
        is_open[self._tops[self._facts["is_significant"] & ~self.is_open]] = False
        return np.asarray(is_open & (self.claims.best < self.doubtful))

    @cached_property
    def _is_unclaimed(self) -> Flags:
        """What a foreign word would be enough to flag."""
        is_unclaimed = self._is_free & (self._log_odds > self.least_log_odds)
        delegating = self._delegating()
        is_unclaimed[delegating] = is_unclaimed[self._tops[delegating]] = False
        is_supporting = self._catalogue.flags(self.types.numbers[self.types.is_supporting])
        return np.asarray(is_unclaimed & (self._is_triggered | ~is_supporting[self._tops]))

    @cached_property
    def _is_triggered(self) -> Flags:
        """Methods that only a framework calls, and their types."""
        methods = np.flatnonzero(self._facts["is_triggered"])
        methods = np.setdiff1d(methods, self._along(methods, "callers").sources)
        return self._catalogue.flags(np.append(methods, self._tops[methods]))
