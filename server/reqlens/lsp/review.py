"""The commands of a review: screens, answers, verdicts, differences and undo."""

import asyncio
import dataclasses
from functools import partial
from itertools import groupby
from typing import Annotated, Any

from lsprotocol import types
from msgspec import Meta, Struct, to_builtins
from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.engine.snapshot import Snapshot
from reqlens.features.decisions import answers, verbs
from reqlens.features.decisions.ledger import Written, take_back
from reqlens.features.decisions.places import code_at
from reqlens.features.decisions.queue import Queue, queue_of
from reqlens.features.decisions.review import link_of
from reqlens.features.decisions.screen import (
    USUAL_PLACES,
    Choice,
    Step,
    screen_of,
    search_places,
    verdict_options,
)
from reqlens.features.decisions.subjects import insist_on_saved_requirement, move_link
from reqlens.features.decisions.what_changed import Difference, differences, differences_of_verdict
from reqlens.features.places import START, place_of_requirement
from reqlens.lsp.binary_previews import copy_to_show
from reqlens.lsp.commands import Folder, choose, show
from reqlens.lsp.convert import uri_of
from reqlens.lsp.decisions import Argument, subject_in, write
from reqlens.lsp.rows import Rows
from reqlens.lsp.session import Session

Json = dict[str, Any]


class Wanted(Folder, frozen=True):
    requirement: str | None = None
    after: str | None = None
    step: Step = "code"
    most: Annotated[int, Meta(ge=1, le=200)] = USUAL_PLACES


class About(Folder, frozen=True):
    requirement: str
    step: Step = "code"
    query: str = ""
    verdict: verbs.VerdictChoice | None = None
    reason: str = ""
    # Of a link, where one is meant.
    uri: str = ""
    name: str | None = None


class Done(answers.Answer, frozen=True, kw_only=True):
    root: str = ""


class Target(Struct, frozen=True):
    uri: str
    name: str = ""
    line: int | None = None


class Move(Argument, frozen=True, kw_only=True):
    to: Target


async def review_queue(ls: Session, folder: Folder) -> Json:
    queues = await _queues(ls, folder.root)
    items = [
        {
            "root": Rows(ls.columns, snapshot.sources).root,
            "requirement": each.requirement,
            "label": each.label,
            "detail": each.why,
        }
        for snapshot, queue in queues
        for each in queue.waiting
    ]
    proposals = sum(len(e) for each, _ in queues for e in each.sources.proposals.values())
    return _progress([queue for _, queue in queues]) | {"proposals": proposals, "items": items}


async def review_screen(ls: Session, wanted: Wanted) -> Json | None:
    # When one folder is done, the review goes on in the next.
    queues = await _queues(ls, wanted.root if wanted.after is None else "")
    chosen: tuple[Snapshot, str] | None
    if wanted.requirement is not None:
        chosen = _owner(ls, wanted.root, wanted.requirement), wanted.requirement
    elif not (chosen := _next(ls, queues, wanted)):
        return None
    queue = next(queue for each, queue in queues if each.sources.root == chosen[0].sources.root)
    return _progress([queue]) | await asyncio.to_thread(_screen, ls, *chosen, wanted)


async def review_search(ls: Session, about: About) -> list[Json]:
    await ls.caught_up()
    snapshot = _owner(ls, about.root, about.requirement)
    search = partial(search_places, snapshot, about.requirement, about.step, about.query)
    choices = await asyncio.to_thread(search)
    return _files(Rows(ls.columns, snapshot.sources), choices)


async def review_done(ls: Session, done: Done) -> Json:
    root, buffers = _owner(ls, done.root, done.requirement).sources.root, dict(ls.buffers)

    def finish() -> Written:
        """On the snapshot of its turn, in which a first answer makes a second one stale."""
        return answers.finish(ls.views[root].snapshot, done, buffers)

    return {"message": await write(ls, finish)}


