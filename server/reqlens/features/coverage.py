"""How far confirmed links cover each requirement. The gate, impact and the report all ask here."""

from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from reqlens.code.ends import CodeEnd
from reqlens.engine.sources import Sources
from reqlens.features.foreign_tags import ForeignTag, foreign_tags
from reqlens.links.model import ConfirmedLink, is_test_role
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
    name, requirements = requirement.id, sources.requirements
    if not requirement.expects_code or name not in requirements.levels.of:
        return []
    evidence, levels, gaps = sources.evidence, requirements.levels, list[LevelGap]()
    children = (requirements.by_id[link.end.id] for link in evidence.children.get(name, ()))
    asks_for_children = requirement.needs is None or not requirements.kinds.isdisjoint(
        requirement.needs
    )
    if levels.below(name) and asks_for_children and all(map(_is_rejected, children)):
        gaps.append("unrefined")
    parents = (requirements.by_id[link.requirement] for link in evidence.parents(name))
    has_hidden_parent = not requirements.filtered_out.isdisjoint(requirement.parents)
    if levels.above(name) and not has_hidden_parent and all(map(_is_rejected, parents)):
        gaps.append("unasked")
    return gaps


def takes_code(requirement: Requirement, sources: Sources) -> bool:
    """Whether code should implement it directly, and not its children."""
    if requirement.needs is not None:
        return requirement.expects_code and "impl" in requirement.needs
    return requirement.expects_code and requirement.id not in sources.evidence.children


class Coverage:
    def __init__(self, sources: Sources) -> None:
        self._sources, self._by_id = sources, sources.requirements.by_id
        self.children: dict[str, list[str]] = {name: [] for name in self._by_id}
        self.parents: dict[str, list[str]] = {name: [] for name in self._by_id}
        self._doubtful: set[tuple[str, str]] = set()
        for parent, links in sources.evidence.children.items():
            for link in links:
                self.children[parent].append(link.end.id)
                self.parents[link.end.id].append(parent)
                if link.state == "suspect":
                    self._doubtful.add((parent, link.end.id))
        self._covered: dict[tuple[Side, bool], set[str]] = {}

    def cover(self, name: str, side: Side) -> Cover:
        """Whether a requirement is implemented or tested, directly or through all its children."""
        if name in self._closure(side, with_suspect=False):
            return "covered"
        if name in self._closure(side, with_suspect=True):
            return "suspect"
        return "missing" if _expects(self._by_id[name], side) else "not-needed"

    def links(self, name: str, side: Side) -> list[ConfirmedLink[CodeEnd]]:
        """Its own confirmed and suspect links."""
        links = self._sources.evidence.by_requirement.get(name, ())
        return [link for link in links if _is_on(side, link.roles)]

    def unmet_needs(self, name: str) -> list[str]:
        """What its `Needs` asks for, and no link, child or tag gives."""
        return self._unmet(self._by_id[name], True, self.tags.get(name, ()))

    def lacking_children(self, name: str, side: Side) -> list[str]:
        return [each for each in self.children[name] if self.cover(each, side) == "missing"]

    @cached_property
    def tags(self) -> dict[str, list[ForeignTag]]:
        """Those in other files than Java's that meet a need which nothing else meets."""
        unmet = {name: self._unmet(each, True, ()) for name, each in self._by_id.items()}
        tags: dict[str, list[ForeignTag]] = {}
        for tag in foreign_tags(self._sources) if any(unmet.values()) else ():
            if tag.role in unmet[tag.requirement]:
                tags.setdefault(tag.requirement, []).append(tag)
        return tags

    def _unmet(
        self, requirement: Requirement, with_suspect: bool, tags: Iterable[ForeignTag]
    ) -> list[str]:
        if not requirement.needs or not requirement.expects_code:
            return []
        links = self._sources.evidence.by_requirement.get(requirement.id, ())
        children = (self._by_id[child] for child in self.children[requirement.id])
        given = {role for link in _counting(links, with_suspect) for role in link.roles}
        given |= {child.kind for child in children if not _is_rejected(child)}
        given |= {tag.role for tag in tags}
        # A link to test code that names no level of testing does for any.
        return [
            need
            for need in requirement.needs
            if need not in given and not (is_test_role(need) and "test" in given)
        ]

    def _closure(self, side: Side, with_suspect: bool) -> set[str]:
        """Built up from the links, so requirements that refine each other cover nothing."""
        if (side, with_suspect) not in self._covered:
            covered: set[str] = set()
            waiting = list(self._by_id)
            while waiting:
                name = waiting.pop()
                if name not in covered and self._holds(name, side, with_suspect, covered):
                    covered.add(name)
                    waiting += self.parents[name]
            self._covered[side, with_suspect] = covered
        return self._covered[side, with_suspect]

    def _holds(self, name: str, side: Side, with_suspect: bool, covered: set[str]) -> bool:
        requirement = self._by_id[name]
        children = [self._by_id[child] for child in self.children[name]]
        children = [child for child in children if _expects(child, side)]
        needs = [need for need in requirement.needs or () if _is_on(side, [need])]

        def is_covered(child: Requirement) -> bool:
            return child.id in covered and (with_suspect or (name, child.id) not in self._doubtful)

        if needs and requirement.expects_code:
            unmet = self._unmet(requirement, with_suspect, self.tags.get(name, ()))
            needed = (child for child in children if child.kind in needs)
            return set(needs).isdisjoint(unmet) and all(map(is_covered, needed))
        if _counting(self.links(name, side), with_suspect):
            return True
        return bool(children) and all(map(is_covered, children))


def _expects(requirement: Requirement, side: Side) -> bool:
    """An item whose `Needs` lists only tests asks for no implementation."""
    is_excused = side == "implementation" and not _is_on(side, requirement.needs or ["impl"])
    return requirement.expects_code and not is_excused


def _is_on(side: Side, roles: Iterable[str]) -> bool:
    return any(is_test_role(role) == (side == "test") for role in roles)


def _counting(
    links: Iterable[ConfirmedLink[CodeEnd]], with_suspect: bool
) -> list[ConfirmedLink[CodeEnd]]:
    return [link for link in links if with_suspect or link.state == "confirmed"]


def _is_rejected(requirement: Requirement) -> bool:
    return requirement.status.casefold() == "rejected"
