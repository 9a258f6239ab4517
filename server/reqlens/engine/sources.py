"""Everything that people wrote in a workspace. Reading it needs no model."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path

from reqlens.base.problems import Finding
from reqlens.base.settings import Settings
from reqlens.code.codebase import Codebase
from reqlens.engine.left_out import LeftOut
from reqlens.links.ends import End
from reqlens.links.evidence import gather_evidence
from reqlens.links.ledger import Ledger
from reqlens.links.model import Evidence
from reqlens.links.proposals import open_proposals
from reqlens.links.records import Proposal
from reqlens.requirements.model import RequirementSet


@dataclass(frozen=True, eq=False)
class Sources:
    root: Path
    settings: Settings = field(default_factory=Settings)
    requirements: RequirementSet = field(default_factory=RequirementSet)
    codebase: Codebase = field(default_factory=Codebase)
    ledger: Ledger = field(default_factory=Ledger)
    # Files and folders that could not be read.
    file_problems: Sequence[Finding] = ()
    # By path: a key that stands for each Java file's content.
    java_keys: Mapping[str, bytes] = field(default_factory=dict)
    # It reads ignored files, and so waits to be asked.
    left_out: Callable[[], LeftOut] = dict

    def portable(self, path: str) -> str:
        """For what is committed or handed on, which must name no folder of this machine."""
        if not Path(path).is_absolute():
            return path
        is_reachable = Path(path).anchor == self.root.anchor
        return (
            Path(os.path.relpath(path, self.root)).as_posix() if is_reachable else Path(path).name
        )

    @cached_property
    def evidence(self) -> Evidence:
        return gather_evidence(self.codebase, self.requirements, self.ledger)

    @cached_property
    def proposals(self) -> Mapping[str, list[Proposal]]:
        """The open ones, by requirement. They are no evidence, and no verdict asks for them."""
        return open_proposals(self.codebase, self.requirements, self.ledger, self.evidence)

    @cached_property
    def proposals_by_end(self) -> Mapping[End | None, list[Proposal]]:
        found: dict[End | None, list[Proposal]] = {}
        for each in chain.from_iterable(self.proposals.values()):
            found.setdefault(each.end, []).append(each)
        return found

    @property
    def problems(self) -> list[Finding]:
        """What is wrong with the input, apart from markers with unknown ids."""
        return [*self.file_problems, *self.requirements.problems, *self.evidence.problems]
