"""Each requirement with its links, and how far it has got."""

from dataclasses import dataclass
from typing import Literal

from reqlens.features.links import Trace, traces_of_requirement
from reqlens.requirements.model import Requirement
from reqlens.text import count
from reqlens.workspace.snapshot import Snapshot

# `refined`: its children take the code. `not-needed`: it is a draft, or asks for no code.
State = Literal["suspect", "confirmed", "suggested", "missing", "refined", "not-needed"]


@dataclass(frozen=True)
class Standing:
    requirement: Requirement
    state: State
    traces: list[Trace]

    @property
    def summary(self) -> str:
        """Such as "2 implementations, 1 test, 3 suggested"."""
        evidence = [each for each in self.traces if each.is_evidence]
        tests = sum(each.verifies for each in evidence)
        suspect = sum(each.status == "suspect" for each in evidence)
        parts = [
            (len(evidence) - tests, count(len(evidence) - tests, "implementation")),
            (tests, count(tests, "test")),
            (suspect, f"{suspect} suspect"),
            (len(self.traces) - len(evidence), f"{len(self.traces) - len(evidence)} suggested"),
        ]
        return ", ".join(text for number, text in parts if number)


def overview(snapshot: Snapshot, path: str | None = None) -> list[Standing]:
    """Of all requirements, or of those in one file."""
    requirements = snapshot.sources.requirements.requirements
    chosen = [each for each in requirements if path is None or each.path == path]
    parents = {parent for each in requirements for parent in each.parents} if chosen else set()
    traces = (traces_of_requirement(snapshot, each.id) for each in chosen)
    return [
        Standing(each, _state(each, found, each.id in parents), found)
        for each, found in zip(chosen, traces, strict=True)
    ]


def _state(requirement: Requirement, traces: list[Trace], has_children: bool) -> State:
    implementations = {each.status for each in traces if not each.verifies}
    if any(each.status == "suspect" for each in traces):
        return "suspect"
    if "confirmed" in implementations:
        return "confirmed"
    if has_children:
        return "refined"
    if not requirement.expects_code or "impl" not in (requirement.needs or ("impl",)):
        return "not-needed"
    return "suggested" if implementations else "missing"