async def accept_proposals(ls: Session, wanted: Wanted) -> Json:
    await ls.caught_up()
    names = None if wanted.requirement is None else [wanted.requirement]
    snapshots = [each for each in ls.snapshots(wanted.root) if each.sources.proposals]
    if wanted.requirement is not None or not snapshots:
        snapshots = [_owner(ls, wanted.root, wanted.requirement or "")]
    accepts = [partial(answers.accept_proposals, e, names, dict(ls.buffers)) for e in snapshots]
    return {"message": "; ".join([await write(ls, accept) for accept in accepts])}


async def assess(ls: Session, about: About) -> bool:
    """A plain client can offer only buttons, so there the verdict must have a reason already."""
    await ls.caught_up()
    name, verdict, reason = about.requirement, about.verdict, about.reason
    snapshot = _owner(ls, about.root, name)
    if verdict is None:
        options = verdict_options(snapshot.sources, name)
        ready = {
            ": ".join(filter(None, (each.label, each.reason))): each
            for each in options
            if each.reason or each.verdict == verbs.NO_VERDICT
        }
        if not ready:
            raise InputError(
                f"A verdict needs a reason: reqlens assess {name} VERDICT --reason TEXT"
            )
        if not (option := await choose(ls, f"Assess {name} as", {**ready, "Cancel": None})):
            return False
        verdict, reason = option.verdict, option.reason
    insist_on_saved_requirement(snapshot.sources, name, ls.buffers)
    await write(ls, partial(verbs.assess, snapshot.sources, name, verdict, reason))
    return True


async def list_verdicts(ls: Session, about: About) -> object:
    await ls.caught_up()
    return verdict_options(_owner(ls, about.root, about.requirement).sources, about.requirement)


async def move(ls: Session, wanted: Move) -> bool:
    subject = await subject_in(ls, wanted)
    sources = subject.snapshot.sources
    document = ls.document(wanted.to.uri)
    if not document or document.snapshot.sources.root != sources.root:
        raise InputError("A link can move only within its own folder.")
    if wanted.to.name:
        target = await subject_in(ls, replace(wanted, uri=wanted.to.uri, name=wanted.to.name))
    else:
        end = code_at(sources, document.path, wanted.to.line)
        target = dataclasses.replace(subject, end=end, path=document.path)
    await write(ls, partial(move_link, subject, target, dict(ls.buffers)))
    return True


async def undo_last(ls: Session, _: Folder) -> Json:
    async with ls.writing:
        if not ls.written:
            raise InputError("Nothing to undo.")
        ls.protocol.ignore_cancel()
        last = ls.written.pop()
        message = take_back(last)
        await ls.ledger_changed(last.root)
    ls.passed.discard((last.root, last.requirement))
    where = {"root": uri_of(last.root), "requirement": last.requirement, "step": last.step}
    return {"message": message} | where


async def list_changes(ls: Session, about: About) -> list[Json]:
    rows, found = await _differences(ls, about)
    return [
        {key: getattr(each, key) for key in ("label", "kind", "before", "after", "message")}
        | rows.location(each.place)
        for each in found
    ]


async def show_changes(ls: Session, about: About) -> None:
    """For a plain client. Ours put their diff editor in its place."""
    _, found = await _differences(ls, about)
    if not found:
        raise InputError("Nothing has changed since it was confirmed.")
    text = "".join(f"# {each.message}\n{each.unified()}\n\n" for each in found)
    uri = copy_to_show("changes.diff", text).as_uri()
    await show(ls, types.Location(uri=uri, range=ls.columns.span(START)))


async def show_review(ls: Session, about: About) -> None:
    """For a plain client, which has no screen to show."""
    for _, queue in await _queues(ls, about.root):
        for each in queue.only([about.requirement]).waiting:
            ls.tell(f"{each.label}: {each.why}. Decide by a code action, or in `reqlens review`.")


