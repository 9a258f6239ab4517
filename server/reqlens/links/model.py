"""Links that people made, each with its state today."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, Literal, TypeVar, cast

from msgspec import Struct

from reqlens.base.problems import Finding
from reqlens.code.ends import CodeEnd, FieldEnd, MethodEnd, TypeEnd, and_enclosing
from reqlens.code.model import Marker
from reqlens.links.changes import Change
from reqlens.links.ends import End, RequirementEnd, name_of
from reqlens.links.records import VERDICTS, Decision, RequirementVerdict

LinkState = Literal["confirmed", "suspect", "broken"]
# Why a link is suspect, or which side of a broken one is gone.
Cause = Literal[
    "code", "reach", "marker", "requirement", "revision", "parent", "child", "parent-revision"
]
# A requirement's id, or "" for an exemption, and an end.
Pair = tuple[str, End]

AnyEnd = TypeVar("AnyEnd", bound=End, covariant=True)

_CAUSES = {
    "code": "the code changed",
    "requirement": "the requirement changed",
    "revision": "the marker names another revision of the requirement",
    "parent": "the parent changed",
    "child": "the child changed",
    "parent-revision": "the child names another revision of its parent",
}


def is_test_role(role: str) -> bool:
    """Such as `test`, `utest` or `itest`. Projects name their own."""
    return "test" in role


class ConfirmedLink(Struct, Generic[AnyEnd], frozen=True, gc=False):
    """What a person vouched for: a link or, with no requirement, an exemption.

    Between two requirements, `requirement` is the parent and `end` the child.
    """

    requirement: str
    # Where the code is now. For a broken link, where it was.
    end: AnyEnd
    state: LinkState = "confirmed"
    causes: tuple[Cause, ...] = ()
    # `impl` for production code and `test` for test code, unless markers say more, like `utest`.
    roles: tuple[str, ...] = ()
    markers: tuple[Marker, ...] = ()
    # Those of them that name another revision of the requirement.
    outdated_markers: tuple[Marker, ...] = ()
    # Whether the requirement itself points at the code, or the child at its parent.
    is_referenced: bool = False
    decision: Decision | None = None
    # What is not as the decision recorded it, the nearest first.
    changes: tuple[Change, ...] = ()
    # For a broken link: the code that it probably means now.
    successor: CodeEnd | None = None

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
    def is_narrow(self) -> bool:
        """Whether it was decided in the first format, and watches only its own text."""
        is_declared = isinstance(self.end, MethodEnd | FieldEnd | TypeEnd)
        return is_declared and self.decision is not None and not self.decision.reach

    @property
    def is_cut(self) -> bool:
        """Whether its code relies on more than it can watch."""
        return bool(self.decision and self.decision.reach and self.decision.reach[0].is_cut)

    @property
    def rests_on_text(self) -> bool:
        """Whether a marker or a requirement makes it, so that only an edit can end it."""
        return bool(self.markers) or self.is_referenced

    @property
    def is_outdated(self) -> bool:
        """Whether it cites another revision, which no line in the ledger can mend."""
        return "revision" in self.causes or "parent-revision" in self.causes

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
            return " and ".join(map(self._in_words, self.causes))
        if "requirement" in self.causes or "parent" in self.causes:
            return f"{self.requirement} no longer exists"
        now = self.successor
        successor = f"; is it now {now.short_name if now.name else now.path}?" if now else ""
        return f"{self.end.short_name} no longer exists{successor}"

    def _in_words(self, cause: Cause) -> str:
        if cause == "marker" and self.decision:
            return f"the marker was on {self.decision.end.short_name}"
        if cause == "reach":
            first, *others = (each for each in self.changes if not each.is_own)
            return f"{first} (and {len(others)} more)" if others else str(first)
        return _CAUSES[cause]


CodeLink = ConfirmedLink[CodeEnd]
Refinement = ConfirmedLink[RequirementEnd]


class Assessment(Struct, frozen=True):
    """A person's verdict on a requirement. It is suspect once that changes, broken once it goes."""

    decision: Decision
    state: LinkState

    @property
    def verdict(self) -> RequirementVerdict:
        return cast(RequirementVerdict, self.decision.verdict)

    @property
    def reason(self) -> str:
        return self.decision.reason

    @property
    def waives(self) -> bool:
        """Whether the requirement then needs no code here. The other verdicts say it is not met."""
        return self.verdict in ("not-applicable", "elsewhere")

    @property
    def trouble(self) -> str:
        gone = f"{self.decision.requirement} no longer exists"
        return {"suspect": _CAUSES["requirement"], "broken": gone}.get(self.state, "")

    @property
    def label(self) -> str:
        return VERDICTS[self.verdict] + (f", {self.state}" if self.trouble else "")

    @property
    def summary(self) -> str:
        return f"{self.label}: {self.reason}"


