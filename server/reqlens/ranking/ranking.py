"""Each requirement's best code: the matches, improved by the team's decisions and its commits."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product

import numpy as np

from reqlens.code.ends import CodeEnd, MethodEnd
from reqlens.history.mentions import CommitHint
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.model import Evidence
from reqlens.ranking.arrays import counts, row_columns, row_values
from reqlens.ranking.corpus import LEVELS, LevelName
from reqlens.ranking.feedback import Feedback, Scored, Tables
from reqlens.ranking.matching import Matches
from reqlens.ranking.reasons import neighbour_reasons
from reqlens.ranking.shortlist import POOLS, Pool
from reqlens.ranking.suggestions import Suggestion, cutoff_for

_SIMILAR_ENOUGH = 0.25


class Ranking:
    def __init__(
        self,
        ids: Sequence[str],
        matches: Matches,
        evidence: Evidence,
        mentions: Mapping[str, Mapping[CodeEnd, CommitHint]],
        checkpoint: Callable[[], None] = lambda: None,
    ) -> None:
        self.ids, self.matches, self._evidence, self._mentions = ids, matches, evidence, mentions
        self._rows = {requirement: row for row, requirement in enumerate(ids)}
        links = (link for link in evidence.links if link.state != "broken")
        self._confirmed = self._tables((link.requirement, link.end) for link in links)
        rejected = self._tables(evidence.rejections)
        self._feedback = Feedback(
            matches.corpus, matches.queries, self._confirmed, rejected, checkpoint
        )
        self._scored: dict[Pool, Scored] = {
            pool: self._feedback.improve(pool, shortlist, matches.probabilities[pool])
            for pool, shortlist in matches.shortlists.items()
        }

    def __contains__(self, requirement: str) -> bool:
        return requirement in self._rows

    def suggestions(
        self, cutoff: float, checkpoint: Callable[[], None] = lambda: None
    ) -> list[Suggestion]:
        found = []
        for requirement, pool in product(self.ids, POOLS):
            checkpoint()
            passing = self._undecided(requirement, pool, cutoff_for(pool.level, cutoff))
            for member, end, score in passing:
                reasons = self._reasons(requirement, pool, member, end)
                found.append(Suggestion(requirement, end, score, reasons))
        return found

    def best(self, requirement: str, pool: Pool, most: int) -> list[Suggestion]:
        """The best undecided links, whatever the cut-off, without their reasons."""
        scored = self._undecided(requirement, pool, 0)
        found = [Suggestion(requirement, *each[1:]) for each in islice(scored, most)]
        others = self.matches.others(pool, {each.end for each in found})
        undecided = (each for each in others if not self._evidence.has_decided(requirement, each))
        return found + [
            Suggestion(requirement, each, 0) for each in islice(undecided, most - len(found))
        ]

    def scores_of(self, end: CodeEnd) -> dict[str, float]:
        """By requirement, for those that have this code among their candidates."""
        place = self._place_of(end)
        is_test = self.matches.corpus.codebase.is_test(end.path)
        if not place or not (scored := self._scored.get(Pool(place[0], is_test))):
            return {}
        found = np.argwhere(scored.members == place[1]).tolist()
        return {self.ids[row]: float(scored.probabilities[row, column]) for row, column in found}

    def _undecided(
        self, requirement: str, pool: Pool, cutoff: float
    ) -> Iterator[tuple[int, CodeEnd, float]]:
        if pool not in self._scored:
            return
        row, scored = self._rows[requirement], self._scored[pool]
        members, probabilities = scored.members[row], scored.probabilities[row]
        from_commits = self._commit_beliefs.get((requirement, pool), {})
        kept = (members >= 0) & ((probabilities >= cutoff) | bool(from_commits))
        scores = dict(zip(members[kept].tolist(), probabilities[kept].tolist(), strict=True))
        for member, belief in from_commits.items():
            # Two independent witnesses: the link is wrong only if both are.
            scores[member] = 1 - (1 - scores.get(member, 0)) * (1 - belief)
        for member in sorted(scores, key=lambda member: (-scores[member], member)):
            end = self.matches.end(pool.level, member)
            if scores[member] >= cutoff and not self._evidence.has_decided(requirement, end):
                yield member, end, scores[member]

    def _reasons(self, requirement: str, pool: Pool, member: int, end: CodeEnd) -> tuple[str, ...]:
        row, corpus = self._rows[requirement], self.matches.corpus
        reasons = list(self.matches.reasons(pool, row, member))
        if mention := self._mentions.get(requirement, {}).get(end):
            reasons.insert(0, f"changed in {mention.commit[:7]}, which names {requirement}")
        if requirement in self._evidence.by_requirement:
            linked = {name: row_columns(self._confirmed[name], row) for name in LEVELS}
            reasons += neighbour_reasons(corpus, pool.level, member, requirement, linked)
        links = self._evidence.by_end.get(end, ())
        likeness = row_values(self._feedback.similar, row) if links else {}
        others = [self._rows[link.requirement] for link in links if link.requirement in self]
        nearest = max(others, key=lambda other: likeness.get(other, 0), default=-1)
        if likeness.get(nearest, 0) >= _SIMILAR_ENOUGH:
            reasons.append(f"linked to {self.ids[nearest]}, which is similar")
        return tuple(reasons) or ("the code around it matches",)

    @cached_property
    def _commit_beliefs(self) -> dict[tuple[str, Pool], dict[int, float]]:
        beliefs: dict[tuple[str, Pool], dict[int, float]] = {}
        for requirement, mentions in self._mentions.items():
            for end, mention in mentions.items():
                if place := self._place_of(end):
                    is_test = self.matches.corpus.codebase.is_test(end.path)
                    key = (requirement, Pool(place[0], is_test))
                    beliefs.setdefault(key, {})[place[1]] = mention.belief
        return beliefs

    def _place_of(self, end: End) -> tuple[LevelName, int] | None:
        if isinstance(end, RequirementEnd):
            return None
        corpus = self.matches.corpus
        number = corpus.codebase.number_of(end)
        if number is None or corpus.indices[number] < 0:
            return None
        return "method" if isinstance(end, MethodEnd) else "type", int(corpus.indices[number])

    def _tables(self, links: Iterable[tuple[str, End]]) -> Tables:
        pairs: dict[LevelName, list[tuple[int, int]]] = {name: [] for name in LEVELS}
        for requirement, end in links:
            if requirement in self._rows and (place := self._place_of(end)):
                pairs[place[0]].append((self._rows[requirement], place[1]))
        levels = self.matches.corpus.levels
        tables = {}
        for name, found in pairs.items():
            rows, members = np.reshape(found, (-1, 2)).T
            tables[name] = counts(rows, members, (len(self.ids), len(levels[name])))
        return tables
