"""Finds the requirements in a document's headings, list items, paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from reqlens.requirements.blocks import DocumentBlock, text_of
from reqlens.requirements.file import Expectation, NoRequirementsError, RequirementFile
from reqlens.requirements.ids import IdFinder, Labelled, slug
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline_tables import read_document_table

# A line such as "Status: draft". A longer value is prose.
_FIELD = re.compile(
    r"^(?:(?P<name>status|type) ?:[ \t]*(?P<value>[^\W\d][\w'-]*(?: [\w'-]+){0,2})"
    r"|parents? ?:(?P<parents>(?:[ \t,;]+[^\s,;\d]*\d[^\s,;]*)+))[ \t]*$\n?",
    re.IGNORECASE | re.MULTILINE,
)
_ID_FIELD = re.compile(r"(?:Requirement )?U?ID ?:[ \t]*(\S+)[ \t]*$\n?", re.I | re.MULTILINE)


def read_by_ids(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    finder = IdFinder(file.settings.id_pattern)
    blocks = [
        part for block in _with_ids_lifted(blocks, finder) for part in _split_at_ids(block, finder)
    ]
    reported = len(file.reading.problems)
    requirements = list(_collect(file, blocks, _label_by_ids(blocks, finder), finder))
    ids = [requirement.id for requirement in requirements]
    if file.expectation is Expectation.DOUBTFUL and not finder.suggest_requirements(ids):
        del file.reading.problems[reported:]
        return []
    return requirements


def read_by_titles(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    """For a document without ids. Its headings will do, if the user named it."""
    if file.has_reported:
        return []
    if file.expectation is not Expectation.NAMED:
        raise NoRequirementsError(
            "no heading, list item or table row starts with an id such as REQ-1; set `id-pattern` "
            "under [reading], or name the file in reqlens.toml to have its headings read"
        )
    if requirements := list(_collect(file, blocks, _label_by_titles(blocks))):
        return [replace(found, scope=file.disk_path.stem + "/") for found in requirements]
    raise NoRequirementsError(
        "it has no ids such as REQ-1, and no heading with text under it; "
        "for other ids, set `id-pattern` under [reading]"
    )


@dataclass
class _Draft:
    """A requirement whose end has not been reached."""

    start: DocumentBlock
    label: Labelled
    parent: str
    body: list[DocumentBlock] = field(default_factory=list)

    def holds(self, block: DocumentBlock, has_id: bool) -> bool:
        if self.start.kind == "heading":
            return block.kind != "heading" or block.depth > self.start.depth
        if block.kind == "heading":
            return False
        return block.depth > self.start.depth or (self.start.kind == "paragraph" and not has_id)

    def finish(self, file: RequirementFile) -> Requirement:
        if self.start.kind == "heading":
            title = self.label.rest
            body = self.body
        else:
            title = ""
            body = [self.start._replace(kind="paragraph", text=self.label.rest), *self.body]
        fields: dict[str, str] = {}

        def take(match: re.Match[str]) -> str:
            fields[(match["name"] or "parents").lower()] = match["value"] or match["parents"]
            return ""

        text = text_of(
            block
            if block.kind == "verbatim"
            else block._replace(text=_FIELD.sub(take, block.text).strip())
            for block in body
        )
        parents = re.findall(r"[^\s,;]+", fields.get("parents", ""))
        if not parents and self.parent:
            parents = [self.parent]
        return Requirement(
            id=self.label.id,
            title=" ".join(title.split()),
            text=text,
            path=file.path,
            line=self.start.line,
            last_line=(self.body or [self.start])[-1].last_line,
            place=self.start.place,
            parents=tuple(parents),
            status=fields.get("status", ""),
            kind=fields.get("type", ""),
        )


def _collect(
    file: RequirementFile,
    blocks: Sequence[DocumentBlock],
    labels: dict[int, Labelled],
    finder: IdFinder | None = None,
) -> Iterator[Requirement]:
    found: list[_Draft | Requirement] = []
    drafts: list[_Draft] = []
    defined = {label.id for label in labels.values()}
    for index, block in enumerate(blocks):
        label = labels.get(index)
        while drafts and not drafts[-1].holds(block, label is not None):
            drafts.pop()
        if label:
            drafts.append(_Draft(block, label, drafts[-1].label.id if drafts else ""))
            found.append(drafts[-1])
        elif finder and (rows := _new_rows(file, block, finder, drafts, defined)):
            found += rows
        elif drafts:
            drafts[-1].body.append(block)
    return (entry.finish(file) if isinstance(entry, _Draft) else entry for entry in found)


def _new_rows(
    file: RequirementFile,
    block: DocumentBlock,
    finder: IdFinder,
    drafts: Sequence[_Draft],
    defined: set[str],
) -> list[Requirement]:
    rows = read_document_table(file, block.rows, finder, bool(drafts)) if block.rows else []
    # An overview repeats what the headings define.
    return [row for row in rows if row.id not in defined]


def _with_ids_lifted(blocks: Sequence[DocumentBlock], finder: IdFinder) -> list[DocumentBlock]:
    """Move a line "ID: REQ-1" into the heading above it."""
    lifted: list[DocumentBlock] = []
    for block in blocks:
        match = _ID_FIELD.match(block.text) if lifted and lifted[-1].kind == "heading" else None
        if match and finder.is_id(match[1]) and not finder.in_heading(lifted[-1].text):
            lifted[-1] = lifted[-1]._replace(text=f"{match[1]}: {lifted[-1].text}")
            block = block._replace(text=block.text[match.end() :])
        lifted.append(block)
    return lifted


def _split_at_ids(block: DocumentBlock, finder: IdFinder) -> Iterator[DocumentBlock]:
    """Lines that each start with an id are one paragraph to Markdown, but not to their writer."""
    if block.kind != "paragraph" or "\n" not in block.text:
        yield block
        return
    lines = block.text.split("\n")
    starts = [0]
    for index in range(1, len(lines)):
        label = finder.leading(lines[index])
        if label and label.is_set_apart and label.rest:
            starts.append(index)
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        part = block._replace(text="\n".join(lines[start:end]))
        if block.line:
            part = part._replace(line=block.line + start, last_line=block.line + end - 1)
        yield part


def _label_by_ids(blocks: Sequence[DocumentBlock], finder: IdFinder) -> dict[int, Labelled]:
    found = {i: label for i, block in enumerate(blocks) if (label := _label(block, finder))}
    headings = [label for index, label in found.items() if blocks[index].kind == "heading"]
    believable = finder.believable(headings, found.values())
    in_headings = {label.id for label in headings}
    uses = Counter(label.id for label in found.values())
    labels = {}
    # The depth of the outermost heading with an id that we are under.
    depth = 0
    for index, block in enumerate(blocks):
        label = found[index] if index in found and found[index].id in believable else None
        if block.kind == "heading":
            if not depth or block.depth <= depth:
                depth = block.depth if label else 0
        elif label:
            # Contents repeat a heading's id, and each requirement may have an `AC-1` or a `P1`.
            is_detail = depth and (uses[label.id] > 1 or not finder.is_certain(label.id))
            if is_detail or label.id in in_headings:
                continue
        if label:
            labels[index] = label
    return labels


def _label(block: DocumentBlock, finder: IdFinder) -> Labelled | None:
    if block.kind == "heading":
        return finder.in_heading(block.text)
    label = finder.leading(block.text) if block.kind in ("item", "paragraph") else None
    if label is None or (not label.rest and block.kind == "item"):
        return None
    # "REQ-1 is met by …" and "REQ-1, REQ-2" only mention one.
    starts_sentence = label.rest[:1].isalpha() and not label.rest[0].islower()
    return label if label.is_set_apart or starts_sentence else None


def _label_by_titles(blocks: Sequence[DocumentBlock]) -> dict[int, Labelled]:
    """Headings with text under them. One that recurs, such as "Rationale", is part of a text."""
    headings = [index for index, block in enumerate(blocks) if block.kind == "heading"]
    uses = Counter(slug(blocks[index].text) for index in headings)
    top = min((blocks[index].depth for index in headings), default=0)
    tops = [index for index in headings if blocks[index].depth == top]
    # The document's own title.
    if len(tops) == 1 and len(headings) > 1 and tops[0] == headings[0]:
        headings.remove(tops[0])
        top = min(blocks[index].depth for index in headings)
    starts = [i for i in headings if uses[slug(blocks[i].text)] == 1 or blocks[i].depth == top]
    labels = {}
    for start, end in zip(starts, [*starts[1:], len(blocks)], strict=False):
        title = blocks[start].text
        if slug(title) and any(b.text and b.kind != "heading" for b in blocks[start + 1 : end]):
            labels[start] = Labelled(slug(title), title, True)
    return labels