@dataclass(frozen=True, eq=False)
class Evidence:
    """What markers, references and the ledger say about today's code. It involves no model."""

    links: Sequence[CodeLink] = ()
    exemptions: Sequence[CodeLink] = ()
    # From parents to their children. `links` has only those to code.
    refinements: Sequence[Refinement] = ()
    # The markers that name no requirement, or several.
    unknown_ids: Sequence[Finding] = ()
    # Fingerprints of markers that have since been removed.
    leftovers: Sequence[Decision] = ()
    # Of each link on which two branches disagree, the later decision. Neither counts.
    disputed: Sequence[Decision] = ()
    problems: Sequence[Finding] = ()
    # By requirement.
    assessments: Mapping[str, Assessment] = field(default_factory=dict)
    # By requirement and step, while the requirement is as it was reviewed.
    reviews: Mapping[tuple[str, str], Decision] = field(default_factory=dict)
    # These may have to parse every file, and no verdict needs them. So they wait to be asked.
    find_rejections: Callable[[], Mapping[Pair, Decision]] = dict
    find_followed: Callable[[], Mapping[Decision, CodeEnd]] = dict

    @cached_property
    def rejections(self) -> Mapping[Pair, Decision]:
        """By requirement and by where the code is now, or the child."""
        return self.find_rejections()

    @cached_property
    def followed(self) -> Mapping[Decision, CodeEnd]:
        """Decisions whose code has been renamed or moved, with where it is now."""
        return self.find_followed()

    @property
    def everything(self) -> list[ConfirmedLink[End]]:
        return [*self.links, *self.refinements, *self.exemptions]

    @property
    def unwatched(self) -> list[ConfirmedLink[End]]:
        return [each for each in self.everything if not each.is_watched and each.state != "broken"]

    @cached_property
    def by_end(self) -> dict[End, list[ConfirmedLink[End]]]:
        """Confirmed and suspect links. A broken one is in none of these four tables."""
        links: dict[End, list[ConfirmedLink[End]]] = {}
        for link in (*self.links, *self.refinements):
            if link.state != "broken":
                links.setdefault(link.end, []).append(link)
        return links

    @cached_property
    def by_requirement(self) -> dict[str, list[CodeLink]]:
        return _by_requirement(self.links)

    @cached_property
    def children(self) -> dict[str, list[Refinement]]:
        return _by_requirement(self.refinements)

    @cached_property
    def broken(self) -> dict[str, list[ConfirmedLink[End]]]:
        """By requirement, which is "" for exemptions."""
        found: dict[str, list[ConfirmedLink[End]]] = {}
        for link in self.everything:
            if link.state == "broken":
                found.setdefault(link.requirement, []).append(link)
        return found

    @cached_property
    def exempt(self) -> dict[CodeEnd, CodeLink]:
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
        for link in self.by_end.get(end, ()):
            if link.requirement == requirement:
                return link
        return None

    def rejection_of(self, requirement: str, end: End) -> Decision | None:
        """Its own, or one of a type together with its members."""
        if requirement not in self._with_rejections:
            return None
        if (own := self.rejections.get((requirement, end))) or isinstance(end, RequirementEnd):
            return own
        around = (self.rejections.get((requirement, each)) for each in and_enclosing(end))
        return next((each for each in around if each and not each.alone), None)

    def is_open(self, requirement: str, end: End) -> bool:
        """Whether it may be suggested: nobody has decided it, dismissed it or waived the need."""
        if (assessment := self.assessments.get(requirement)) and assessment.waives:
            return False
        reviews = (self.reviews.get((requirement, step)) for step in ("code", "tests"))
        if any(name_of(end) in each.dismissed for each in reviews if each):
            return False
        return not self.has_decided(requirement, end)

    def has_decided(self, requirement: str, end: End) -> bool:
        """Whether a person has confirmed or rejected this link."""
        return bool(self.link_between(requirement, end) or self.rejection_of(requirement, end))

    @cached_property
    def _with_rejections(self) -> set[str]:
        return {requirement for requirement, _ in self.rejections}


def _reachable(start: str, neighbours: Callable[[str], Iterable[str]]) -> list[str]:
    found = [start]
    seen = {start}
    for name in found:
        fresh = [other for other in neighbours(name) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found[1:]


def _by_requirement(
    links: Sequence[ConfirmedLink[AnyEnd]],
) -> dict[str, list[ConfirmedLink[AnyEnd]]]:
    found: dict[str, list[ConfirmedLink[AnyEnd]]] = {}
    for link in links:
        if link.state != "broken":
            found.setdefault(link.requirement, []).append(link)
    return found
