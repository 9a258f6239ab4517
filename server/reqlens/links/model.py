"""Links that people made, each with its state today."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Literal, TypeVar

from reqlens.base.problems import Finding
from reqlens.code.ends import CodeEnd, and_enclosing
from reqlens.code.model import Marker
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.ledger import Decision

State = Literal["confirmed", "suspect", "broken"]
# Why a link is suspect, or which side of a broken one is gone.
Change = Literal["code", "requirement", "revision", "parent", "child", "parent-revision"]


Kind = TypeVar("Kind", bound=End, covariant=True)


def is_test_role(role: str) -> bool:
    """Such as `test`, `utest` or `itest`. Projects name their own."""
    return "test" in role


def pair_name(requirement: str, end: End) -> str:
    """The two sides of a link, for a message."""
    if isinstance(end, RequirementEnd):
        return f"{requirement} as the parent of {end.id}"
    return f"{requirement or 'the exemption'} on {end.short_name}"


@dataclass(frozen=True)
class ConfirmedLink(Generic[Kind]):
    """A confirmed link or, with no requirement, an exemption.

    Between two requirements, `requirement` is the parent and `end` names the child.
    """

    requirement: str
    # Where the code is now. For a broken link, where it was.
    end: Kind
    state: State = "confirmed"
    changes: tuple[Change, ...] = ()
    # `impl` for production code and `test` for test code, unless markers say more, like `utest`.
    roles: tuple[str, ...] = ("impl",)
    markers: tuple[Marker, ...] = ()
    # Those of them that name another revision of the requirement.
    outdated_markers: tuple[Marker, ...] = ()
    # Whether the requirement itself points at the code, or the child at its parent.
    is_referenced: bool = False
    decision: Decision | None = None
    # For a broken link: the code that it probably means now.
    proposal: CodeEnd | None = None

    @property
    def verifies(self) -> bool:
        return not self.is_refinement and all(map(is_test_role, self.roles))

    @property
    def is_refinement(self) -> bool:
        return isinstance(self.end, RequirementEnd)

    @property
    def is_watched(self) -> bool:
        """Whether fingerprints are recorded, so that a change will be noticed."""
        return self.decision is not None

    @property
    def origin(self) -> str:
        """Who made the link, in a few words."""
        if self.decision and self.decision.verdict != "watched":
            return self.decision.origin
        if self.is_refinement:
            return f"by {self.end.short_name}, which names its parent"
        return "by a marker in the code" if self.markers else "by a reference in the requirement"

    @property
    def trouble(self) -> str:
        """Why it is suspect or broken, in a few words."""
        if self.state != "broken":
            return " and ".join(_CHANGES[change] for change in self.changes)
        if {"requirement", "parent"} & {*self.changes}:
            return f"{self.requirement} no longer exists"
        if self.is_refinement:
            return f"{self.end.short_name} no longer exists"
        proposal = f"; is it now {self.proposal.short_name}?" if self.proposal else ""
        return f"{self.end.short_name} no longer exists{proposal}"


_CHANGES = {
    "code": "the code changed",
    "requirement": "the requirement changed",
    "revision": "the marker names another revision of the requirement",
    "parent": "the parent changed",
    "child": "the child changed",
    "parent-revision": "the child names another revision of its parent",
}


@dataclass(frozen=True)
class UnknownId:
    """A marker that names no requirement, or several."""

    path: str
    marker: Marker
    message: str
    nearest: str | None

    @property
    def problem(self) -> Finding:
        return Finding(self.path, self.marker.at.line, "unknown-requirement", self.message)


@dataclass(frozen=True)
class Evidence:
    """What markers, references and the ledger say about today's code. It involves no model."""

    links: Sequence[ConfirmedLink[CodeEnd]] = ()
    exemptions: Sequence[ConfirmedLink[CodeEnd]] = ()
    # From parents to their children. `links` has only those to code.
    refinements: Sequence[ConfirmedLink[RequirementEnd]] = ()
    # By requirement and by where the code is now, or the child.
    rejections: Mapping[tuple[str, End], Decision] = field(default_factory=dict)
    unknown_ids: Sequence[UnknownId] = ()
    # Fingerprints of markers that have since been removed.
    leftovers: Sequence[Decision] = ()
    # Decisions whose code has been renamed or moved, with where it is now.
    followed: Mapping[Decision, CodeEnd] = field(default_factory=dict)
    # Of each link on which two branches disagree, the later decision. Neither counts.
    disputed: Sequence[Decision] = ()
    problems: Sequence[Finding] = ()

    @property
    def everything(self) -> list[ConfirmedLink[End]]:
        return [*self.links, *self.refinements, *self.exemptions]

    @property
    def unwatched(self) -> list[ConfirmedLink[End]]:
        return [each for each in self.everything if not each.is_watched and each.state != "broken"]

    @cached_property
    def by_end(self) -> dict[End, list[ConfirmedLink[End]]]:
        """Confirmed and suspect links. A broken one is in none of these three tables."""
        links: dict[End, list[ConfirmedLink[End]]] = {}
        for link in (*self.links, *self.refinements):
            if link.state != "broken":
                links.setdefault(link.end, []).append(link)
        return links

    @cached_property
    def by_requirement(self) -> dict[str, list[ConfirmedLink[CodeEnd]]]:
        return _by_requirement(self.links)

    @cached_property
    def children(self) -> dict[str, list[ConfirmedLink[RequirementEnd]]]:
        return _by_requirement(self.refinements)

    @cached_property
    def exempt(self) -> dict[CodeEnd, ConfirmedLink[CodeEnd]]:
        return {each.end: each for each in self.exemptions if each.state != "broken"}

    def parents(self, child: str) -> list[ConfirmedLink[End]]:
        return self.by_end.get(RequirementEnd(child), [])

    def above(self, name: str) -> list[str]:
        """Its parents, their parents and so on, the nearest first."""
        return _reachable(name, lambda each: (link.requirement for link in self.parents(each)))

    def below(self, name: str) -> list[str]:
        children = self.children
        return _reachable(name, lambda each: (link.end.id for link in children.get(each, ())))

    def link_between(self, requirement: str, end: End) -> ConfirmedLink[End] | None:
        links = self.by_end.get(end, ())
        return next((link for link in links if link.requirement == requirement), None)

    def has_decided(self, requirement: str, end: End) -> bool:
        """Whether a person has decided this link. Rejecting a type rejects everything in it."""
        around: Iterable[End] = [end] if isinstance(end, RequirementEnd) else and_enclosing(end)
        return self.link_between(requirement, end) is not None or (
            bool(self.rejections) and any((requirement, each) in self.rejections for each in around)
        )


def _reachable(start: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    found, seen = [start], {start}
    for name in found:
        fresh = [other for other in neighbours(name) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found[1:]


def _by_requirement(links: Sequence[ConfirmedLink[Kind]]) -> dict[str, list[ConfirmedLink[Kind]]]:
    found: dict[str, list[ConfirmedLink[Kind]]] = {}
    for link in links:
        if link.state != "broken":
            found.setdefault(link.requirement, []).append(link)
    return found
