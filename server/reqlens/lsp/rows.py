"""What the listing commands return. docs/protocol.md describes the fields.

A list can have many thousand links, which the protocol library's own types are too slow for.
"""

from collections import defaultdict
from collections.abc import Container
from functools import cached_property

from msgspec import Struct, field, to_builtins
from msgspec.structs import asdict, astuple

from reqlens.base.problems import Finding
from reqlens.base.text import Position, shorten
from reqlens.code.ends import MethodEnd
from reqlens.engine.sources import Sources
from reqlens.features.editor.overview import RequirementState, Standing
from reqlens.features.links import Link, Status, rejected_links
from reqlens.features.places import START, Place
from reqlens.lsp.binary_previews import uri_to_read
from reqlens.lsp.convert import Columns, underlined, uri_of
from reqlens.requirements.model import Requirement


class Point(Struct, gc=False):
    line: int
    character: int


class Range(Struct, gc=False):
    start: Point
    end: Point


class LinkRow(Struct, gc=False):
    uri: str
    range: Range
    method: str | None
    score: float
    root: str
    path: str
    name: str
    label: str
    requirement: str
    status: Status
    certainty: str | None
    test: bool
    reasons: tuple[str, ...]
    detail: str
    note: str
    verbs: tuple[str, ...]


class ReviewRow(LinkRow):
    title: str
    text: str
    undoable: bool


class NamedRow(Struct, gc=False):
    id: str
    title: str
    text: str


class RequirementRow(NamedRow):
    root: str
    state: RequirementState
    summary: str
    link_count: int = field(name="linkCount")
    links: list[LinkRow]


class UntracedRow(Struct, gc=False):
    uri: str
    range: Range
    message: str


class Rows:
    """Makes the rows of one folder."""

    def __init__(self, columns: Columns, sources: Sources) -> None:
        self._columns = columns
        self._sources = sources
        self.root = uri_of(sources.root)

    def link(self, link: Link) -> LinkRow:
        place = link.place
        subject = link.subject
        return LinkRow(
            uri_to_read(self._sources.root, place),
            self._range(place.at or START, place.text),
            subject.name if isinstance(subject, MethodEnd) else None,
            link.score,
            self.root,
            place.path,
            link.name,
            link.label,
            link.requirement,
            link.status,
            link.certainty if link.status in ("suggested", "candidate") else None,
            link.is_in_tests,
            link.reasons,
            link.detail,
            link.note,
            link.verbs,
        )

    def location(self, place: Place) -> dict[str, object]:
        span = to_builtins(self._range(place.at or START, place.text))
        return {"uri": uri_to_read(self._sources.root, place), "range": span}

    def review(self, link: Link) -> ReviewRow:
        title = text = ""
        if requirement := self._sources.requirements.by_id.get(link.requirement):
            _, title, text = astuple(named_row(requirement))
        fields = asdict(self.link(link))
        return ReviewRow(**fields, title=title, text=text, undoable=link.undo_restores)

    def requirement(self, standing: Standing, links_of: Container[str] | None) -> RequirementRow:
        links = [*standing.broken, *standing.links, *standing.children]
        links += self._rejected[standing.requirement.id]
        is_wanted = links_of is None or standing.requirement.id in links_of
        return RequirementRow(
            **asdict(named_row(standing.requirement)),
            root=self.root,
            state=standing.state,
            summary=standing.summary,
            link_count=len(links),
            links=[self.link(each) for each in links] if is_wanted else [],
        )

    @cached_property
    def _rejected(self) -> defaultdict[str, list[Link]]:
        by_requirement = defaultdict(list)
        for each in rejected_links(self._sources):
            by_requirement[each.requirement].append(each)
        return by_requirement

    def untraced(self, finding: Finding) -> UntracedRow:
        uri = uri_of(self._sources.root, finding.path)
        return UntracedRow(uri, self._range(*underlined(finding)), finding.message)

    def _range(self, start: Position, text: str | None) -> Range:
        first, last = self._columns.bounds(start, text)
        return Range(Point(start.line - 1, first), Point(start.line - 1, last))


def named_row(requirement: Requirement) -> NamedRow:
    return NamedRow(requirement.id, requirement.title, shorten(requirement.text, 600))