async def _differences(ls: Session, about: About) -> tuple[Rows, list[Difference]]:
    name = about.requirement
    if about.name is None:
        await ls.caught_up()
        sources = _owner(ls, about.root, name).sources
        find = partial(differences_of_verdict, sources, name, ls.named)
    else:
        subject = await subject_in(ls, Argument(about.uri, about.name, name, root=about.root))
        sources = subject.snapshot.sources
        find = partial(differences, sources, link_of(sources, name, subject.end), ls.named)
    return Rows(ls.columns, sources), await asyncio.to_thread(find)


async def _queues(ls: Session, root: str) -> list[tuple[Snapshot, Queue]]:
    await ls.caught_up()
    if not all(each.ranking for each in ls.snapshots(root)):
        await ls.settled()
    return [(each, await asyncio.to_thread(queue_of, each)) for each in ls.snapshots(root)]


def _next(
    ls: Session, queues: list[tuple[Snapshot, Queue]], wanted: Wanted
) -> tuple[Snapshot, str] | None:
    """What was skipped comes again only when nothing else waits."""
    if wanted.after is None:
        ls.passed.clear()
    else:
        last = _owner(ls, wanted.root, wanted.after).sources.root
        ls.passed.add((last, wanted.after))
        queues = sorted(queues, key=lambda each: each[0].sources.root != last)
    for _ in range(2):
        for snapshot, queue in queues:
            passed = {name for root, name in ls.passed if root == snapshot.sources.root}
            if (name := queue.next_after(wanted.after, passed)) is not None:
                return snapshot, name
        ls.passed.clear()
    return None


def _owner(ls: Session, root: str, name: str) -> Snapshot:
    """A requirement that is gone may still have links and a verdict."""
    if not (snapshots := ls.snapshots(root)):
        raise InputError("that folder is not open")
    return max(snapshots, key=lambda each: name in each.sources.requirements.by_id)


def _progress(queues: list[Queue]) -> Json:
    whole = Queue([e for q in queues for e in q.waiting], [e for q in queues for e in q.names])
    return {"progress": whole.progress, "done": whole.done, "total": len(whole.names)}


def _screen(ls: Session, snapshot: Snapshot, name: str, wanted: Wanted) -> Json:
    screen = screen_of(snapshot, name, wanted.step, wanted.most)
    rows = Rows(ls.columns, snapshot.sources)
    requirement = screen.requirement
    nowhere: Json = {"uri": None, "range": None}
    return (rows.location(place_of_requirement(requirement)) if requirement else nowhere) | {
        "root": rows.root,
        "requirement": name,
        "step": screen.step,
        "seen": screen.seen,
        "heading": screen.heading,
        "text": requirement.text if requirement else "",
        "notices": screen.notices,
        "hasChanges": screen.has_suspect_verdict,
        "verdicts": to_builtins(verdict_options(snapshot.sources, name)),
        "proposals": screen.proposals,
        "offersTests": screen.offers_tests,
        "files": _files(rows, screen.choices),
    }


def _files(rows: Rows, choices: list[Choice]) -> list[Json]:
    files = []
    for path, group in groupby(choices, lambda each: each.link.place.path):
        places = [_place(rows, each) for each in group]
        files.append({"path": path, "uri": places[0]["uri"], "places": places})
    return files


def _place(rows: Rows, choice: Choice) -> Json:
    link = choice.link
    row: Json = to_builtins(rows.link(link))
    return row | {
        "key": choice.key,
        "code": choice.code,
        "line": choice.first_line,
        "tellingLine": choice.first_line + choice.telling_line,
        "ticked": link.status == "confirmed",
        "canTick": choice.can_tick,
        "canDrop": choice.can_drop,
        "canMove": choice.can_move,
        "hasChanges": bool(link.trouble),
        "tickLabel": choice.tick_label,
        "dropLabel": choice.drop_label,
    }
