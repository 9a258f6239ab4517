"""Each requirement's best code: the matches, improved by the team's decisions and its hints."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.ends import CodeEnd, FieldEnd
from reqlens.links.ends import End, RequirementEnd, as_code
from reqlens.links.model import Evidence
from reqlens.ranking.arrays import Ints
from reqlens.ranking.corpus import Corpus, Pool
from reqlens.ranking.decided import Decided, Pair
from reqlens.ranking.edits import TELLING_SHARE
from reqlens.ranking.feedback import Habits, Scored, fit_habits, improved
from reqlens.ranking.hints import Hints
from reqlens.ranking.matches import Matches
from reqlens.ranking.places import LEAST_PART, Spot, best_spots
from reqlens.ranking.queries import Question
from reqlens.ranking.reasons import MatchReasons, neighbour_reason
from reqlens.ranking.suggestions import Suggestion, Suggestions, cutoff_for

# A decision on one requirement moves those that are this alike, and is given as a reason from here.
_MOVING_LIKENESS, _TELLING_LIKENESS = 0.2, 0.25
# A suggestion whose score an edit moves less stays the same object, which spares much work.
_LEAST_MOVE = 0.001


@dataclass(frozen=True)
class Team:
    """What the team has said, in its decisions and its hints, and the cut-off that it set."""

    confirmed: frozenset[Pair]
    rejected: frozenset[Pair]
    hints: Hints
    cutoff: float
    evidence: Evidence = field(compare=False)

    @classmethod
    def of(cls, evidence: Evidence, hints: Hints, cutoff: float) -> "Team":
        confirmed = (
            (link.requirement, link.end) for link in evidence.links if link.state != "broken"
        )
        rejected = (
            (name, end) for name, end in evidence.rejections if not isinstance(end, RequirementEnd)
        )
        return cls(frozenset(confirmed), frozenset(rejected), hints, cutoff, evidence)

    @property
    def spelt_out(self) -> str:
        """The same in every process, unlike the order of a set."""
        decisions = [sorted(map(repr, pairs)) for pairs in (self.confirmed, self.rejected)]
        decisions.append(sorted(e.id for e in self.evidence.rejections.values() if e.alone))
        return repr((decisions, self.hints, self.cutoff))

    def decided_in(self, corpus: Corpus, matches: Matches) -> Decided:
        return Decided(corpus, matches, self.confirmed, self.rejected)

    def decided_since(self, earlier: "Team") -> Set[Pair]:
        return (self.confirmed ^ earlier.confirmed) | (self.rejected ^ earlier.rejected)


@dataclass(frozen=True, eq=False)
class Results:
    """The dictionaries are by requirement."""

    questions: dict[str, Question] = field(default_factory=dict)
    habits: list[Habits] = field(default_factory=list)
    scored: dict[str, Scored] = field(default_factory=dict)
    suggestions: dict[str, list[Suggestion]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Ranking:
    corpus: Corpus
    matches: Matches | None
    team: Team
    results: Results

    def __contains__(self, requirement: str) -> bool:
        return requirement in self.results.scored

    def best(self, requirement: str, pool: Pool, most: int) -> list[Suggestion]:
        """The best undecided links, whatever the cut-off, without their reasons."""
        scores = _scores(self.corpus, self.team, requirement, self.results.scored[requirement], 0)
        in_pool = [number for number in scores if self.corpus.pool_of(number) == pool]
        in_pool.sort(key=lambda number: (-scores[number], number))

        def in_order() -> Iterator[Suggestion]:
            for number in in_pool:
                yield Suggestion(requirement, self.corpus.catalogue.end_at(number), scores[number])
            for end in self.corpus.others(pool, scores):
                yield Suggestion(requirement, end, 0)

        evidence = self.team.evidence
        undecided = (each for each in in_order() if not evidence.has_decided(requirement, each.end))
        return list(islice(undecided, most))

    def types(self, requirement: str) -> list[Suggestion]:
        """All that pass the cut-off, as files do, also where a method is the better place."""
        assert self.matches
        least = cutoff_for("type", self.team.cutoff)
        scores = _scores(
            self.corpus, self.team, requirement, self.results.scored[requirement], least
        )
        catalogue = self.corpus.catalogue
        spots = (
            Spot(catalogue.end_at(number), score, number)
            for number, score in scores.items()
            if not catalogue.facts["is_method"][number]
        )
        row = self.matches.row_of[requirement]
        return list(_explained(self._decided, self.team, row, spots, {}))

    @cached_property
    def _decided(self) -> Decided:
        assert self.matches
        return self.team.decided_in(self.corpus, self.matches)

    def scores_of(self, end: CodeEnd) -> dict[str, float]:
        """By requirement, for those that have this code among their candidates."""
        number = self.corpus.catalogue.number_of(end)
        return {
            requirement: float(probability)
            for requirement, scored in self.results.scored.items()
            for probability in scored.probabilities[scored.members == number]
        }

    def updated(
        self, corpus: Corpus, matches: Matches, team: Team, moved: Set[str], edited: Container[str]
    ) -> "Ranking":
        """Works out again the requirements that `moved`, and those that the team's news move.

        `edited` are the paths of the files whose code differs.
        """
        old = self.results
        ranked = matches.row_of.keys()
        moved = {
            *moved,
            *(name for name in ranked if team.hints.get(name) != self.team.hints.get(name)),
        }
        news = team.decided_since(self.team)
        if not moved and not news and ranked == old.scored.keys():
            return Ranking(corpus, matches, team, old)
        decided = team.decided_in(corpus, matches)
        moved |= {requirement for requirement, _ in news}
        rows = np.array([matches.row_of[name] for name in moved & ranked], np.int64)

        def with_same_reasons(name: str) -> dict[End, Suggestion]:
            question = matches.queries.each[matches.row_of[name]].question
            has_new_hints = team.hints.get(name) != self.team.hints.get(name)
            if news or has_new_hints or question != old.questions.get(name):
                return {}
            return {e.end: e for e in old.suggestions[name] if as_code(e.end).path not in edited}

        rows = np.union1d(rows, _moved_by(news, decided))
        new = _results(decided, team, old.habits, rows, with_same_reasons)
        results = Results(
            {name: (new.questions.get(name) or old.questions[name]) for name in ranked},
            old.habits,
            {name: new.scored.get(name) or old.scored[name] for name in ranked},
            {name: (new if name in new.scored else old).suggestions[name] for name in ranked},
        )
        return Ranking(corpus, matches, team, results)

    def suggestions_after(self, earlier: Suggestions, results: Results) -> Suggestions:
        """`earlier` holds the suggestions of these results."""
        old, new = results.suggestions, self.results.suggestions
        changed = {name: found for name, found in new.items() if found != old.get(name)}
        return earlier.replacing({name: [] for name in old.keys() - new.keys()} | changed)


def rank(corpus: Corpus, matches: Matches | None, team: Team) -> Results:
    if not matches:
        return Results()
    decided = team.decided_in(corpus, matches)
    return _results(decided, team, fit_habits(decided), np.arange(len(matches.ids)), lambda _: {})


def _moved_by(news: Set[Pair], decided: Decided) -> Ints:
    """The rows that are like the requirements decided on, or that want the same code."""
    rows, numbers = decided.numbered(news)
    if not len(rows):
        return np.zeros(0, np.int64)
    likeness = decided.likeness(np.unique(rows), np.arange(len(decided.matches.ids)))
    alike = np.flatnonzero(likeness.max(axis=0) >= _MOVING_LIKENESS)
    with_types = np.append(numbers, decided.corpus.catalogue.facts["top"][numbers])
    return np.asarray(np.union1d(alike, decided.matches.rows_claiming(with_types, TELLING_SHARE)))


def _results(
    decided: Decided,
    team: Team,
    habits: list[Habits],
    rows: Ints,
    known: Callable[[str], Mapping[End, Suggestion]],
) -> Results:
    """`known` gives a requirement's earlier suggestions whose reasons still hold."""
    matches, results = decided.matches, Results(habits=habits)
    for row, scored in zip(rows.tolist(), improved(decided, habits, rows), strict=True):
        checkpoint("Ranking")
        requirement = matches.ids[row]
        results.questions[requirement] = matches.queries.each[row].question
        results.scored[requirement] = scored
        spots = best_spots(
            decided.corpus,
            matches.queries.each[row],
            _scores(decided.corpus, team, requirement, scored, LEAST_PART),
            team.cutoff,
            team.hints.get(requirement, {}),
            decided.confirmed_for(row),
            partial(team.evidence.has_decided, requirement),
        )
        found = _explained(decided, team, row, spots, known(requirement))
        results.suggestions[requirement] = list(found)
    return results


