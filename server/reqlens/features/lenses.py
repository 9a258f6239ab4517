"""The line above linked code, and the one above a requirement."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reqlens.base.text import Position, shorten
from reqlens.code.ends import code_end
from reqlens.engine.snapshot import Snapshot
from reqlens.features.coverage import level_gaps
from reqlens.features.levels import traces_to_children, traces_to_parents
from reqlens.features.links import Trace, traces_of_code, traces_of_requirement
from reqlens.features.overview import summary
from reqlens.links.ends import name_of
from reqlens.requirements.model import Requirement

_MOST_NAMED = 2
_TITLE_WIDTH = 36
_SHORT_ID = 24


@dataclass(frozen=True)
class Lens:
    at: Position
    title: str
    # The requirements that a click leads to.
    requirements: tuple[str, ...]
    # Whether it leads to their code, and not to themselves.
    finds_code: bool = False


def code_lenses(snapshot: Snapshot, path: str) -> Iterator[Lens]:
    """Lenses at one position share a line."""
    file, by_id = snapshot.sources.codebase.files.get(path), snapshot.sources.requirements.by_id
    for declaration in file.declarations if file else ():
        traces = traces_of_code(snapshot, code_end(path, declaration.full_name))
        for trace in traces[:_MOST_NAMED]:
            title = _title(trace, by_id[trace.requirement])
            yield Lens(declaration.start, title, (trace.requirement,))
        if others := tuple(trace.requirement for trace in traces[_MOST_NAMED:]):
            yield Lens(declaration.start, f"+{len(others)}", others)


def requirement_lenses(snapshot: Snapshot, path: str) -> Iterator[Lens]:
    for each in snapshot.sources.requirements.requirements:
        if each.path == path and each.line:
            yield from _above_requirement(snapshot, each, Position(each.line, 0))


def label(requirement: Requirement, width: int = _TITLE_WIDTH) -> str:
    title = shorten(requirement.title or requirement.text, width)
    name = shorten(requirement.id, 60)
    return f"{name}: {title}" if title and title != name else name


def _above_requirement(
    snapshot: Snapshot, requirement: Requirement, at: Position
) -> Iterator[Lens]:
    name, gaps = requirement.id, level_gaps(requirement, snapshot.sources)
    above = {each.requirement: each.status for each in traces_to_parents(snapshot, name)}
    below = {name_of(each.end): each.status for each in traces_to_children(snapshot, name)}
    if (traces := traces_of_requirement(snapshot, name)) or below:
        yield Lens(at, summary(traces) or "Find its code", (name,), finds_code=True)
    for relatives, verb, lack in (
        (above, "Refines", "Nothing asked for this" * ("unasked" in gaps)),
        (below, "Refined by", "Nothing refines this" * ("unrefined" in gaps)),
    ):
        if relatives:
            lead = f"{lack}; perhaps" if lack and {*relatives.values()} == {"suggested"} else verb
            yield Lens(at, f"{lead} {_relatives(relatives)}", tuple(relatives))
        elif lack:
            yield Lens(at, lack, (name,))


def _relatives(statuses: Mapping[str, str]) -> str:
    names = [
        shorten(name, 60) + f" ({status})" * (status != "confirmed")
        for name, status in statuses.items()
    ]
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + f" +{more}" * (more > 0)


def _title(trace: Trace, requirement: Requirement) -> str:
    # A long id says much the same as the title, and would push the next lens off the screen.
    name = label(
        requirement, _TITLE_WIDTH if len(requirement.id) <= _SHORT_ID else _TITLE_WIDTH // 2
    )
    if trace.status == "confirmed":
        return f"✓ {name}"
    return f"{'⚠ ' * (trace.status == 'suspect')}{name} ({trace.status})"
