"""The commands that list and show things. Each takes one object, described in docs/protocol.md."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from lsprotocol import types
from msgspec import Meta, Struct

from reqlens.base.problems import InputError
from reqlens.base.text import shorten
from reqlens.code.ends import FileEnd, MethodEnd
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.diagnostics import Untraced
from reqlens.features.lenses import label
from reqlens.features.links import Trace
from reqlens.features.overview import overview, summary
from reqlens.features.review import ReviewItem, to_review
from reqlens.features.search import DEFAULT_RESULTS, NO_GOOD_MATCH, matched_well
from reqlens.links.ends import RequirementEnd, as_code, name_of, sort_key
from reqlens.links.ledger import LEDGER
from reqlens.lsp.binary_previews import location_to_read
from reqlens.lsp.convert import uri_of
from reqlens.lsp.hover import as_message
from reqlens.lsp.search import find_everywhere
from reqlens.lsp.session import Session
from reqlens.requirements.model import Requirement

_MOST_CHOICES = 8

Choice = TypeVar("Choice")
Row = dict[str, Any]


class Folder(Struct, frozen=True, kw_only=True):
    # A folder's URI. "" means all folders.
    root: str = ""


class Search(Folder, frozen=True):
    query: str
    limit: Annotated[int, Meta(ge=1)] | None = None


class Chosen(Folder, frozen=True):
    requirements: Annotated[list[str], Meta(min_length=1)]


async def find_code(ls: Session, search: Search) -> list[Row]:
    found = await find_everywhere(ls, search.query, search.limit or DEFAULT_RESULTS, search.root)
    return [link_row(ls, sources, trace) for sources, trace in found]


async def open_requirement(ls: Session, chosen: Chosen) -> None:
    options = {
        label(requirement, 60): location_to_read(ls.columns, snapshot.sources.root, requirement)
        for snapshot in ls.snapshots(chosen.root)
        for name in chosen.requirements
        for requirement in snapshot.sources.requirements.cited_as(name)
    }
    if not options:
        raise InputError(f"no requirement has the id {chosen.requirements[0]}")
    await _show(ls, await choose(ls, "Open which requirement?", options))


async def show_code(ls: Session, chosen: Chosen) -> None:
    """For a plain client. Ours put their own picker in its place."""
    name = chosen.requirements[0]
    found = await find_everywhere(ls, name, _MOST_CHOICES, chosen.root)
    if not matched_well([trace for _, trace in found]):
        ls.tell(NO_GOOD_MATCH)
        return
    options = {
        f"{trace.end.short_name} ({trace.status})": ls.columns.of_code(sources, as_code(trace.end))
        for sources, trace in found
        if trace.status != "candidate"
    }
    await _show(ls, await choose(ls, f"Code for {name}", options))


async def list_requirements(ls: Session, folder: Folder) -> list[Row]:
    return await asyncio.to_thread(_requirement_rows, ls, ls.snapshots(folder.root))


def _requirement_rows(ls: Session, snapshots: list[Snapshot]) -> list[Row]:
    return [
        {
            "root": uri_of(snapshot.sources.root),
            "id": standing.requirement.id,
            **requirement_fields(standing.requirement),
            "state": standing.state,
            "summary": summary(standing.traces),
            "links": [
                link_row(ls, snapshot.sources, trace)
                for trace in (*standing.traces, *standing.children)
            ],
        }
        for snapshot in snapshots
        for standing in overview(snapshot)
    ]


async def list_untraced(ls: Session, folder: Folder) -> list[Row]:
    """All of it, the weightiest first, whatever diagnostics are set to show."""
    await ls.settled()
    found = [ls.views[snapshot.sources.root].untraced for snapshot in ls.snapshots(folder.root)]
    return await asyncio.to_thread(_untraced_rows, ls, found)


def _untraced_rows(ls: Session, found: list[Untraced]) -> list[Row]:
    return [
        {
            "uri": uri_of(each.snapshot.sources.root, finding.path),
            "range": ls.columns.span(finding.at, finding.text),
            "message": finding.message,
        }
        for each in found
        for finding in each.findings(each.gaps)
    ]


async def list_review(ls: Session, folder: Folder) -> list[Row]:
    await ls.caught_up()
    return [
        link_row(ls, snapshot.sources, item)
        | requirement_fields(snapshot.sources.requirements.by_id.get(item.requirement))
        for snapshot in ls.snapshots(folder.root)
        for item in to_review(snapshot)
    ]


async def rebuild(ls: Session, folder: Folder) -> None:
    ls.background.clear_cache()
    for snapshot in ls.snapshots(folder.root):
        ls.add_folder(snapshot.sources.root)


def link_row(ls: Session, sources: Sources, link: Trace | ReviewItem) -> Row:
    end = link.end
    name = end.short_name
    if not isinstance(end, RequirementEnd):
        path, location = end.path, ls.columns.of_code(sources, end)
    else:
        by_id = sources.requirements.by_id
        # Of a broken link, the side that is left.
        if side := by_id.get(end.id) or by_id.get(link.requirement):
            path, location = side.path, location_to_read(ls.columns, sources.root, side)
        else:
            path, location = LEDGER.path, ls.columns.of_code(sources, FileEnd(LEDGER.path))
        name = label(by_id[end.id]) if end.id in by_id else name
    return {
        "uri": location.uri,
        "range": location.range,
        "method": end.name if isinstance(end, MethodEnd) else None,
        "score": link.score,
        "root": uri_of(sources.root),
        "path": path,
        "name": name_of(end),
        "label": name,
        "requirement": link.requirement,
        "status": link.status,
        "test": sources.codebase.is_test(sort_key(end)[0]),
        "reasons": list(link.reasons),
    }


async def choose(ls: Session, question: str, options: dict[str, Choice]) -> Choice | None:
    """Ask with the one kind of picker that the protocol has, unless there is no choice."""
    by_title = {as_message(title): option for title, option in options.items()}
    if len(by_title) == 1:
        return next(iter(by_title.values()))
    titles: Sequence[str] = list(by_title)[:_MOST_CHOICES]
    answer = await ls.window_show_message_request_async(
        types.ShowMessageRequestParams(
            type=types.MessageType.Info,
            message=as_message(question),
            actions=[types.MessageActionItem(title=title) for title in titles],
        )
    )
    return by_title.get(answer.title) if answer else None


def requirement_fields(requirement: Requirement | None) -> Row:
    title, text = (requirement.title, requirement.text) if requirement else ("", "")
    return {"title": title, "text": shorten(text, 600)}


async def _show(ls: Session, location: types.Location | None) -> None:
    if not location:
        return
    window = ls.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        await ls.window_show_document_async(
            types.ShowDocumentParams(uri=location.uri, take_focus=True, selection=location.range)
        )
    else:
        ls.tell(f"It is at {location.uri}, line {location.range.start.line + 1}.")
