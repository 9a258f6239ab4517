"""The requirements that some code is most likely meant for, suggested or not."""

from reqlens.engine.snapshot import Snapshot
from reqlens.links.ends import End, RequirementEnd
from reqlens.requirements.model import Requirement


def nearest_requirements(snapshot: Snapshot, end: End) -> list[Requirement]:
    """All that are not yet linked to it."""
    sources = snapshot.sources
    scores = (
        snapshot.ranking.scores_of(end)
        if snapshot.ranking and not isinstance(end, RequirementEnd)
        else {}
    )
    unlinked = (
        each
        for each in sources.requirements.requirements
        if not sources.evidence.link_between(each.id, end)
    )
    return sorted(unlinked, key=lambda each: -scores.get(each.id, 0))
