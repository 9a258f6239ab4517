"""Which requirements wait for a person, and in which order."""

from collections.abc import Container, Sequence

from msgspec import Struct

from reqlens.base.text import count
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.coverage import Coverage
from reqlens.features.decisions.review import troubled_links
from reqlens.features.levels import links_to_children
from reqlens.features.links import links_of_requirement
from reqlens.features.requirements import label
from reqlens.features.trace import needing_code

# In the order of the queue.
_PROPOSED, _TROUBLED, _UNLINKED, _SUGGESTED = range(4)


class Waiting(Struct, frozen=True):
    # "" stands for the exemptions.
    requirement: str
    label: str
    why: str
    urgency: int


class Queue(Struct, frozen=True):
    waiting: Sequence[Waiting]
    # All that can wait, in the order of their files.
    names: Sequence[str]

    @property
    def done(self) -> int:
        return len(self.names) - len(self.waiting)

    @property
    def progress(self) -> str:
        return f"{self.done:,} of {len(self.names):,} done"

    def next_after(self, name: str | None, passed: Container[str]) -> str | None:
        """Among the most urgent, the next in the files' order."""
        earlier = set(self.names[: self.names.index(name)] if name in self.names else ())
        left = [each for each in self.waiting if each.requirement not in passed]
        best = min(left, key=lambda each: (each.urgency, each.requirement in earlier), default=None)
        return best.requirement if best else None

    def only(self, names: Container[str]) -> "Queue":
        waiting = [each for each in self.waiting if each.requirement in names]
        return Queue(waiting, [name for name in self.names if name in names])


def queue_of(snapshot: Snapshot) -> Queue:
    """Without a ranking, only proposals and what is suspect or broken."""
    sources = snapshot.sources
    evidence = sources.evidence
    troubles = {name: [each.trouble] for name, each in evidence.assessments.items() if each.trouble}
    for link in troubled_links(sources):
        troubles.setdefault(link.requirement, []).append(link.trouble)
    coverage = Coverage(sources)
    taking_code = set(needing_code(sources))

    def reason_to_wait(name: str) -> tuple[str, int] | None:
        if proposals := sources.proposals.get(name):
            return count(len(proposals), "proposal"), _PROPOSED
        if name in troubles:
            return "; ".join(dict.fromkeys(troubles[name])), _TROUBLED
        if (
            not snapshot.ranking
            or (name, "code") in evidence.reviews
            or name in evidence.assessments
        ):
            return None
        if name in taking_code and coverage.cover(name, "implementation") == "missing":
            return "no confirmed implementation", _UNLINKED
        links = links_to_children(snapshot, name)
        # A parent's code is reviewed with its children.
        if name in taking_code or name not in evidence.children:
            links += links_of_requirement(snapshot, name)
        suggested = sum(each.status == "suggested" and not each.verifies for each in links)
        return (count(suggested, "suggestion"), _SUGGESTED) if suggested else None

    by_id = sources.requirements.by_id
    waiting = {
        name: Waiting(name, heading_of(sources, name), *reason)
        for name in dict.fromkeys([*by_id, *troubles])
        if (reason := reason_to_wait(name))
    }
    # A parent that is left to its children would count as done before anyone has begun.
    answered = {*evidence.assessments, *(name for name, _ in evidence.reviews)}
    left_to_children = set(evidence.children) - taking_code - answered
    names = [
        name
        for name, each in by_id.items()
        if name in waiting or (each.expects_code and name not in left_to_children)
    ]
    names += [name for name in waiting if name not in by_id]
    return Queue(sorted(waiting.values(), key=lambda each: each.urgency), names)


def heading_of(sources: Sources, name: str) -> str:
    if requirement := sources.requirements.by_id.get(name):
        return label(requirement, 80)
    return name or "Code that needs no requirement"
