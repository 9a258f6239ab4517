"""Takes a ranking through edits, against the statistics of its last refresh."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from reqlens.base.overlay import differing
from reqlens.code.model import CodeFile
from reqlens.code.names import Names
from reqlens.code.relations import users_of_new_names
from reqlens.engine.commits import History
from reqlens.engine.models import Models
from reqlens.engine.refresh import Refresh
from reqlens.engine.sources import Sources
from reqlens.history.mentions import Mentions
from reqlens.ranking.arrays import Ints
from reqlens.ranking.corpus import POOLS, Corpus, numbers_in
from reqlens.ranking.decided import Pair
from reqlens.ranking.edits import after_code_edit, after_requirement_edit
from reqlens.ranking.file_terms import terms_of
from reqlens.ranking.hints import hints_of
from reqlens.ranking.matches import Matches
from reqlens.ranking.queries import Question
from reqlens.ranking.ranking import Ranking, Team
from reqlens.ranking.suggestions import Suggestions

# A refresh is due when this share of the files, requirements and decisions has changed.
_MOST_DRIFT = 0.02


@dataclass(frozen=True)
class Changes:
    """Between the sources that a ranking is of, and newer ones."""

    sources: Sources
    questions: Mapping[str, Question]
    team: Team
    paths: list[str]
    requirements: Set[str]
    decisions: Set[Pair]

    @property
    def items(self) -> frozenset[object]:
        return frozenset([*self.paths, *((each,) for each in self.requirements), *self.decisions])


@dataclass(frozen=True, eq=False)
class Ranked:
    sources: Sources
    questions: Mapping[str, Question]
    history: History
    mentions: Mentions
    models: Models
    names: Names
    # As they were when other files were last searched for uses of new ones.
    known_names: Names
    ranking: Ranking
    suggestions: Suggestions
    # What has changed since the refresh, as in `Changes.items`.
    drift: frozenset[object] = frozenset()
    # Whether a requirement, or an id in the code, has changed since the hints were gathered.
    has_old_hints: bool = False

    @classmethod
    def of(cls, refresh: Refresh) -> "Ranked":
        inputs = (refresh.sources, refresh.questions, refresh.history, refresh.mentions)
        names = refresh.names
        return cls(*inputs, refresh.models, names, names, refresh.ranking, refresh.suggestions)

    def changes(self, sources: Sources, questions: Mapping[str, Question]) -> Changes:
        old = self.ranking.team
        team = Team.of(sources.evidence, old.hints, old.cutoff)
        paths = sorted(differing(self.sources.java_keys, sources.java_keys))
        requirements = differing(self.questions, questions)
        return Changes(sources, questions, team, paths, requirements, team.decided_since(old))

    @property
    def has_statistics(self) -> bool:
        """Without any code at the refresh, there is nothing to weigh new code by."""
        return len(self.ranking.corpus.base) > 0

    def is_outgrown(self, changes: Changes, models: Models) -> bool:
        """Whether only a refresh can take in these changes."""
        sources, team, matches = changes.sources, changes.team, self.ranking.matches
        if models != self.models or sources.settings.suggestions.cutoff != team.cutoff:
            return True
        if changes.paths and not self.has_statistics:
            return True
        size = len(sources.java_keys) + len(changes.questions) + len(team.confirmed | team.rejected)
        if len(self.drift | changes.items) > _MOST_DRIFT * size:
            return True
        if not matches:
            return bool(changes.questions and (self.drift or changes.items))
        if not changes.questions:
            return True
        # The first test of a project, for instance, has no place among the candidates.
        without_place = (pool for pool in POOLS if pool not in matches.shortlists.spans)
        return any(len(numbers_in(pool, self.ranking.corpus.catalogue)) for pool in without_place)

    def after(self, changes: Changes) -> "Ranked":
        """Only the changed files are scored, and only the requirements that they bear on."""
        corpus, matches, names = self.ranking.corpus, self.ranking.matches, self.names
        weights, embedder = self.models.weights, self.models.embedder
        moved: set[str] = set()
        if changes.paths:
            files = {
                path: changes.sources.codebase.files.get(path, CodeFile()) for path in changes.paths
            }
            names = names.updated(files)
            before = corpus
            corpus = patched(corpus, names, files, self.models)
            if matches:
                numbers = corpus.catalogue.numbers_in(files)
                changed = _changed_numbers(before, corpus, changes.paths)
                matches, moved = after_code_edit(matches, corpus, numbers, changed, weights)
        new_terms = set(corpus.vocabulary.terms[len(self.ranking.corpus.vocabulary.terms) :])
        if matches and changes.questions and (changes.requirements or new_terms):
            matches, edited = after_requirement_edit(
                matches, corpus, changes.questions, new_terms, weights, embedder.prose
            )
            moved |= edited
        return replace(
            self._with(corpus, matches, changes.team, moved, changes.paths),
            sources=changes.sources,
            questions=changes.questions,
            names=names,
            drift=self.drift | changes.items,
            has_old_hints=self.has_old_hints
            or corpus.catalogue.cited is not self.ranking.corpus.catalogue.cited
            or changes.sources.requirements is not self.sources.requirements,
        )

    def after_pause(self, history: History) -> "Ranked":
        """With what is too slow for each keystroke: new hints, and who uses the new names."""
        has_old_hints = self.has_old_hints or history is not self.history
        if self.names is self.known_names and not has_old_hints:
            return self
        corpus, matches, team = self.ranking.corpus, self.ranking.matches, self.ranking.team
        catalogue = corpus.catalogue
        moved: set[str] = set()
        if users := users_of_new_names(self.known_names, self.names):
            relations = corpus.relations.updated(self.names, users)
            corpus = corpus.related(relations, catalogue.numbers_in(users))
            new = np.arange(len(self.known_names.catalogue), len(catalogue))
            new = new[catalogue.facts["is_live"][new]]
            if matches and len(new):
                in_files = catalogue.numbers_in(dict.fromkeys(map(catalogue.path_at, new.tolist())))
                matches, moved = after_code_edit(
                    matches, corpus, in_files, new, self.models.weights
                )
        mentions = self.mentions
        if history is not self.history:
            mentions = history.mentions(self.sources.codebase)
        if has_old_hints:
            hints = hints_of(mentions, catalogue, self.sources.requirements, matches)
            team = replace(team, hints=hints)
        ranked = self._with(corpus, matches, team, moved, ())
        return replace(
            ranked, history=history, mentions=mentions, known_names=self.names, has_old_hints=False
        )

    def _with(
        self,
        corpus: Corpus,
        matches: Matches | None,
        team: Team,
        moved: set[str],
        edited: Sequence[str],
    ) -> "Ranked":
        old = self.ranking
        if not matches:
            return replace(self, ranking=replace(old, corpus=corpus, team=team))
        ranking = old.updated(corpus, matches, team, moved, edited)
        return replace(
            self,
            ranking=ranking,
            suggestions=ranking.suggestions_after(self.suggestions, old.results),
        )


def patched(corpus: Corpus, names: Names, files: Mapping[str, CodeFile], models: Models) -> Corpus:
    """With these files as `names` has them."""
    declarations = [each for file in files.values() for each in file.declarations]
    terms = {path: terms_of(file) for path, file in files.items()}
    embed = partial(models.embedder.code, declarations.__getitem__)
    return corpus.patched(corpus.relations.updated(names, files), terms, embed)


def _changed_numbers(old: Corpus, new: Corpus, paths: list[str]) -> Ints:
    """The declarations that are new, changed or gone."""
    before, after = (each.versions(paths).items() for each in (old, new))
    return np.array(sorted({number for number, _ in before ^ after}), np.int32)
