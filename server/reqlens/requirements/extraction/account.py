"""One document during extraction: what has been found in it, and what became of each block."""

from collections.abc import Iterator, Mapping, Sequence

from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.outline import sections_of
from reqlens.requirements.file import Part, RequirementFile
from reqlens.requirements.ids import Label
from reqlens.requirements.model import Requirement


class FreeBlocks:
    """The positions of the blocks that nothing has claimed yet."""

    def __init__(self, claimed: Mapping[int, object]) -> None:
        self._claimed = claimed

    def __contains__(self, position: object) -> bool:
        return position not in self._claimed


class Account:
    def __init__(
        self, file: RequirementFile, blocks: Sequence[DocumentBlock], labels: Mapping[int, Label]
    ) -> None:
        self.file = file
        self.blocks = blocks
        # By position, the blocks that start with an id.
        self.labels = labels
        self.sections = sections_of(blocks, labels)
        # Each with the position that it starts at.
        self.found: list[tuple[int, Requirement]] = []
        # By position, the id of each requirement that a block went into, or "", and the reason.
        self._fates: dict[int, list[tuple[str, str]]] = {}
        self.free = FreeBlocks(self._fates)

    @property
    def ids(self) -> set[str]:
        return {requirement.id for _, requirement in self.found}

    def add(self, requirement: Requirement, positions: Sequence[int], reason: str) -> None:
        self.found.append((positions[0], requirement))
        for position in positions:
            self._fates.setdefault(position, []).append((requirement.id, reason))
            reason = "it is part of its text"

    def leave_out(self, positions: Sequence[int], reason: str) -> None:
        for position in positions:
            self._fates.setdefault(position, [("", reason)])

    def leave_all_out(self, reason: str) -> None:
        self.found.clear()
        self._fates.update((position, [("", reason)]) for position in self._fates)

    def parts(self) -> Iterator[Part]:
        for position, block in enumerate(self.blocks):
            purpose = self.sections[position].purpose
            reason = "it is a heading" if block.kind == "heading" else f"it is {purpose.value}"
            fates = self._fates.get(position, [("", reason)])
            names = tuple(dict.fromkeys(name for name, _ in fates if name))
            if block.text:
                yield Part(block.line, block.place, block.text, names, fates[0][1])
