"""Links that people made, each with its state today."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from reqlens.base.problems import Problem
from reqlens.code.codebase import Target
from reqlens.code.model import Marker
from reqlens.links.ledger import Decision

State = Literal["confirmed", "suspect", "broken"]
# Why a link is suspect, or which side of a broken one is gone.
Change = Literal["code", "requirement", "revision", "parent", "child", "parent-revision"]


def is_test_role(role: str) -> bool:
    """Such as `test`, `utest` or `itest`. Projects name their own."""
    return "test" in role


def pair_name(requirement: str, target: Target) -> str:
    """The two sides of a link, for a message."""
    if target.level == "requirement":
        return f"{requirement} as the parent of {target.name}"
    return f"{requirement or 'the exemption'} on {target.short_name}"


@dataclass(frozen=True)
class Link:
    """A confirmed link or, with no requirement, an exemption.

    Between two requirements, `requirement` is the parent and `target` names the child.
    """

    requirement: str
    # Where the code is now. For a broken link, where it was.
    target: Target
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
    proposal: Target | None = None

    @property
    def verifies(self) -> bool:
        return not self.is_refinement and all(map(is_test_role, self.roles))

    @property
    def is_refinement(self) -> bool:
        return self.target.level == "requirement"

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
            return f"by {self.target.name}, which names its parent"
        return "by a marker in the code" if self.markers else "by a reference in the requirement"

    @property
    def trouble(self) -> str:
        """Why it is suspect or broken, in a few words."""
        if self.state != "broken":
            return " and ".join(_CHANGES[change] for change in self.changes)
        if {"requirement", "parent"} & {*self.changes}:
            return f"{self.requirement} no longer exists"
        if self.is_refinement:
            return f"{self.target.name} no longer exists"
        proposal = f"; is it now {self.proposal.short_name}?" if self.proposal else ""
        return f"{self.target.short_name} no longer exists{proposal}"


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
    def problem(self) -> Problem:
        return Problem(self.path, self.marker.at.line, "unknown-requirement", self.message)


@dataclass(frozen=True)
class Evidence:
    """What markers, references and the ledger say about today's code. It involves no model."""

    links: Sequence[Link] = ()
    exemptions: Sequence[Link] = ()
    # From parents to their children. `links` has only those to code.
    refinements: Sequence[Link] = ()
    # By requirement and by where the code is now, or the child.
    rejections: Mapping[tuple[str, Target], Decision] = field(default_factory=dict)
    unknown_ids: Sequence[UnknownId] = ()
    # Fingerprints of markers that have since been removed.
    leftovers: Sequence[Decision] = ()
    # Decisions whose code has been renamed or moved, with where it is now.
    followed: Mapping[Decision, Target] = field(default_factory=dict)
    # Of each link on which two branches disagree, the later decision. Neither counts.
    disputed: Sequence[Decision] = ()
    problems: Sequence[Problem] = ()

    @property
    def everything(self) -> list[Link]:
        return [*self.links, *self.refinements, *self.exemptions]

    @property
    def unwatched(self) -> list[Link]:
        return [each for each in self.everything if not each.is_watched and each.state != "broken"]

    @cached_property
    def by_target(self) -> dict[Target, list[Link]]:
        """Confirmed and suspect links. A broken one is in none of these three tables."""
        links: dict[Target, list[Link]] = {}
        for link in (*self.links, *self.refinements):
            if link.state != "broken":
                links.setdefault(link.target, []).append(link)
        return links

    @cached_property
    def by_requirement(self) -> dict[str, list[Link]]:
        return _by_requirement(self.links)

    @cached_property
    def children(self) -> dict[str, list[Link]]:
        return _by_requirement(self.refinements)

    @cached_property
    def exempt(self) -> dict[Target, Link]:
        return {each.target: each for each in self.exemptions if each.state != "broken"}

    def parents(self, child: str) -> list[Link]:
        return self.by_target.get(Target("", child), [])

    def above(self, name: str) -> list[str]:
        """Its parents, their parents and so on, the nearest first."""
        return _reachable(name, lambda each: (link.requirement for link in self.parents(each)))

    def below(self, name: str) -> list[str]:
        children = self.children
        return _reachable(name, lambda each: (link.target.name for link in children.get(each, ())))

    def link_between(self, requirement: str, target: Target) -> Link | None:
        links = self.by_target.get(target, ())
        return next((link for link in links if link.requirement == requirement), None)

    def settles(self, requirement: str, target: Target) -> bool:
        """Whether a person has decided this link. Rejecting a type rejects everything in it."""
        around = target.and_enclosing() if target.path else [target]
        return self.link_between(requirement, target) is not None or (
            bool(self.rejections) and any((requirement, each) in self.rejections for each in around)
        )


def _reachable(start: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    found, seen = [start], {start}
    for name in found:
        fresh = [other for other in neighbours(name) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found[1:]


def _by_requirement(links: Sequence[Link]) -> dict[str, list[Link]]:
    found: dict[str, list[Link]] = {}
    for link in links:
        if link.state != "broken":
            found.setdefault(link.requirement, []).append(link)
    return found
