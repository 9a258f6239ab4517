"""One document during extraction: what has been found in it, and what became of each block."""

from collections.abc import Iterator, Mapping, Sequence

from reqlens.base.settings import as_names
from reqlens.requirements.documents.blocks import DocumentBlock, is_contents_line
from reqlens.requirements.extraction.outline import PREFACE, Purpose, sections_of
from reqlens.requirements.extraction.typed import TYPED_NUMBER, outlined
from reqlens.requirements.file import Part, RequirementFile
from reqlens.requirements.ids import Label, slug
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy
from reqlens.requirements.vocabulary import fold

_NO_TEXT = lazy(
    r"(?:Fig(?:ur[ea])?|Abb(?:ildung)?|Table|Tab[e]?la|图|図)\.? ?\d[^\n]{0,120}"
    # What a template asks its writer to replace.
    r"|<[^<>]+>|As an? [<\[][^\n]{1,40} want (?:to )?[<\[].*"
    r"|\W*+(?i:n/?a|none|tbd|todo|not applicable|(?:see|deferred to) [\w ]{1,30})?\W*"
)


class Account:
    def __init__(
        self, file: RequirementFile, blocks: Sequence[DocumentBlock], labels: Mapping[int, Label]
    ) -> None:
        self.file = file
        self.blocks = blocks
        # By position, the blocks that start with an id.
        self.labels = labels
        # The same blocks, with typed titles and lists made real.
        self.outline = outlined(blocks, labels)
        # By position. The last, at -1, is the document itself.
        self.sections = [*sections_of(self.outline, labels, self._told()), PREFACE]
        # The positions of the lines that only name or announce the requirements under them.
        self.leads: set[int] = set()
        # Each with the position that it starts at.
        self.found: list[tuple[int, Requirement]] = []
        # By position, the id of each requirement that a block went into, or "", and the reason.
        self._fates: dict[int, list[tuple[str, str]]] = {}
        # The positions of the blocks that nothing has claimed yet.
        self.free = set(range(len(blocks)))

    def _told(self) -> dict[int, Purpose]:
        """What the settings say of its sections, by the positions of their headings."""
        choices = self.file.choices
        told: dict[int, Purpose] = {}
        named = dict.fromkeys(as_names(choices.sections), Purpose.REQUIREMENTS)
        named |= dict.fromkeys(as_names(choices.skip_sections), Purpose.SKIPPED)
        for title, purpose in named.items():
            headings = (n for n, block in enumerate(self.outline) if block.kind == "heading")
            starts = [n for n in headings if slug(self.outline[n].text) == slug(title)]
            told |= dict.fromkeys(starts, purpose)
            self.file.note_section(title, bool(starts))
        return told

    @property
    def ids(self) -> set[str]:
        return {requirement.id for _, requirement in self.found}

    def sections_with_requirements(self) -> set[int]:
        """Their starts. A subsection's requirements count."""
        sections = {self.sections[position] for position, _ in self.found}
        return {start for each in sections for start in (*each.above, each.start)}

    def titles_over(self, position: int) -> str:
        """Those of all sections that a block is in, folded, one to a line."""
        section = self.sections[position]
        above = (self.sections[start] for start in section.above)
        return fold("\n".join(each.title for each in (*above, section) if not each.is_title))

    def content(self, only_free: bool = False) -> Iterator[tuple[int, DocumentBlock]]:
        """The outline without remarks, figures' captions and lines that point to a section."""
        headings = [block.text for block in self.outline if block.kind == "heading"]
        numbers = {number[1] for text in headings if (number := TYPED_NUMBER.match(text))}
        # A list of contents may have no page numbers.
        titles = set(map(slug, headings))
        first_text = next((n for n, b in enumerate(self.outline) if b.text.endswith(".")), 0)
        for position, block in enumerate(self.outline):
            number = TYPED_NUMBER.match(text := block.text)
            is_pointer = is_contents_line(text) or (number and number[1] in numbers)
            is_pointer = is_pointer or (position < first_text and slug(text) in titles)
            is_empty = block.style in ("note", "link") or _NO_TEXT.fullmatch(text)
            is_taken = only_free and position not in self.free
            if block.kind == "heading" or not (is_pointer or is_empty or is_taken):
                yield position, block

    def add(self, requirement: Requirement, positions: Sequence[int], reason: str) -> None:
        self.found.append((positions[0], requirement))
        self.free.difference_update(positions)
        for position in positions:
            self._fates.setdefault(position, []).append((requirement.id, reason))
            reason = "it is part of its text"

    def is_read(self, position: int) -> bool:
        return any(name for name, _ in self._fates.get(position, ()))

    def leave_out(self, positions: Sequence[int], reason: str) -> None:
        self.free.difference_update(positions)
        for position in positions:
            self._fates.setdefault(position, [("", reason)])

    def leave_all_out(self, reason: str) -> None:
        self.found.clear()
        self._fates.update((position, [("", reason)]) for position in self._fates)

    def parts(self) -> Iterator[Part]:
        self.leave_out(sorted(self.leads), "it leads up to the requirements under it")
        for position, block in enumerate(self.blocks):
            section = self.sections[position]
            reason = "it is " + (
                "a heading" if section.start == position else section.purpose.value
            )
            fates = self._fates.get(position, [("", reason)])
            names = tuple(dict.fromkeys(name for name, _ in fates if name))
            if block.text:
                yield Part(block.line, block.place, block.text, names, fates[0][1])
