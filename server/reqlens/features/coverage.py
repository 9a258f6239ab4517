"""How far confirmed links cover each requirement. The gate, impact and the report all ask here."""

from collections import deque
from collections.abc import Iterable
from typing import Literal

from reqlens.code.model import Marker
from reqlens.engine.sources import Sources
from reqlens.links.ends import End
from reqlens.links.model import CodeLink, ConfirmedLink, Evidence, Refinement, is_test_role
from reqlens.requirements.model import Requirement

Side = Literal["implementation", "test"]
# `suspect`: covered only as long as suspect links count.
Cover = Literal["covered", "suspect", "missing", "not-needed"]
LevelGap = Literal["unrefined", "unasked"]
# Each completes a sentence that starts with the requirement.
LEVEL_GAPS: dict[LevelGap, str] = {
    "unrefined": "is refined by no lower-level requirement",
    "unasked": "was asked for by no higher-level requirement",
}


def level_gaps(requirement: Requirement, sources: Sources) -> list[LevelGap]:
    name = requirement.id
    requirements = sources.requirements
    if not _asks(requirement, sources.evidence) or name not in requirements.levels.of:
        return []
    gaps: list[LevelGap] = []
    children = (requirements.by_id[each.end.id] for each in sources.evidence.children.get(name, ()))
    needs = requirement.needs
    asks_for_children = needs is None or not requirements.kinds.isdisjoint(needs)
    if requirements.levels.below(name) and asks_for_children and all(map(_is_rejected, children)):
        gaps.append("unrefined")
    parents = (requirements.by_id[link.requirement] for link in sources.evidence.parents(name))
    has_hidden_parent = not requirements.filtered_out.isdisjoint(requirement.parents)
    if (
        requirements.levels.above(name)
        and not has_hidden_parent
        and all(map(_is_rejected, parents))
    ):
        gaps.append("unasked")
    return gaps


class Coverage:
    def __init__(self, sources: Sources) -> None:
        self._evidence = sources.evidence
        self._by_id = sources.requirements.by_id
        self._covered: dict[tuple[Side, bool], set[str]] = {}

    def cover(self, name: str, side: Side) -> Cover:
        """Whether a requirement is implemented or tested, directly or through all its children."""
        if (verdict := self._evidence.assessments.get(name)) and verdict.waives:
            return "not-needed" if verdict.state == "confirmed" else "suspect"
        if name in self._closure(side, with_suspect=False):
            return "covered"
        if name in self._closure(side, with_suspect=True):
            return "suspect"
        return "missing" if _expects(self._by_id[name], side) else "not-needed"

    def links(self, name: str, side: Side) -> list[CodeLink]:
        """Its own confirmed and suspect links."""
        links = self._evidence.by_requirement.get(name, ())
        return [link for link in links if _is_on(side, link.roles)]

    def children(self, name: str) -> list[str]:
        return [link.end.id for link in self._evidence.children.get(name, ())]

    def parents(self, name: str) -> list[str]:
        return [link.requirement for link in self._evidence.parents(name)]

    def unmet_needs(self, name: str) -> list[str]:
        """What its `Needs` asks for, and no link or child gives."""
        return self._unmet(self._by_id[name], with_suspect=True)

    def lacking_children(self, name: str, side: Side) -> list[str]:
        return [each for each in self.children(name) if self.cover(each, side) == "missing"]

    def _unmet(self, requirement: Requirement, with_suspect: bool) -> list[str]:
        if not requirement.needs or not _asks(requirement, self._evidence):
            return []
        own = self._evidence.by_requirement.get(requirement.id, ())
        links = [link for link in own if _counts(link, with_suspect)]
        children = (self._by_id[child] for child in self.children(requirement.id))
        kinds = {child.kind for child in children if self._meets_a_need(child)}
        needs = requirement.needs_by_name or [(need, "") for need in requirement.needs]
        unmet = (
            need
            for need, name in needs
            if need not in kinds and not any(_gives(link, need, name) for link in links)
        )
        return list(dict.fromkeys(unmet))

    def _meets_a_need(self, child: Requirement) -> bool:
        """Nothing is asked of a draft, so it meets one only if it has what it would need."""
        if _is_rejected(child):
            return False
        is_built = child.id in self._evidence.by_requirement or child.id in self._evidence.children
        return child.expects_code or not child.needs or is_built

    def _closure(self, side: Side, with_suspect: bool) -> set[str]:
        """Built up from the links, so requirements that refine each other cover nothing."""
        if (side, with_suspect) not in self._covered:
            covered: set[str] = set()
            # A parent waits in line once, however many of its children are covered meanwhile.
            line = deque(self._by_id)
            in_line = set(line)
            while line:
                name = line.popleft()
                in_line.remove(name)
                if name not in covered and self._holds(name, side, with_suspect, covered):
                    covered.add(name)
                    parents = [each for each in self.parents(name) if each not in in_line]
                    line += parents
                    in_line.update(parents)
            self._covered[side, with_suspect] = covered
        return self._covered[side, with_suspect]

    def _holds(self, name: str, side: Side, with_suspect: bool, covered: set[str]) -> bool:
        def is_covered(link: Refinement) -> bool:
            return link.end.id in covered and _counts(link, with_suspect)

        verdict = self._evidence.assessments.get(name)
        if verdict and (verdict.waives or side == "implementation"):
            return verdict.waives and (with_suspect or verdict.state == "confirmed")
        requirement = self._by_id[name]
        refinements = self._evidence.children.get(name, ())
        children = [link for link in refinements if _expects(self._by_id[link.end.id], side)]
        needs = [need for need in requirement.needs or () if _is_on(side, [need])]
        if needs and requirement.expects_code:
            unmet = self._unmet(requirement, with_suspect)
            needed = (link for link in children if self._by_id[link.end.id].kind in needs)
            return set(needs).isdisjoint(unmet) and all(map(is_covered, needed))
        if any(_counts(link, with_suspect) for link in self.links(name, side)):
            return True
        return bool(children) and all(map(is_covered, children))


def _asks(requirement: Requirement, evidence: Evidence) -> bool:
    verdict = evidence.assessments.get(requirement.id)
    return requirement.expects_code and not (verdict and verdict.waives)


def _expects(requirement: Requirement, side: Side) -> bool:
    """An item whose `Needs` lists only tests asks for no implementation."""
    if side == "implementation" and requirement.needs and not _is_on(side, requirement.needs):
        return False
    return requirement.expects_code


def _gives(link: CodeLink, need: str, name: str) -> bool:
    """`name` is what a tag must cite, if that matters. A link in the ledger does for any."""
    if name and link.markers and all(_cites_another(each, name) for each in link.markers):
        return False
    # A link to test code that names no level of testing does for any.
    return need in link.roles or (is_test_role(need) and "test" in link.roles)


def _cites_another(marker: Marker, name: str) -> bool:
    return marker.dialect == "openfasttrace" and not marker.requirement.startswith(f"{name}~")


def _is_on(side: Side, roles: Iterable[str]) -> bool:
    return any(is_test_role(role) == (side == "test") for role in roles)


def _counts(link: ConfirmedLink[End], with_suspect: bool) -> bool:
    return with_suspect or link.state == "confirmed"


def _is_rejected(requirement: Requirement) -> bool:
    return requirement.status.casefold() == "rejected"
