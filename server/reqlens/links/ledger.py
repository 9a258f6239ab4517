"""The ledger: who decided what about which link, and how both sides looked then."""

import hashlib
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from reqlens.java.codebase import Target
from reqlens.links.store import Store
from reqlens.problems import Problem
from reqlens.requirements.model import Requirement

# `watched` holds the fingerprints for a link that a marker makes. `withdrawn` undoes a decision:
# a deleted line could come back unnoticed in a merge, while two verdicts on one link are reported.
Verdict = Literal["confirmed", "rejected", "exempt", "watched", "withdrawn"]


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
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

    @property
    def target(self) -> Target:
        return Target(self.path, self.name)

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
    problems: Sequence[Problem] = ()


def read_ledger(root: Path) -> Ledger:
    rows, problems = LEDGER.read(root)
    by_key: dict[tuple[str, ...], list[Decision]] = {}
    for decision in sorted(rows, key=lambda decision: (decision.key, decision.at)):
        by_key.setdefault(decision.key, []).append(decision)
    decisions, disputed = [], []
    for *earlier, latest in by_key.values():
        verdicts = {each.verdict.replace("watched", "confirmed") for each in (*earlier, latest)}
        if len(verdicts) > 1:
            disputed.append(latest)
        elif latest.verdict != "withdrawn":
            decisions.append(latest)
    return Ledger(decisions, disputed, problems)


def record(root: Path, decisions: Iterable[Decision], replacing: Iterable[Decision] = ()) -> None:
    """Write decisions in place of earlier ones with their keys, and of those in `replacing`."""
    new, outdated = {decision.key: decision for decision in decisions}, set(replacing)

    def change(rows: list[Decision]) -> list[Decision]:
        kept = [row for row in dict.fromkeys(rows) if row.key not in new and row not in outdated]
        return sorted([*kept, *new.values()], key=lambda row: (row.key, row.at))

    LEDGER.update(root, change)


def text_fingerprint(requirement: Requirement) -> str:
    """Covers the title and the text, however their lines are wrapped."""
    words = unicodedata.normalize("NFC", f"{requirement.title} {requirement.text}").split()
    return "1:" + hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:16]