def _scores(
    corpus: Corpus, team: Team, requirement: str, scored: Scored, least: float
) -> dict[int, float]:
    """By number: the candidates from `least` up, and the code that there is a hint at."""
    hints = team.hints.get(requirement, {})
    is_live = corpus.catalogue.facts["is_live"][scored.members] & (scored.members >= 0)
    kept = is_live & (scored.probabilities >= (0 if hints else least))
    scores = dict(
        zip(scored.members[kept].tolist(), scored.probabilities[kept].tolist(), strict=True)
    )
    for end, hint in hints.items():
        number = corpus.catalogue.number_of(end)
        if number is not None and corpus.pool_of(number):
            scores[number] = hint.added_to(scores.get(number, 0))
    return {number: score for number, score in scores.items() if score >= least}


def _explained(
    decided: Decided, team: Team, row: int, spots: Iterable[Spot], known: Mapping[End, Suggestion]
) -> Iterator[Suggestion]:
    corpus, matches = decided.corpus, decided.matches
    requirement, shortlists = matches.ids[row], matches.shortlists
    matching = MatchReasons(
        corpus, matches.queries.each[row], shortlists.members[row], shortlists.signals[row]
    )
    linked = decided.confirmed_for(row)
    for end, score, number, is_best in spots:
        if old := known.get(end):
            is_unmoved = abs(score - old.score) < _LEAST_MOVE and is_best == old.is_best
            yield old if is_unmoved else Suggestion(requirement, end, score, old.reasons, is_best)
            continue
        matched = corpus.catalogue.end_at(number)
        reasons = list(matching.of(number))
        if hint := team.hints.get(requirement, {}).get(matched):
            reasons.insert(0, hint.reason)
        if linked and (reason := neighbour_reason(corpus, number, requirement, linked)):
            reasons.append(reason)
        if similar := _similar_with_link(decided, team, row, matched):
            reasons.append(f"linked to {similar}, which is similar")
        if isinstance(end, FieldEnd):
            reasons.insert(0, "its annotation sets a rule")
        elif matched != end:
            reasons.insert(0, f"through its helper {corpus.catalogue.simple_name(number)}")
        reasons = reasons or ["the code around it matches"]
        yield Suggestion(requirement, end, score, tuple(reasons), is_best)


def _similar_with_link(decided: Decided, team: Team, row: int, end: CodeEnd) -> str | None:
    """The most similar requirement that is linked to this code, if any is similar enough."""
    row_of = decided.matches.row_of
    others = [
        link.requirement for link in team.evidence.by_end.get(end, ()) if link.requirement in row_of
    ]
    if not others:
        return None
    likeness = decided.likeness(np.array([row]), np.array([row_of[name] for name in others]))[0]
    return others[likeness.argmax()] if likeness.max() >= _TELLING_LIKENESS else None
