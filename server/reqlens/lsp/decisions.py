"""The commands that write to the ledger, and those that help a client to ask for a decision."""

import asyncio
from collections.abc import Callable
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from reqlens.base.problems import InputError
from reqlens.base.settings import SETTINGS_FILE
from reqlens.features.decisions.ledger import Written
from reqlens.features.decisions.subjects import (
    LedgerVerb,
    Subject,
    decide,
    exemption_reasons,
    subject_of,
    unsaved_files,
)
from reqlens.features.requirements import label
from reqlens.features.search import nearest_requirements
from reqlens.features.untraced.remedies import put_out_of_scope
from reqlens.lsp.commands import Folder, choose
from reqlens.lsp.convert import uri_of
from reqlens.lsp.rows import NamedRow, named_row
from reqlens.lsp.session import Session


class Argument(Struct, frozen=True):
    """Any row of a listing command will do."""

    uri: str
    # The full name of some code or, outside Java files, a child requirement's id.
    name: str
    requirement: str = ""
    reason: str = ""
    root: str = ""
    note: str = ""
    members: bool = False


async def confirm(ls: Session, argument: Argument) -> bool:
    """With no requirement, this confirms an exemption again."""
    return await _decide(ls, argument, "confirm")


async def confirm_all(ls: Session, argument: Argument) -> bool:
    """A suspect link, and the others that the same change made suspect."""
    return await _decide(ls, argument, "confirmAll")


async def reject(ls: Session, argument: Argument) -> bool:
    return await _decide(ls, argument, "reject")


async def undo(ls: Session, argument: Argument) -> bool:
    return await _decide(ls, argument, "undo")


async def watch(ls: Session, argument: Argument) -> bool:
    """All that nobody watches in the folder of this link."""
    return await _decide(ls, argument, "watch")


async def exempt(ls: Session, argument: Argument) -> bool:
    """Asks for a reason if none is given."""
    subject = await subject_in(ls, argument)
    question = f"Why does {subject.end.short_name} need no requirement?"
    options = {each: each for each in exemption_reasons(ls.snapshots())}
    if not (reason := argument.reason or await choose(ls, question, options)):
        return False
    return await _decide(ls, replace(argument, reason=reason), "exempt")


async def exempt_package(ls: Session, argument: Argument) -> bool:
    """`name` is the package, and `uri` any file of its folder."""
    if not (document := ls.document(argument.uri)):
        raise InputError("that file is in no open folder")
    sources = document.snapshot.sources
    put_out_of_scope(sources, argument.name)
    ls.touch(sources.root / SETTINGS_FILE)
    return True


async def link(ls: Session, argument: Argument) -> bool:
    """Asks which of the nearest requirements to confirm. Our clients offer all of them."""
    subject = await subject_in(ls, argument)
    nearest = nearest_requirements(subject.snapshot, subject.end)
    options = {label(each, 60): each.id for each in nearest}
    # A single option would be taken without a question.
    if len(options) < 2:
        options["Cancel"] = ""
    question = f"Link {subject.end.short_name} to which requirement?"
    if not (name := await choose(ls, question, options)):
        return False
    return await confirm(ls, replace(argument, requirement=name))


async def list_nearest(ls: Session, argument: Argument) -> list[NamedRow]:
    subject = await subject_in(ls, argument)
    return [named_row(each) for each in nearest_requirements(subject.snapshot, subject.end)]


async def list_reasons(ls: Session, folder: Folder) -> list[str]:
    return exemption_reasons(ls.snapshots(folder.root))


async def list_unsaved(ls: Session, argument: Argument) -> list[str]:
    return [uri_of(file) for file in unsaved_files(await subject_in(ls, argument), ls.buffers)]


async def subject_in(ls: Session, argument: Argument) -> Subject:
    await ls.caught_up()
    snapshots = ls.snapshots(argument.root)
    path = None
    if document := ls.document(argument.uri):
        path = document.path
        snapshots.insert(0, document.snapshot)
    if subject := subject_of(snapshots, path, argument.name, argument.requirement):
        return subject
    raise InputError(f"{argument.uri} is in none of the workspace's folders")


async def _decide(ls: Session, argument: Argument, verb: LedgerVerb) -> bool:
    subject = await subject_in(ls, argument)
    reason = argument.note or argument.reason
    await write(ls, partial(decide, subject, verb, dict(ls.buffers), reason, argument.members))
    return True


async def write(ls: Session, decision: Callable[[], Written]) -> str:
    """One at a time, so that each sees the one before and `undoLast` has their order."""
    async with ls.writing:
        await ls.caught_up()
        ls.protocol.ignore_cancel()
        written = await asyncio.to_thread(decision)
        if written.path:
            ls.written.append(written)
        await ls.ledger_changed(written.root)
    return written.message
