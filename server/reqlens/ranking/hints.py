"""Where people have named a requirement without confirming a link: in commits, and in the code."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reqlens.base.words import id_key
from reqlens.code.catalogue import Catalogue
from reqlens.code.ends import CodeEnd
from reqlens.history.mentions import Mentions
from reqlens.ranking.matches import Matches
from reqlens.requirements.model import RequirementSet

# Code that names a requirement is likely linked to it, and the best match among such code more so.
_BELIEF_IF_CITED = 0.6
_ODDS_IF_CITED = 20
# A name that fits several requirements stands for the one with this share of all their fit.
_CLEAR_SHARE = 0.7
_LEAST_FIT = 0.001


class Hint(NamedTuple):
    reason: str
    # The probability of the link, on the word of the hint alone.
    belief: float
    # What the odds of the match itself are multiplied by.
    odds: float = 1

    def added_to(self, score: float) -> float:
        raised = self.odds * score / (1 + (self.odds - 1) * score)
        # Two independent witnesses: the link is wrong only if both are.
        return 1 - (1 - raised) * (1 - self.belief)


class _Meaning(NamedTuple):
    requirement: str
    scope: str
    name: str


# By requirement.
Hints = Mapping[str, Mapping[CodeEnd, Hint]]


def hints_of(
    mentions: Mentions, catalogue: Catalogue, requirements: RequirementSet, matches: Matches | None
) -> Hints:
    """Where code names a requirement itself, a commit that does so too adds nothing."""
    hints: dict[str, dict[CodeEnd, Hint]] = defaultdict(dict)
    for requirement, changed in mentions.items():
        for end, (commit, belief) in changed.items():
            reason = f"changed in {commit[:7]}, which names {requirement}"
            hints[requirement][end] = Hint(reason, belief)
    meanings: dict[str, dict[str, _Meaning]] = defaultdict(dict)
    for each in requirements.requirements:
        for name in (each.id, *each.aliases):
            meanings[id_key(name)].setdefault(each.id, _Meaning(each.id, each.scope, name))
    for path in sorted(catalogue.cited):
        known = (each for each in catalogue.cited[path] if each[0] in meanings)
        cited = [(list(meanings[key].values()), number) for key, number in known]
        if cited and matches:
            for meant, number in _meant_in_file(cited, catalogue.numbers[path], matches):
                hint = Hint(f"it names {meant.name}", _BELIEF_IF_CITED, _ODDS_IF_CITED)
                hints[meant.requirement][catalogue.end_at(number)] = hint
    return dict(hints)


def _meant_in_file(
    cited: list[tuple[list[_Meaning], int]], numbers: list[int], matches: Matches
) -> Iterator[tuple[_Meaning, int]]:
    """`cited` has, for each name in a file, all that it may mean and the number of its code.

    Each feature may have its own FR-001. A file mostly serves one feature, so it is taken to mean
    the one whose requirements of these names match it best.
    """
    fit_by_scope: dict[str, float] = defaultdict(float)
    for each in dict.fromkeys(each for meanings, _ in cited for each in meanings):
        fit_by_scope[each.scope] += _LEAST_FIT + matches.best_among(each.requirement, numbers)
    for meanings, number in cited:
        fits = [fit_by_scope[each.scope] for each in meanings]
        if max(fits) >= _CLEAR_SHARE * sum(fits):
            yield meanings[fits.index(max(fits))], number
