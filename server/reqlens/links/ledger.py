"""The ledger: who decided what about which link, and how both sides looked then.

Each write adds one file, and no file is ever changed. So a commit holds exactly its own
decisions, and git can merge, revert and pick it without a conflict.
"""

import hashlib
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from reqlens.base.problems import Finding, InputError
from reqlens.history.earlier import Earlier
from reqlens.links.records import (
    VERDICTS,
    Decision,
    Proposal,
    Record,
    Renaming,
    Update,
    decode_record,
)
from reqlens.links.standing import LinkHistory, histories_of
from reqlens.links.store import FOLDER, Store, Stored
from reqlens.links.version_1 import as_decisions, decode_old_line
from reqlens.requirements.model import Requirement

# It holds the format's version, and any decisions from before the folder of files.
LEDGER = Store(f"{FOLDER}/ledger.jsonl", "ledger", 2, decode_old_line)

_FILES = f"{FOLDER}/ledger/"
_TICKED_BOX = re.compile(r"(?<!\S)\[[xX]\](?!\S)")


@dataclass(frozen=True)
class Ledger:
    # One for each link, and none that is withdrawn.
    decisions: Sequence[Decision] = ()
    # The latest decision on each link that has contradicting ones, which a merge can leave.
    disputed: Sequence[Decision] = ()
    problems: Sequence[Finding] = ()
    # Those of the first format, which name no decision and so end any on their code.
    withdrawn: Sequence[Decision] = ()
    # The withdrawals that stand, which tell who dropped a link.
    withdrawals: Sequence[Decision] = ()
    # Those that name a requirement by today's id, while their line has an earlier one.
    followed: Sequence[Decision] = ()
    # On requirements as a whole: verdicts, and finished reviews.
    assessments: Sequence[Decision] = ()
    reviews: Sequence[Decision] = ()
    # The latest on each link or requirement, unless a person has answered it.
    proposals: Sequence[Proposal] = ()
    # By the id of each that is disputed: all that stand against each other.
    rivals: Mapping[str, Sequence[Decision]] = field(default_factory=dict)


def is_ledger_path(path: str) -> bool:
    """Whether a change to this file or folder can change the ledger."""
    return path in (FOLDER, LEDGER.path) or f"{path}/".startswith(_FILES)


def read_ledger(root: Path) -> Ledger:
    return _ledger_of(*_read_records(root))


def ledger_at_commit(earlier: Earlier) -> Ledger:
    def parse(store: Store[Stored]) -> tuple[list[Stored], list[Finding]]:
        return store.parse(earlier.read(store.path) or b"")

    return _ledger_of(*_records_in(earlier.blobs, parse))


def ledger_paths(root: Path) -> list[str]:
    """Of the files that writes have added."""
    return _list_files(root)[0]


def new_id() -> str:
    return os.urandom(6).hex()


def record(
    root: Path, decisions: Sequence[Decision], updates: Sequence[Proposal | Update | Renaming] = ()
) -> str:
    """Each decision replaces those on its link, and on the links of the ones that it names.

    Returns the path of the new file.
    """
    records, problems = _read_records(root)
    if problems:
        raise InputError(f"{problems[0]}. Nothing was written.")
    histories: dict[object, list[LinkHistory]] = defaultdict(list)
    for history in histories_of([*records, *updates]):
        ids = [each.id for each in history.everything]
        for name in {*ids, *(each.key for each in history.standing)}:
            histories[name].append(history)
    lines: list[Record] = [*updates]
    for each in decisions:
        earlier = (history for name in (each.key, *each.replaces) for history in histories[name])
        ended = {name for history in earlier for name in history.ended_by(each)}
        lines.append(replace(each, replaces=tuple(sorted(ended))))
    _note_the_version(root)
    # The time gives the files their order, and the id keeps two writers apart.
    path = f"{_FILES}{datetime.now(UTC):%Y-%m/%dT%H%M%S.%f}-{new_id()}.jsonl"
    _file_at(path).write(root, lines)
    return path


def text_fingerprint(requirement: Requirement) -> str:
    """Covers the title and the text, however their lines are wrapped and their boxes ticked."""
    return _fingerprints_of_wording(requirement.title, requirement.text)[0]


