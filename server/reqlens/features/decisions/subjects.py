"""Decisions on a link that a front end has listed, and names by its file and its end's name."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from reqlens.base.problems import InputError
from reqlens.base.text import decode
from reqlens.code.ends import code_end
from reqlens.code.loader import is_java
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.audit.causes import suspect_with
from reqlens.features.decisions.ledger import Written, deciding
from reqlens.features.decisions.review import judge, link_of
from reqlens.features.links import pair_name
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.reach import Tracer

LedgerVerb = Literal["confirm", "reject", "undo", "exempt", "watch", "confirmAll"]

_DONE: dict[LedgerVerb, str] = {
    "confirm": "Confirmed",
    "reject": "Rejected",
    "undo": "Withdrew",
    "exempt": "Recorded",
    "watch": "Watched all links, such as",
    "confirmAll": "Confirmed all links of one change, such as",
}
_COMMON_REASONS = ("Infrastructure", "Logging or diagnostics", "Test support", "Third-party code")


@dataclass(frozen=True)
class Subject:
    snapshot: Snapshot
    end: End
    # As the front end gave it. "" for an exemption.
    requirement: str = ""
    # The file in which the decision is asked for, if the workspace has it.
    path: str | None = None


def subject_of(
    snapshots: Sequence[Snapshot], path: str | None, name: str, requirement: str
) -> Subject | None:
    """`path` counts in the first snapshot. A child is sought in the others too."""
    if not is_java(path or ""):
        # Requirements may lie outside the folder, or be shown in a copy.
        for snapshot in snapshots:
            sources = snapshot.sources
            decided = (each.child for each in sources.ledger.decisions if each.child)
            if name in sources.requirements.by_id or name in decided:
                own_path = path if snapshot is snapshots[0] else None
                return Subject(snapshot, RequirementEnd(name), requirement, own_path)
    if path is None:
        return None
    return Subject(snapshots[0], code_end(path, name), requirement, path)


def unsaved_files(subject: Subject, buffers: Mapping[Path, str]) -> list[Path]:
    """Those to save first: a fingerprint of unsaved text would be suspect for everyone else."""
    sources = subject.snapshot.sources
    names = [subject.requirement]
    if isinstance(subject.end, RequirementEnd):
        names.append(subject.end.id)
    paths = [each.path for name in names for each in sources.requirements.cited_as(name)]
    if subject.path is not None:
        paths.append(subject.path)
    # What the code relies on is recorded with it.
    opened = {
        file.relative_to(sources.root).as_posix()
        for file in buffers
        if file.is_relative_to(sources.root)
    }
    others = _unsaved_among(filter(is_java, opened.difference(paths)), sources, buffers)
    if others and not isinstance(subject.end, RequirementEnd):
        paths += [each.path for each in Tracer(sources.codebase).reach_of(subject.end)]
    return _unsaved_among(paths, sources, buffers)


def _unsaved_among(
    paths: Iterable[str], sources: Sources, buffers: Mapping[Path, str]
) -> list[Path]:
    def is_saved(file: Path) -> bool:
        try:
            saved = decode(file.read_bytes(), sources.settings.encoding)
        except (OSError, InputError):
            return False
        # Some editors add a last line end to the buffer only.
        return saved.rstrip("\n") == buffers[file].rstrip("\n")

    files = dict.fromkeys(sources.root / path for path in paths)
    return [file for file in files if file in buffers and not is_saved(file)]


def decide(
    subject: Subject,
    verb: LedgerVerb,
    buffers: Mapping[Path, str],
    reason: str = "",
    members: bool = False,
) -> Written:
    """`buffers` is the text of the open files. For a confirmation, `reason` is its note."""
    sources, name, end = subject.snapshot.sources, subject.requirement, subject.end
    if verb in ("watch", "confirmAll"):
        unsaved = _unsaved_among(
            [*sources.codebase.files, *sources.requirements.files], sources, buffers
        )
    else:
        unsaved = unsaved_files(subject, buffers)
    insist_on_saved(unsaved)
    with deciding(sources) as decisions:
        if verb == "watch":
            decisions.watch()
            decisions.widen()
        elif verb == "confirmAll":
            for link in suspect_with(link_of(sources, name, end), sources):
                judge(link, "confirm", decisions)
        elif verb == "undo":
            decisions.undo(name, end)
        elif verb == "exempt":
            decisions.exempt(end, reason)
        elif verb == "reject" and members:
            decisions.reject(name, end, reason, members)
        else:
            judge(link_of(sources, name, end), verb, decisions, reason)
    return Written(sources.root, decisions.written, f"{_DONE[verb]} {pair_name(name, end)}", name)


def move_link(subject: Subject, target: Subject, buffers: Mapping[Path, str]) -> Written:
    """Ends a broken link, and confirms the target with its note."""
    sources, name = subject.snapshot.sources, subject.requirement
    link = link_of(sources, name, subject.end)
    if link.status != "broken":
        raise InputError(f"{pair_name(name, link.end)} is not broken.")
    insist_on_saved(unsaved_files(target, buffers))
    with deciding(sources) as decisions:
        decisions.undo(name, link.end)
        if name:
            judge(link_of(sources, name, target.end), "confirm", decisions, link.note)
        else:
            decisions.exempt(target.end, link.note)
    message = f"Moved {pair_name(name, link.end)} to {target.end.short_name}"
    return Written(sources.root, decisions.written, message, name)


def insist_on_saved(unsaved: Sequence[Path]) -> None:
    if unsaved:
        raise InputError(f"Save {unsaved[0].name} first: a decision is about the saved text.")


def insist_on_saved_requirement(sources: Sources, name: str, buffers: Mapping[Path, str]) -> None:
    paths = [each.path for each in sources.requirements.cited_as(name)]
    insist_on_saved(_unsaved_among(paths, sources, buffers))


def exemption_reasons(snapshots: Iterable[Snapshot]) -> list[str]:
    """Those in use, the most used first, and then common ones."""
    used = Counter(
        link.decision.reason
        for snapshot in snapshots
        for link in snapshot.sources.evidence.exemptions
        if link.decision
    )
    return list(dict.fromkeys([*(reason for reason, _ in used.most_common()), *_COMMON_REASONS]))
