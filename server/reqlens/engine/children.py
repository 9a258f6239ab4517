"""Suggests which requirements refine which, for each pair of neighbouring levels."""

from collections.abc import Sequence
from functools import partial

from reqlens.engine.memo import Memo
from reqlens.engine.models import Models
from reqlens.engine.sources import Sources
from reqlens.ranking.levels.comparing import Encoders
from reqlens.ranking.levels.refining import suggest_children
from reqlens.ranking.suggestions import Suggestion, Suggestions
from reqlens.requirements.model import Requirement, RequirementSet

# The sentence model reads about 200 requirements a second, so more would keep a user waiting.
MOST_FOR_SENTENCE_MODEL = 1500


def suggested_children(memo: Memo, sources: Sources, models: Models) -> Suggestions:
    """Whatever people have decided: `features.levels` leaves those out."""
    requirements, cutoff = sources.requirements, sources.settings.suggestions.cutoff
    steps = requirements.levels.steps
    found = []
    for name in sorted({lower for _, lower in steps}):
        # All possible parents of a level compete at once.
        upper = _on({up for up, down in steps if down == name}, requirements)
        lower = _on({name}, requirements)
        wording = [(each.id, each.title, each.text) for each in (*upper, *lower)]
        rank = partial(children_among, models, upper, lower, cutoff)
        found += memo.get(f"children on {name}", (wording, len(upper), models, cutoff), rank)
    return memo.get("children", found, partial(Suggestions.of, found))


def children_among(
    models: Models,
    upper: Sequence[Requirement],
    lower: Sequence[Requirement],
    cutoff: float,
    most: int = 0,
) -> list[Suggestion]:
    embedder, is_few = models.embedder, len(upper) + len(lower) <= MOST_FOR_SENTENCE_MODEL
    encoders = Encoders(embedder.prose, embedder.sentences if is_few else None)
    return suggest_children(upper, lower, encoders, models.weights.levels, cutoff, most)


def _on(names: set[str], requirements: RequirementSet) -> Sequence[Requirement]:
    level_of = requirements.levels.of
    return [each for each in requirements.requirements if level_of.get(each.id) in names]
