"""The lines of the ledger. docs/links.md describes their keys."""

import re
from contextlib import suppress
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from reqlens.code.ends import CodeEnd, code_end
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.reach import Reach

RequirementVerdict = Literal["not-applicable", "elsewhere", "partial", "violated"]
Proposable = Literal["confirmed", "rejected", RequirementVerdict]
# `watched` holds the fingerprints for a link that a marker makes. `withdrawn` undoes a decision.
Verdict = Literal[Proposable, "exempt", "watched", "reviewed", "withdrawn"]
Step = Literal["code", "tests"]
# A review with no ranking offers no places, and so is of the proposals only.
Reviewed = Literal[Step, "proposals"]

VERDICTS: dict[RequirementVerdict, str] = {
    "not-applicable": "not applicable",
    "elsewhere": "provided elsewhere",
    "partial": "partly met",
    "violated": "violated",
}

TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"
_FINGERPRINT = (re.compile("(?:1:[0-9a-f]{16})?"), "1:0123456789abcdef")
_FORMS = {
    "at": (re.compile(TIME), "2027-01-31T09:30:00Z"),
    "text": _FINGERPRINT,
    "code": _FINGERPRINT,
}


class Decision(Struct, frozen=True, kw_only=True, omit_defaults=True, cache_hash=True):
    id: str
    # "" in an exemption.
    requirement: str = ""
    verdict: Verdict
    # The code side. A link between two requirements has `child` instead, and a verdict on a
    # requirement or its review has neither.
    name: str = ""
    path: str = ""
    child: str = ""
    # What a review was of, and the names that it dismissed.
    step: Literal[Reviewed, ""] = ""
    dismissed: tuple[str, ...] = ()
    # A rejection covers this link only. Without it, one of a type covers the type's members.
    alone: bool = False
    reason: str = ""
    by: str
    at: str
    # The matrix that it was imported from.
    source: str = ""
    # A person judged the code as it is recorded here. `watch` and an import only record it.
    vouched: bool = False
    # The ids of the decisions that end with this one.
    replaces: tuple[str, ...] = ()
    # The ids of the proposals that it settles.
    answers: tuple[str, ...] = ()
    # The fingerprints of the requirement and of the other side.
    text: str = ""
    code: str = ""
    # Other code had the same fingerprint, so that cannot tell where this code went.
    ambiguous: bool = False
    # What tells a method again after a new name and a small edit.
    sketch: str = ""
    # Empty where only `code` is watched: for a file, and in the first format.
    reach: Reach = ()

    def __post_init__(self) -> None:
        is_withdrawn = self.verdict == "withdrawn"
        is_on_requirement = self.verdict in VERDICTS or self.verdict == "reviewed"
        needed = {
            "path": self.is_on_link or is_on_requirement or (is_withdrawn and self.replaces),
            "requirement": self.requirement or is_withdrawn or self.verdict == "exempt",
            "reason": self.reason or not (self.verdict == "exempt" or self.verdict in VERDICTS),
            "step": self.step or self.verdict != "reviewed",
            "text": self.text or is_withdrawn or not self.requirement,
            "code": self.code or is_withdrawn or is_on_requirement,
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
        if is_on_requirement and self.is_on_link:
            raise ValueError(
                f"`{self.verdict}` is said of a requirement, with no `path` or `child`"
            )

    @property
    def is_on_link(self) -> bool:
        return bool(self.path or self.child)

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
        """What was decided on."""
        return self.requirement, self.path, self.name or self.step, self.child

    @property
    def stance(self) -> str:
        """Two decisions contradict each other if this differs."""
        return "confirmed" if self.verdict == "watched" else self.verdict


class Proposal(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a coding agent would have a person decide. Its keys are those of a decision."""

    id: str
    requirement: str
    proposes: Proposable
    name: str = ""
    path: str = ""
    child: str = ""
    reason: str
    by: str
    at: str
    text: str
    code: str = ""
    reach: Reach = ()
    # The requirement was drafted from this code, which stays true when its owner rewords it.
    drafted: bool = False
    advisory: bool

    def __post_init__(self) -> None:
        if (self.end is None) != (self.proposes in VERDICTS):
            raise ValueError("only a link has a `path` or a `child`")

    @property
    def end(self) -> End | None:
        """None for a verdict on the requirement."""
        if self.child:
            return RequirementEnd(self.child)
        return code_end(self.path, self.name) if self.path else None

    @property
    def summary(self) -> str:
        what = "rejection " if self.proposes == "rejected" else ""
        if self.proposes in VERDICTS:
            what = f"“{VERDICTS[self.proposes]}” "
        return f"{what}proposed by {self.by}: {self.reason}"


class Update(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Says where a decision's code is now, and perhaps how it looks after a harmless change.

    It decides nothing, and so revives nothing.
    """

    updates: str
    name: str = ""
    path: Annotated[str, Meta(min_length=1)]
    # These count only if there is a reach.
    code: str = ""
    ambiguous: bool = False
    sketch: str = ""
    reach: Reach = ()

    def applied_to(self, decision: Decision) -> Decision:
        moved = replace(decision, name=self.name, path=self.path)
        if not self.reach:
            return moved
        return replace(
            moved, code=self.code, ambiguous=self.ambiguous, sketch=self.sketch, reach=self.reach
        )


class Renaming(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Says which ids a decision's requirements have now. Like an update, it decides nothing."""

    renames: str
    requirement: Annotated[str, Meta(min_length=1)]
    child: str = ""

    def applied_to(self, decision: Decision) -> Decision:
        if not decision.requirement or bool(decision.child) != bool(self.child):
            return decision
        return replace(decision, requirement=self.requirement, child=self.child)


class _Kind(Struct):
    updates: str = ""
    renames: str = ""
    # No verdict depends on such a line, so one that is not understood is skipped.
    advisory: bool = False


Record = Decision | Proposal | Update | Renaming

_KIND = msgspec.json.Decoder(_Kind)
_DECISION = msgspec.json.Decoder(Decision)
_PROPOSAL = msgspec.json.Decoder(Proposal)
_UPDATE = msgspec.json.Decoder(Update)
_RENAMING = msgspec.json.Decoder(Renaming)


def decode_record(line: bytes) -> Record | None:
    kind = _KIND.decode(line)
    if kind.advisory:
        with suppress(msgspec.ValidationError):
            return _PROPOSAL.decode(line)
        return None
    if kind.renames:
        return _RENAMING.decode(line)
    return _UPDATE.decode(line) if kind.updates else _DECISION.decode(line)
