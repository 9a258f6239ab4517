"""The findings that a project lives with for now, so that `check` fails on new ones only."""

from collections.abc import Set
from pathlib import Path

import msgspec
from msgspec import Struct

from reqlens.base.problems import Finding, InputError
from reqlens.links.store import FOLDER, Store

# These are no debts from the past: each asks for a person's look now.
_NEVER_ACCEPTED = ("suspect", "broken", "disputed", "unwatched")


class BaselineEntry(
    Struct, frozen=True, order=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True
):
    """What a finding is about. It has no line number, so that it outlives edits."""

    rule: str
    requirement: str = ""
    need: str = ""
    name: str = ""
    path: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, (self.rule, self.need, self.name or self.path)))


BASELINE = Store(
    f"{FOLDER}/baseline.jsonl", "baseline", 1, msgspec.json.Decoder(BaselineEntry).decode
)


def entry_for(finding: Finding) -> BaselineEntry:
    return BaselineEntry(
        rule=finding.code,
        requirement=finding.requirement,
        need=finding.need,
        name=finding.subject_name,
        path=finding.subject_path,
    )


def may_be_accepted(finding: Finding) -> bool:
    return finding.code not in _NEVER_ACCEPTED


def is_accepted(finding: Finding, baseline: Set[BaselineEntry]) -> bool:
    return may_be_accepted(finding) and entry_for(finding) in baseline


def read_baseline(root: Path) -> set[BaselineEntry]:
    entries, problems = BASELINE.read(root)
    if problems:
        raise InputError(str(problems[0]))
    return set(entries)
