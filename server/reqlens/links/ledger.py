"""The ledger: who decided what about which link, and how both sides looked then."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from reqlens.base.problems import Finding
from reqlens.code.ends import CodeEnd, code_end
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.store import Store
from reqlens.requirements.model import Requirement

# `watched` holds the fingerprints for a link that a marker makes. `withdrawn` undoes a decision:
# a deleted line could come back unnoticed in a merge, while two verdicts on one link are reported.
Verdict = Literal["confirmed", "rejected", "exempt", "watched", "withdrawn"]

_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
_FINGERPRINT = (re.compile("(?:1:[0-9a-f]{16})?"), "1:0123456789abcdef")
_FORMS = {
    "at": (re.compile(_TIME), "2027-01-31T09:30:00Z"),
    "text": _FINGERPRINT,
    "code": _FINGERPRINT,
}


class Decision(
    Struct,
    frozen=True,
    kw_only=True,
    omit_defaults=True,
    forbid_unknown_fields=True,
    cache_hash=True,
):
    # "" in an exemption.
    requirement: str = ""
    verdict: Verdict
    # The code side. A link between two requirements has `child` instead.
    name: str = ""
    path: str = ""
    child: str = ""
    reason: str = ""
    by: str
    at: str
    # The matrix that it was imported from.
    source: str = ""
    # The fingerprints of the requirement and of the other side.
    text: str = ""
    code: str = ""
    # Other code had the same fingerprint, so that cannot tell where this code went.
    ambiguous: bool = False
    # The other verdicts that this link had, each with its time. A merge can bring their lines
    # back, and only this tells them from another branch's dissent.
    overrules: tuple[Annotated[str, Meta(pattern=f"^[a-z]+ {_TIME}$")], ...] = ()

    def __post_init__(self) -> None:
        is_withdrawn = self.verdict == "withdrawn"
        needed = {
            "path": self.path or self.child,
            "requirement": self.requirement or is_withdrawn or self.verdict == "exempt",
            "reason": self.reason or self.verdict != "exempt",
            "text": self.text or is_withdrawn or not self.requirement,
            "code": self.code or is_withdrawn,
        }
        if missing := [name for name, value in needed.items() if not value]:
            raise ValueError(f"`{missing[0]}` is missing")
        for name, (form, example) in _FORMS.items():
            if not form.fullmatch(getattr(self, name)):
                raise ValueError(f"`{name}` must look like {example}")
        if self.child and (self.path or self.name or not self.requirement):
            raise ValueError("a `child` needs a `requirement`, and has no `path` or `name`")
        if self.verdict == "exempt" and self.requirement:
            raise ValueError("an exemption has no `requirement`")

    @property
    def end(self) -> End:
        return RequirementEnd(self.child) if self.child else self.code_end

    @property
    def code_end(self) -> CodeEnd:
        """For a decision without a `child`."""
        return code_end(self.path, self.name)

    @property
    def origin(self) -> str:
        made = f"by {self.by} on {self.at[:10]}"
        return f"imported from {self.source} {made}" if self.source else made

    @property
    def key(self) -> tuple[str, str, str, str]:
        """What was decided on. It is also the order of the lines."""
        return self.requirement, self.path, self.name, self.child


LEDGER = Store("ledger", 1, Decision)


@dataclass(frozen=True)
class Ledger:
    # One for each key, and none that is withdrawn.
    decisions: Sequence[Decision] = ()
    # The latest decision on each link that has contradicting ones, which a merge can leave.
    disputed: Sequence[Decision] = ()
    problems: Sequence[Finding] = ()
    withdrawn: Sequence[Decision] = ()


def read_ledger(root: Path) -> Ledger:
    return ledger_of(*LEDGER.read(root))


def ledger_of(rows: Iterable[Decision], problems: Sequence[Finding] = ()) -> Ledger:
    decisions: list[Decision] = []
    withdrawn: list[Decision] = []
    disputed = []
    for rivals in _by_key(rows).values():
        standing = [row for row in rivals if not _is_overruled(row, rivals)] or rivals
        if len({_stance(row) for row in standing}) > 1:
            disputed.append(standing[-1])
        elif standing[-1].verdict == "withdrawn":
            withdrawn.append(standing[-1])
        else:
            decisions.append(standing[-1])
    return Ledger(decisions, disputed, problems, withdrawn)


def record(
    root: Path,
    decisions: Iterable[Decision],
    dropping: Iterable[Decision] = (),
    moving: Mapping[Decision, CodeEnd] = {},
) -> None:
    """Write decisions in place of earlier ones with their keys.

    A line is dropped or moved only if it still stands: another writer may have been quicker.
    """

    def change(rows: list[Decision]) -> list[Decision]:
        by_key = _by_key(rows)
        for old in (*dropping, *moving):
            if by_key.get(old.key, [None])[-1] == old:
                del by_key[old.key]
                if end := moving.get(old):
                    moved = replace(old, name=end.name, path=end.path)
                    if all(row.at < moved.at for row in by_key.get(moved.key, ())):
                        by_key[moved.key] = [moved]
        for decision in decisions:
            by_key[decision.key] = [_overruling(decision, by_key.get(decision.key, []))]
        return [row for key in sorted(by_key) for row in by_key[key]]

    LEDGER.update(root, change)


def text_fingerprint(requirement: Requirement) -> str:
    """Covers the title and the text, however their lines are wrapped."""
    return _fingerprint_of_wording(requirement.title, requirement.text)


# Every link asks at every keystroke.
@lru_cache(maxsize=1 << 16)
def _fingerprint_of_wording(title: str, text: str) -> str:
    words = unicodedata.normalize("NFC", f"{title} {text}").split()
    return "1:" + hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:16]


def _by_key(rows: Iterable[Decision]) -> dict[tuple[str, ...], list[Decision]]:
    """The lines on each link, oldest first. Only a merge leaves more than one."""
    by_key: dict[tuple[str, ...], list[Decision]] = {}
    for row in sorted(dict.fromkeys(rows), key=lambda row: (row.key, row.at)):
        by_key.setdefault(row.key, []).append(row)
    return by_key


def _stance(decision: Decision) -> str:
    return "confirmed" if decision.verdict == "watched" else decision.verdict


def _is_overruled(row: Decision, rivals: list[Decision]) -> bool:
    marks = (mark.split() for rival in rivals for mark in rival.overrules)
    return any(stance == _stance(row) and row.at <= at for stance, at in marks)


def _overruling(decision: Decision, earlier: list[Decision]) -> Decision:
    marks = [mark for row in earlier for mark in (*row.overrules, f"{_stance(row)} {row.at}")]
    latest = {mark.split()[0]: mark for mark in sorted(marks)}
    latest.pop(_stance(decision), None)
    return replace(decision, overrules=tuple(latest.values()))
