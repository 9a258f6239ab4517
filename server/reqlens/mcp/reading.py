"""The tools that look up requirements and code. Their docstrings are what a model reads."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Annotated

from pydantic import BaseModel, Field

from reqlens.base.problems import InputError
from reqlens.base.text import shorten
from reqlens.code.ends import CodeEnd, FileEnd, code_end
from reqlens.engine.sources import Sources
from reqlens.features import search
from reqlens.features.agents.behind import links_behind
from reqlens.features.agents.candidates import Candidate, candidates, neighbours_of, ranked_methods
from reqlens.features.agents.naming import PlaceNames
from reqlens.features.audit.gate import unaccepted
from reqlens.features.decisions.places import AmbiguousPlaceError, find_code_end, relative_path
from reqlens.features.decisions.what_changed import text_of
from reqlens.features.editor.overview import RequirementState, overview
from reqlens.features.links import rejected_links
from reqlens.features.requirements import requirement_named
from reqlens.features.untraced.code import CANNOT_TELL, untraced
from reqlens.mcp.results import (
    Id,
    Limit,
    LinkRow,
    Offset,
    Page,
    Place,
    Result,
    cut,
    link_row,
    paged,
)
from reqlens.mcp.session import Session
from reqlens.requirements.model import Requirement

_CANDIDATES, _BY_QUERY, _WHEN_WEAK = 20, 10, 5
_MOST_MEMBERS, _MOST_OVERLOADS = 80, 4
_WEAK = "No candidate is strong. If none fits, give a `query` in the code's own words."


class RequirementRow(BaseModel):
    id: str
    title: str
    state: RequirementState
    status: str = ""
    links: str = ""
    proposed_verdict: str = ""


class Requirements(Page):
    states: dict[str, int]
    requirements: list[RequirementRow]
    problems: list[str] = Field(default_factory=list)


class RequirementDetails(Page):
    id: str
    title: str = ""
    text: str = ""
    path: str
    line: int | None = None
    state: RequirementState
    status: str = ""
    verdicts: list[str] = Field(default_factory=list)
    parents: list[str] = Field(default_factory=list)
    links: list[LinkRow]


class Links(Page):
    remark: str = ""
    links: list[LinkRow]


class Method(BaseModel):
    rank: int
    name: str
    line: int
    # Only where `type#name` would be ambiguous.
    place: str = ""
    private: bool = False
    status: str = "candidate"
    doc: str = ""
    code: str = ""
    called_by: str = ""
    overridden_by: str = ""


class TypeWithMethods(BaseModel):
    type: str
    path: str
    supertypes: str = ""
    doc: str = ""
    methods: list[Method]


class Candidates(Page):
    title: str = ""
    text: str = ""
    remark: str = ""
    confirmed: str = ""
    rejected: str = ""
    types: list[TypeWithMethods]


class Code(BaseModel):
    place: str
    path: str = ""
    line: int | None = None
    doc: str = ""
    code: str = ""
    members: str = ""
    called_by: str = ""
    calls: str = ""
    overridden_by: str = ""
    error: str = ""


class Codes(Result):
    places: list[Code]


class UntracedRow(BaseModel):
    place: str
    path: str
    line: int
    methods: int
    words: list[str] = Field(default_factory=list)


class UntracedPage(Page):
    untraced: list[UntracedRow]


class ReadingTools:
    def __init__(self, session: Session) -> None:
        self._session = session

    def list_requirements(
        self, state: RequirementState | None = None, offset: Offset = 0, limit: Limit = 50
    ) -> Requirements:
        """List the requirements, or those in one state. `confirmed`: a person vouched for its
        code. `suspect`, `broken`: that code or the text has changed since, or is gone.
        `proposed`: an agent's links wait for a person. `suggested` and `missing`: no
        code is confirmed, and the ranker has a guess or has none. `refined`: it waits for its
        children. `not-needed`: a draft, or it asks for no code."""
        snapshot = self._session.with_requirements()
        standings = overview(snapshot).standings.values()
        page, fields = paged([e for e in standings if state in (None, e.state)], offset, limit)
        verdicts = {
            e.requirement: e.proposes for e in snapshot.sources.proposals_by_end.get(None, ())
        }
        rows = [
            RequirementRow(
                id=each.requirement.id,
                title=_title(each.requirement),
                state=each.state,
                status=each.requirement.status,
                links=each.summary,
                proposed_verdict=verdicts.get(each.requirement.id, ""),
            )
            for each in page
        ]
        states = Counter[str](each.state for each in standings)
        problems = [*map(str, unaccepted(snapshot.sources.problems, snapshot.sources)[:10])]
        return Requirements(states=states, requirements=rows, problems=problems, **fields)

    def read_requirement(
        self, requirement: Id, offset: Offset = 0, limit: Limit = 30
    ) -> RequirementDetails:
        """Read a requirement's whole text, its parents, and its links to code and to children.
        Only `confirmed` links are evidence."""
        snapshot = self._session.with_requirements()
        sources = snapshot.sources
        found = requirement_named(requirement, sources.requirements)
        standing = overview(snapshot).standings[found.id]
        rejected = [each for each in rejected_links(sources) if each.requirement == found.id]
        links = [*standing.broken, *standing.links, *standing.children, *rejected]
        page, fields = paged(links, offset, limit)
        verdicts = [each.summary for each in sources.proposals.get(found.id, ()) if not each.end]
        if standing.assessment:
            verdicts.insert(0, standing.assessment.summary)
        names = PlaceNames(sources.codebase)
        return RequirementDetails(
            id=found.id,
            title=found.title,
            text=cut(found.text, 50_000),
            path=found.path,
            line=found.line,
            state=standing.state,
            status=found.status,
            verdicts=verdicts,
            parents=[link.requirement for link in sources.evidence.parents(found.id)],
            links=[link_row(each, names) for each in page],
            **fields,
        )

    def find_code(
        self,
        query: Annotated[str, Field(description="A requirement's id, or what the code does")],
        limit: Limit = 10,
    ) -> Links:
        """Search the Java code by meaning and by keywords, best first. It needs no requirements.
        Words that the code would use work best. It shows no code: read_code does, and so does
        list_candidates with a `query`."""
        if not query.strip():
            raise InputError("`query` is empty; give a requirement's id or a few words")
        snapshot = self._session.ranked()
        links, names = (
            search.find_code(snapshot, query, limit),
            PlaceNames(snapshot.sources.codebase),
        )
        remark = "" if search.matched_well(links) else search.NO_GOOD_MATCH
        return Links(remark=remark, links=[link_row(each, names) for each in links])

    def list_candidates(
        self,
        requirement: Id,
        offset: Annotated[int, Field(ge=0, le=200)] = 0,
        limit: Annotated[int | None, Field(ge=1, le=40, description="Default: up to 20")] = None,
        query: Annotated[str, Field(description="Rank by these words instead of its text")] = "",
    ) -> Candidates:
        """Start here to trace a requirement. Gives its text and the methods most likely to
        implement it, grouped by type, each with the statements that bear on it (`…` marks a cut)
        and its callers, which are guessed by name. A method's place is `type#name`. The rank comes
        from words alone and its first is often wrong, so judge: which method does the work, and
        which only passes it on? Which of two siblings handles this very case? Is it the layer that
        the requirement speaks of? Where a helper does one step, the better link is mostly its
        caller, where the whole behaviour begins. Other languages are put into English only word by
        word. If none fits, call again with a `query` in the words that the code would use."""
        snapshot = self._session.with_requirements()
        sources = snapshot.sources
        found = requirement_named(requirement, sources.requirements)
        ranked = ranked_methods(snapshot, found, offset + (limit or _CANDIDATES) + 1, query)
        is_weak = not search.matched_well(ranked)
        is_first = not offset and not query
        usual = _BY_QUERY if query else _WHEN_WEAK if is_weak and is_first else _CANDIDATES
        page, fields = paged(ranked, offset, limit or usual)
        names = PlaceNames(sources.codebase)
        types: dict[CodeEnd, TypeWithMethods] = {}
        for each in candidates(snapshot, query or f"{found.title} {found.text}", page, offset):
            owner = code_end(each.link.place.path, each.method.owner)
            if owner not in types:
                types[owner] = _type(owner, sources, names)
            types[owner].methods.append(_method(each, types[owner].type, names))
        confirmed = sources.evidence.by_requirement.get(found.id, ())
        rejected = (e for e in rejected_links(sources) if e.requirement == found.id)
        return Candidates(
            title=found.title if is_first else "",
            text=cut(found.text) if is_first else "",
            remark=_WEAK if is_weak and is_first else "",
            confirmed=_listed([names(link.end) for link in confirmed], 10),
            rejected=_listed([link.end.short_name for link in rejected], 10),
            types=[*types.values()],
            next_offset=fields["next_offset"],
        )

    def read_code(
        self, places: Annotated[list[Place], Field(min_length=1, max_length=10)]
    ) -> Codes:
        """Read whole methods or fields, with their callers and callees. A type gives the list of
        its members. Calls are resolved by name, so some may be wrong or missing."""
        snapshot = self._session.ranked()
        sources, names = snapshot.sources, PlaceNames(snapshot.sources.codebase)

        def read(end: CodeEnd) -> Code:
            # Other files can hold secrets, which a client may have been told not to read.
            if end.path not in sources.codebase.files:
                raise InputError(f"{end.path} is neither Java nor linked; read it as a file")
            file, near = sources.codebase.files[end.path], neighbours_of(snapshot, end)
            declaration = file.named(end.name)
            members = []
            if declaration and not declaration.is_method:
                inside = [e for e in file.fields if e.full_name.startswith(f"{end.name}#")]
                inside += [e for e in file.declarations if e.owner == end.name]
                members = [each.full_name[len(end.name) + 1 :] for each in inside]
            return Code(
                place=names(end),
                path=end.path,
                line=sources.codebase.line_of(end),
                doc=declaration.doc if declaration else "",
                code="" if members else cut(re.sub(r"\n\s+", "\n", text_of(sources, end))),
                members=_listed(members, _MOST_MEMBERS),
                called_by=_listed(map(names, near.callers), 8),
                calls=_listed((names(each).partition("(")[0] for each in near.callees), 12),
                overridden_by=_listed(map(names, near.overriders), 8),
            )

        found: list[Code] = []
        for place in places:
            try:
                found += map(read, _meant_by(place, sources))
            except InputError as error:
                if len(places) == 1:
                    raise
                found.append(Code(place=place, error=str(error)))
        return Codes(places=found)

    def requirements_of_code(self, place: Place, offset: Offset = 0, limit: Limit = 30) -> Links:
        """Call this before you edit a file or a method. Lists the requirements that it serves,
        also through linked code that relies on it. An edit that changes what it does makes the
        `confirmed` links suspect, and a person must then look at them again. A link has a
        `path` only if it is in another file."""
        snapshot = self._session.with_requirements()
        sources = snapshot.sources
        path = relative_path(sources, place)
        end = FileEnd(path) if path in sources.codebase.files else find_code_end(sources, place)
        page, fields = paged(links_behind(snapshot, end), offset, limit)
        names, by_id = PlaceNames(sources.codebase), sources.requirements.by_id
        rows = [link_row(e, names, e.requirement, _title(by_id[e.requirement])) for e in page]
        for row in rows:
            row.path = "" if row.path == end.path else row.path
        return Links(links=rows, **fields)

    def list_untraced(self, offset: Offset = 0, limit: Limit = 30) -> UntracedPage:
        """List the code that very likely no requirement asks for, the largest first, each feature
        by its entry point. `words` are in its names and in no requirement."""
        snapshot = self._session.with_requirements()
        found, names = untraced(snapshot), PlaceNames(snapshot.sources.codebase)
        if found.cannot_tell:
            raise InputError(CANNOT_TELL)
        page, fields = paged([*found.features()], offset, limit)
        rows = [
            UntracedRow(
                place=names(each.end),
                path=each.path,
                line=each.declaration.name_at.line,
                methods=each.methods,
                words=[*each.words],
            )
            for each in page
        ]
        return UntracedPage(untraced=rows, **fields)


def _meant_by(place: str, sources: Sources) -> list[CodeEnd]:
    """Reading a few overloads is cheaper than asking which one."""
    try:
        return [find_code_end(sources, place)]
    except AmbiguousPlaceError as error:
        if len(error.ends) > _MOST_OVERLOADS:
            raise
        return error.ends


def _title(requirement: Requirement) -> str:
    return shorten(requirement.title or requirement.text, 100)


def _type(owner: CodeEnd, sources: Sources, names: PlaceNames) -> TypeWithMethods:
    declaration = sources.codebase.files[owner.path].named(owner.name)
    return TypeWithMethods(
        type=names(owner),
        path=owner.path,
        supertypes=", ".join(declaration.supertypes) if declaration else "",
        doc=_gist(declaration.doc) if declaration else "",
        methods=[],
    )


def _method(candidate: Candidate, owner: str, names: PlaceNames) -> Method:
    def briefly(ends: list[CodeEnd]) -> str:
        return _listed((names(e).partition("(")[0].removeprefix(owner + "#") for e in ends), 3)

    method, status = candidate.method, candidate.link.status
    name, place = method.full_name.partition("#")[2], names(candidate.link.code)
    return Method(
        rank=candidate.rank,
        name=name,
        place="" if place == f"{owner}#{name}" else place,
        line=method.name_at.line,
        private=method.visibility == "private",
        status="candidate" if status == "suggested" else status,
        doc=_gist(method.doc),
        code=candidate.excerpt,
        called_by=briefly(candidate.neighbours.callers),
        overridden_by=briefly(candidate.neighbours.overriders),
    )


def _gist(doc: str) -> str:
    return shorten(re.split(r"\. (?=[A-Z])", doc)[0], 110)


def _listed(names: Iterable[str], most: int) -> str:
    distinct = [*dict.fromkeys(names)]
    more = [f"{len(distinct) - most} more"] if len(distinct) > most else []
    return ", ".join(distinct[:most] + more)