def has_fingerprint(requirement: Requirement, fingerprint: str) -> bool:
    return fingerprint in fingerprints_of(requirement)


def fingerprints_of(requirement: Requirement) -> tuple[str, ...]:
    """In the first format, a fingerprint also covered the ticks, and some rows' every cell."""
    usual = _fingerprints_of_wording(requirement.title, requirement.text)
    row = requirement.whole_row
    return usual + _fingerprints_of_wording("", row) if row else usual


# Every link asks at every keystroke.
@lru_cache(maxsize=1 << 16)
def _fingerprints_of_wording(title: str, text: str) -> tuple[str, ...]:
    words = " ".join(unicodedata.normalize("NFC", f"{title} {text}").split())
    return tuple(
        "1:" + hashlib.sha256(each.encode(errors="replace")).hexdigest()[:16]
        for each in dict.fromkeys([_TICKED_BOX.sub("[ ]", words), words])
    )


class _Reader(Protocol):
    def __call__(self, store: Store[Stored], /) -> tuple[list[Stored], list[Finding]]: ...


def _read_records(root: Path) -> tuple[list[Record], list[Finding]]:
    paths, unlisted = _list_files(root)
    records, problems = _records_in(paths, lambda store: store.read(root))
    return records, unlisted + problems


def _list_files(root: Path) -> tuple[list[str], list[Finding]]:
    problems = []

    def report(error: OSError) -> None:
        if not isinstance(error, FileNotFoundError | NotADirectoryError):
            message = f"cannot be listed: {error.strerror}"
            problems.append(Finding(_FILES.rstrip("/"), None, "unreadable-ledger", message))

    paths = []
    for folder, _, names in os.walk(root / _FILES, onerror=report):
        relative = Path(folder).relative_to(root).as_posix()
        paths += [f"{relative}/{name}" for name in names]
    return paths, problems


def _records_in(paths: Iterable[str], read: _Reader) -> tuple[list[Record], list[Finding]]:
    old_lines, problems = read(LEDGER)
    records: list[Record] = [*as_decisions(old_lines)]
    for path in sorted(paths):
        # macOS writes a hidden file beside each on a foreign disk.
        if path.startswith(_FILES) and path.endswith(".jsonl") and "/." not in path:
            lines, flaws = read(_file_at(path))
            records += filter(None, lines)
            problems += flaws
    return records, problems


def _file_at(path: str) -> Store[Record | None]:
    return Store(path, LEDGER.name, LEDGER.version, decode_record)


def _ledger_of(records: Sequence[Record], problems: Sequence[Finding]) -> Ledger:
    decisions = []
    disputed = []
    rivals = {}
    withdrawn = []
    withdrawals = []
    for history in sorted(histories_of(records), key=lambda each: each.standing[-1].key):
        latest = history.standing[-1]
        # No verdict rests on a review, so there the later word will do.
        if history.is_disputed and not latest.step:
            disputed.append(latest)
            rivals[latest.id] = history.standing
        elif latest.verdict != "withdrawn":
            decisions.append(latest)
        elif not latest.replaces:
            withdrawn.append(latest)
        else:
            withdrawals.append(latest)
    answered = {name for each in records if isinstance(each, Decision) for name in each.answers}
    proposals = {
        (each.requirement, each.end): each for each in records if isinstance(each, Proposal)
    }
    return Ledger(
        [each for each in decisions if each.is_on_link],
        disputed,
        problems,
        withdrawn,
        withdrawals,
        assessments=[each for each in decisions if each.verdict in VERDICTS],
        reviews=[each for each in decisions if each.verdict == "reviewed"],
        proposals=[each for each in proposals.values() if each.id not in answered],
        rivals=rivals,
    )


def _note_the_version(root: Path) -> None:
    """So that an older reqlens refuses the ledger, and does not judge by a part of it."""
    lines = []
    with suppress(FileNotFoundError, NotADirectoryError):
        lines = (root / LEDGER.path).read_text("utf-8-sig").split("\n")
    versions = [LEDGER.version_in(line.encode()) for line in lines]
    if LEDGER.version not in versions:
        kept = (line for line, version in zip(lines, versions, strict=True) if not version)
        LEDGER.write_lines(root, filter(None, kept))
