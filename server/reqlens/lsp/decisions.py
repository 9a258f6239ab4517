"""The commands that write to the ledger, and those that help a client to ask for a decision."""

import asyncio
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec import Struct

from reqlens.base.problems import InputError
from reqlens.base.text import decode
from reqlens.code.ends import code_end
from reqlens.engine.snapshot import Snapshot
from reqlens.features import review
from reqlens.features.deciding import start_deciding
from reqlens.features.lenses import label
from reqlens.features.links import requirement_named
from reqlens.features.nearest import nearest_requirements
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.ledger import LEDGER
from reqlens.lsp.commands import Folder, Row, choose, requirement_fields
from reqlens.lsp.convert import uri_of
from reqlens.lsp.session import Session

_COMMON_REASONS = ("Infrastructure", "Logging or diagnostics", "Test support", "Third-party code")


class Subject(Struct, frozen=True):
    """Any row of a listing command will do."""

    uri: str
    # The full name of a method or a type or, outside Java files, a child requirement's id.
    name: str
    requirement: str = ""
    reason: str = ""
    root: str = ""


async def confirm(ls: Session, subject: Subject) -> bool:
    """With no requirement, this confirms an exemption again."""
    return await _judge(ls, subject, review.accept)


async def reject(ls: Session, subject: Subject) -> bool:
    return await _judge(ls, subject, review.dismiss)


async def undo(ls: Session, subject: Subject) -> bool:
    snapshot, end = await _located(ls, subject)
    return await _decide(ls, snapshot, subject, lambda made: made.undo(subject.requirement, end))


async def exempt(ls: Session, subject: Subject) -> bool:
    """Asks for a reason if none is given."""
    snapshot, end = await _located(ls, subject)
    question = f"Why does {end.short_name} need no requirement?"
    reason = subject.reason or await choose(
        ls, question, {each: each for each in await list_reasons(ls, Folder())}
    )
    return bool(reason) and await _decide(
        ls, snapshot, subject, lambda made: made.exempt(end, reason or "")
    )


async def link(ls: Session, subject: Subject) -> bool:
    """Asks which of the nearest requirements to confirm. Our clients offer all of them."""
    snapshot, end = await _located(ls, subject)
    options = {label(each, 60): each.id for each in nearest_requirements(snapshot, end)}
    question = f"Link {end.short_name} to which requirement?"
    name = await choose(ls, question, {**options, "Cancel": ""} if len(options) < 2 else options)
    return bool(name) and await confirm(ls, Subject(subject.uri, subject.name, name or ""))


async def list_nearest(ls: Session, subject: Subject) -> list[Row]:
    snapshot, end = await _located(ls, subject)
    nearest = nearest_requirements(snapshot, end)
    return [{"id": each.id, **requirement_fields(each)} for each in nearest]


async def list_reasons(ls: Session, folder: Folder) -> list[str]:
    """For an exemption: those in use, the most used first, and then common ones."""
    used = Counter(
        link.decision.reason
        for snapshot in ls.snapshots(folder.root)
        for link in snapshot.sources.evidence.exemptions
        if link.decision and link.decision.reason
    )
    return list(dict.fromkeys([*(reason for reason, _ in used.most_common()), *_COMMON_REASONS]))


async def list_unsaved(ls: Session, subject: Subject) -> list[str]:
    snapshot, _ = await _located(ls, subject)
    return [uri_of(file) for file in _unsaved(ls, snapshot, subject)]


async def _located(ls: Session, subject: Subject) -> tuple[Snapshot, End]:
    await ls.caught_up()
    document = ls.document(subject.uri)
    if subject.requirement and not subject.uri.endswith(".java"):
        # Requirements may lie outside the folder, or be shown in a copy.
        nearest = [document.snapshot] if document and not subject.root else []
        for snapshot in (*nearest, *ls.snapshots(subject.root)):
            sources = snapshot.sources
            decided = (each.child for each in sources.ledger.decisions if each.child)
            if subject.name in sources.requirements.by_id or subject.name in decided:
                return snapshot, RequirementEnd(subject.name)
    if not document:
        raise InputError(f"{subject.uri} is in none of the workspace's folders")
    return document.snapshot, code_end(document.path, subject.name)


async def _judge(
    ls: Session, subject: Subject, verdict: Callable[[review.ReviewItem, Decisions], None]
) -> bool:
    """A suspect or broken link is judged as such, and any other pair as a suggestion is."""
    snapshot, end = await _located(ls, subject)
    troubled = {(each.requirement, each.end): each for each in review.troubled(snapshot.sources)}
    if not (item := troubled.get((subject.requirement, end))):
        name = requirement_named(subject.requirement, snapshot.sources.requirements).id
        item = review.ReviewItem(name, end, "suggested", 0, ())
    return await _decide(ls, snapshot, subject, partial(verdict, item))


def _unsaved(ls: Session, snapshot: Snapshot, subject: Subject) -> list[Path]:
    """A fingerprint of unsaved text would be suspect for everyone else."""
    sources = snapshot.sources
    names = [subject.requirement, *[subject.name] * (not subject.uri.endswith(".java"))]
    cited = [each for name in names for each in sources.requirements.cited_as(name)]
    document = ls.document(subject.uri)
    paths = [each.path for each in cited] + ([document.path] if document else [])

    def is_saved(file: Path) -> bool:
        saved = decode(file.read_bytes(), sources.settings.encoding) if file.is_file() else None
        # Some editors add a last line end to the buffer only.
        return saved is not None and saved.rstrip("\n") == ls.buffers[file].rstrip("\n")

    files = dict.fromkeys(sources.root / path for path in paths)
    return [file for file in files if file in ls.buffers and not is_saved(file)]


async def _decide(
    ls: Session, snapshot: Snapshot, subject: Subject, decide: Callable[[Decisions], object]
) -> bool:
    sources = snapshot.sources
    if unsaved := _unsaved(ls, snapshot, subject):
        raise InputError(f"Save {unsaved[0].name} first: a decision is about the saved text.")

    def write() -> None:
        decisions = start_deciding(sources)
        decide(decisions)
        decisions.write(sources.root)

    await asyncio.to_thread(write)
    ls.touch(sources.root / LEDGER.path)
    await ls.caught_up()
    return True
