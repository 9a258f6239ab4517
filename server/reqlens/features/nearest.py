"""The requirements that some code is most likely meant for, suggested or not."""

from reqlens.code.codebase import Target
from reqlens.engine.snapshot import Snapshot
from reqlens.requirements.model import Requirement


def nearest_requirements(snapshot: Snapshot, target: Target) -> list[Requirement]:
    """All that are not yet linked to it."""
    sources = snapshot.sources
    scores = snapshot.ranking.scores_of(target) if snapshot.ranking else {}
    unlinked = (
        each
        for each in sources.requirements.requirements
        if not sources.evidence.link_between(each.id, target)
    )
    return sorted(unlinked, key=lambda each: -scores.get(each.id, 0))
