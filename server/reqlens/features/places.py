"""Where a link is shown, and where a complaint about it."""

from msgspec import Struct

from reqlens.base.problems import Finding, Severity, Underline
from reqlens.base.text import Position
from reqlens.code.ends import CodeEnd, FileEnd
from reqlens.code.loader import is_java
from reqlens.code.model import Element, Marker
from reqlens.engine.sources import Sources
from reqlens.links.changes import Change
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.ledger import LEDGER
from reqlens.links.model import ConfirmedLink
from reqlens.links.properties import Configuration
from reqlens.requirements.model import Requirement

START = Position(1, 0)


class Place(Struct, frozen=True, gc=False):
    path: str
    # None for code that is gone, and in a binary file.
    at: Position | None = None
    # The name that stands there. "" for a file or a line as a whole.
    text: str = ""
    # Whose place it is, if a requirement's.
    requirement: Requirement | None = None

    @property
    def line(self) -> int | None:
        return self.at.line if self.at else None

    def finding(self, code: str, message: str, severity: Severity = "error") -> Finding:
        underline = None
        if self.at and self.text:
            underline = Underline(self.text, self.at.column, self.at.wide)
        return Finding(self.path, self.line, code, message, severity, underline=underline)


def place_of_element(path: str, element: Element) -> Place:
    return Place(path, element.name_at, element.name)


def place_of_marker(path: str, marker: Marker) -> Place:
    return Place(path, marker.at, marker.requirement)


def place_of_requirement(requirement: Requirement) -> Place:
    at = Position(requirement.line, 0) if requirement.line else None
    return Place(requirement.path, at, "", requirement)


def place_of_code(sources: Sources, end: CodeEnd) -> Place:
    """Its name, or the start of a file."""
    if element := sources.codebase.find(end):
        return place_of_element(end.path, element)
    return Place(end.path, START if sources.codebase.has(end) else None)


def place_of_change(sources: Sources, change: Change) -> Place:
    """The member that changed, else the start of its file, else the ledger."""
    if change.path not in sources.codebase.files:
        return Place(LEDGER.path)
    if change.how == "set":
        line = Configuration(sources.codebase).line_of(change.path, change.name)
        return Place(change.path, Position(line or 1, 0))
    place = place_of_code(sources, change.end_in(sources.codebase))
    return place if place.at else Place(change.path, START)


def place_of_pair(sources: Sources, requirement: str, end: End) -> Place:
    """That of the end. Between requirements, the side that is left."""
    if not isinstance(end, RequirementEnd):
        return place_of_code(sources, end)
    by_id = sources.requirements.by_id
    side = by_id.get(end.id) or by_id.get(requirement)
    return place_of_requirement(side) if side else Place(LEDGER.path)


def place_of_link(sources: Sources, link: ConfirmedLink[End]) -> Place:
    """A broken link is at the code that is proposed for it, and a tag's link at the tag."""
    if isinstance(link.end, FileEnd) and link.markers and not is_java(link.end.path):
        return place_of_marker(link.end.path, link.markers[0])
    return place_of_pair(sources, link.requirement, link.successor or link.end)


def place_to_mend(sources: Sources, link: ConfirmedLink[End]) -> Place:
    """For the gate: the text that holds a suspect or broken link's trouble."""
    place = place_of_link(sources, link)
    if link.outdated_markers:
        return place_of_marker(place.path, link.outdated_markers[0])
    if link.is_refinement or place.at:
        return place
    if place.path in sources.codebase.files:
        return Place(place.path, START)
    if requirement := sources.requirements.by_id.get(link.requirement):
        return place_of_requirement(requirement)
    return Place(LEDGER.path)


def place_to_underline(sources: Sources, link: ConfirmedLink[End]) -> Place:
    """In an editor nobody looks at the ledger or a file's first line. A requirement is better."""
    place = place_of_link(sources, link)
    if place.text or link.is_refinement:
        return place
    requirement = sources.requirements.by_id.get(link.requirement)
    if requirement and requirement.line:
        return place_of_requirement(requirement)
    return place_to_mend(sources, link)
