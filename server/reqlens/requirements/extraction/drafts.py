"""Gathers the blocks that belong to each labelled one, and makes a requirement of them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from reqlens.requirements.documents.blocks import DocumentBlock, text_of
from reqlens.requirements.extraction.fields import take_fields
from reqlens.requirements.extraction.outline import title_position
from reqlens.requirements.ids import Label, other_spellings, series_of, slug
from reqlens.requirements.model import Requirement
from reqlens.requirements.needs import is_test_type


@dataclass
class Draft:
    """A requirement whose end may not have been reached."""

    start: DocumentBlock
    label: Label
    # Why it is one, for `--explain`.
    reason: str
    # The positions of the blocks that it takes text from.
    positions: list[int]
    parent: str = ""
    body: list[DocumentBlock] = field(default_factory=list)

    def add(self, position: int, block: DocumentBlock) -> None:
        self.positions.append(position)
        self.body.append(block)

    def holds(self, block: DocumentBlock, label: Label | None) -> bool:
        start = self.start
        if start.kind == "heading":
            return block.kind != "heading" or block.depth > start.depth
        if block.kind == "heading":
            return False
        if block.depth > start.depth or (start.kind == "paragraph" and not label):
            return True
        if start.kind == "item" and block.kind != "item" and block.depth == start.depth:
            return not label
        # Few people indent the table or the listing that an item leads up to.
        is_exhibit = block.kind in ("table", "verbatim") and start.declared is None
        return is_exhibit and start.depth == 1

    def finish(self, path: str) -> Requirement:
        start, declared = self.start, self.start.declared or {}
        is_caption = start.kind == "paragraph" and start.style == "bold" and bool(self.body)
        is_titled = start.kind == "heading" or start.declared is not None or is_caption
        own = start._replace(kind="paragraph", text=self.label.rest)
        body, fields = take_fields(self.body if is_titled else [own, *self.body], not is_titled)
        fields |= {name: value for name, value in declared.items() if value}
        parents = re.findall(r"[^\s,;]+", fields.get("parents", ""))
        return Requirement(
            id=self.label.id,
            title=" ".join(self.label.rest.split()) if is_titled else "",
            text="\n\n".join(filter(None, [text_of(body), declared.get("text")])),
            path=path,
            line=start.line,
            last_line=(self.body or [start])[-1].last_line,
            place=start.place,
            parents=tuple(parents or filter(None, [self.parent])),
            status=fields.get("status", ""),
            kind=fields.get("type", ""),
            expects_code=not (declared and is_test_type(declared["type"])),
            aliases=other_spellings(self.label.id),
        )


def collect(
    blocks: Sequence[DocumentBlock],
    labels: Mapping[int, Label],
    reason: str,
    taken: Mapping[int, object] = {},
) -> list[Draft]:
    """`taken` has the positions of the tables that hold requirements of their own."""
    found: list[Draft] = []
    drafts: list[Draft] = []
    for index, block in enumerate(blocks):
        label = labels.get(index)
        while drafts and not drafts[-1].holds(block, label):
            drafts.pop()
        if label:
            parent = drafts[-1].label.id if drafts else ""
            # A bold line is a heading that was not given the style of one.
            if (
                block.style == "bold"
                and block.kind == "paragraph"
                and series_of(parent) == series_of(label.id)
            ):
                parent = ""
            drafts.append(Draft(block, label, reason, [index], parent))
            found.append(drafts[-1])
        elif drafts and index not in taken:
            drafts[-1].add(index, block)
    return found


def by_headings(blocks: Sequence[DocumentBlock]) -> list[Draft]:
    """Headings with text under them. One that recurs, such as "Rationale", is part of a text."""
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    uses = Counter(slug(blocks[index].text) for index in headings)
    if len(headings) > 1 and title_position(blocks) is not None:
        del headings[0]
    top = min((blocks[index].depth for index in headings), default=0)
    starts = [i for i in headings if uses[slug(blocks[i].text)] == 1 or blocks[i].depth == top]
    labels = {}
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        title = blocks[start].text
        if slug(title) and any(b.text and b.kind != "heading" for b in blocks[start + 1 : end]):
            labels[start] = Label(slug(title), title)
    return collect(blocks, labels, "its heading stands over text, and nothing else is a demand")
