"""The commands that list and show things. Each takes one object, described in docs/protocol.md."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Annotated, TypeVar

from lsprotocol import types
from msgspec import Meta, Struct, field

from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.engine.sources import Sources
from reqlens.features import settings
from reqlens.features.decisions.review import to_review
from reqlens.features.editor.view import View
from reqlens.features.links import Link
from reqlens.features.places import place_of_requirement
from reqlens.features.requirements import label
from reqlens.features.search import DEFAULT_RESULTS, NO_GOOD_MATCH, find_in_folders, matched_well
from reqlens.lsp.binary_previews import location_to_read
from reqlens.lsp.hover import as_message
from reqlens.lsp.rows import LinkRow, RequirementRow, ReviewRow, Rows, UntracedRow
from reqlens.lsp.session import Session

_MOST_CHOICES = 8

Choice = TypeVar("Choice")
Item = TypeVar("Item")
Row = TypeVar("Row")


class Folder(Struct, frozen=True, kw_only=True):
    # A folder's URI. "" means all folders.
    root: str = ""


class Listing(Folder, frozen=True):
    # The ids of the requirements whose links are wanted. None means all.
    links_of: frozenset[str] | None = field(default=None, name="linksOf")


class Search(Folder, frozen=True):
    query: str
    limit: Annotated[int, Meta(ge=1)] | None = None


class Chosen(Folder, frozen=True):
    requirements: Annotated[list[str], Meta(min_length=1)]


class Files(Folder, frozen=True):
    uris: list[str]
    columns: dict[str, str] = {}


async def find_code(ls: Session, search: Search) -> list[LinkRow]:
    found = await find_everywhere(ls, search.query, search.limit or DEFAULT_RESULTS, search.root)
    return [Rows(ls.columns, sources).link(link) for sources, link in found]


async def find_everywhere(
    ls: Session, query: str, most: int = DEFAULT_RESULTS, root: str = ""
) -> list[tuple[Sources, Link]]:
    await ls.searchable()
    return await asyncio.to_thread(find_in_folders, ls.snapshots(root), query, most)


async def open_requirement(ls: Session, chosen: Chosen) -> None:
    options = {
        label(each, 60): location_to_read(
            ls.columns, snapshot.sources.root, place_of_requirement(each)
        )
        for snapshot in ls.snapshots(chosen.root)
        for name in chosen.requirements
        for each in snapshot.sources.requirements.cited_as(name)
    }
    if not options:
        raise InputError(f"no requirement has the id {chosen.requirements[0]}")
    await show(ls, await choose(ls, "Open which requirement?", options))


async def show_code(ls: Session, chosen: Chosen) -> None:
    """For a plain client. Ours put their own picker in its place."""
    name = chosen.requirements[0]
    options = {
        f"{link.label} ({link.status})": location_to_read(ls.columns, sources.root, link.place)
        for sources, link in await find_everywhere(ls, name, _MOST_CHOICES, chosen.root)
        if matched_well([link])
    }
    if options:
        await show(ls, await choose(ls, f"Code for {name}", options))
    else:
        ls.tell(NO_GOOD_MATCH)


async def list_requirements(ls: Session, listing: Listing) -> list[RequirementRow]:
    convert = partial(Rows.requirement, links_of=listing.links_of)
    return await _list(ls, listing, View.standings, convert)


async def list_untraced(ls: Session, folder: Folder) -> list[UntracedRow]:
    await ls.settled()
    return await _list(ls, folder, View.all_untraced, Rows.untraced)


async def list_review(ls: Session, folder: Folder) -> list[ReviewRow]:
    await ls.caught_up()
    return await _list(ls, folder, lambda view: to_review(view.snapshot), Rows.review)


async def rebuild(ls: Session, folder: Folder) -> None:
    ls.host.clear_cache()
    for snapshot in ls.snapshots(folder.root):
        ls.add_folder(snapshot.sources.root)


async def choose_requirements(ls: Session, chosen: Files) -> settings.Choice:
    root, files = ls.file_at(chosen.root), [*filter(None, map(ls.file_at, chosen.uris))]
    if root is None or root not in ls.views or not files:
        raise InputError("choose a file on disk, for one of the workspace's folders")
    ls.protocol.ignore_cancel()
    choice = await asyncio.to_thread(settings.choose_requirements, root, files, chosen.columns)
    ls.touch(root / SETTINGS_FILE)
    return choice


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


async def _list(
    ls: Session,
    folder: Folder,
    items_of: Callable[[View], Iterable[Item]],
    convert: Callable[[Rows, Item], Row],
) -> list[Row]:
    """Off the event loop, since a list can be long."""
    views = [ls.views[snapshot.sources.root] for snapshot in ls.snapshots(folder.root)]

    def make_rows() -> list[Row]:
        found: list[Row] = []
        for view in views:
            rows = Rows(ls.columns, view.snapshot.sources)
            found += [convert(rows, item) for item in items_of(view)]
        return found

    return await asyncio.to_thread(make_rows)


async def show(ls: Session, location: types.Location | None) -> None:
    if not location:
        return
    window = ls.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        await ls.window_show_document_async(
            types.ShowDocumentParams(uri=location.uri, take_focus=True, selection=location.range)
        )
    else:
        ls.tell(f"It is at {location.uri}, line {location.range.start.line + 1}.")
