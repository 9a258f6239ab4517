"""The line above linked code, and the one above a requirement."""

from collections.abc import Iterator
from dataclasses import dataclass

from reqlens.features.links import Trace, traces_of_code, traces_of_requirement
from reqlens.features.overview import summary
from reqlens.java.codebase import Target
from reqlens.requirements.model import Requirement
from reqlens.text import Position, shorten
from reqlens.workspace.snapshot import Snapshot

_MOST_NAMED = 2
_TITLE_WIDTH = 36


@dataclass(frozen=True)
class Lens:
    at: Position
    title: str
    # The requirements that a click leads to.
    requirements: tuple[str, ...]


def code_lenses(snapshot: Snapshot, path: str) -> Iterator[Lens]:
    """Lenses at one position share a line."""
    file, by_id = snapshot.sources.codebase.files.get(path), snapshot.sources.requirements.by_id
    for declaration in file.declarations if file else ():
        traces = traces_of_code(snapshot, Target(path, declaration.full_name))
        for trace in traces[:_MOST_NAMED]:
            title = _title(trace, by_id[trace.requirement])
            yield Lens(declaration.start, title, (trace.requirement,))
        if others := tuple(trace.requirement for trace in traces[_MOST_NAMED:]):
            yield Lens(declaration.start, f"+{len(others)}", others)


def requirement_lenses(snapshot: Snapshot, path: str) -> Iterator[Lens]:
    for each in snapshot.sources.requirements.requirements:
        if each.path == path and each.line and (traces := traces_of_requirement(snapshot, each.id)):
            yield Lens(Position(each.line, 0), summary(traces), (each.id,))


def label(requirement: Requirement, width: int = _TITLE_WIDTH) -> str:
    title = shorten(requirement.title or requirement.text, width)
    name = shorten(requirement.id, 60)
    return f"{name}: {title}" if title and title != name else name


def _title(trace: Trace, requirement: Requirement) -> str:
    if trace.status == "confirmed":
        return f"✓ {label(requirement)}"
    return f"{'⚠ ' * (trace.status == 'suspect')}{label(requirement)} ({trace.status})"
