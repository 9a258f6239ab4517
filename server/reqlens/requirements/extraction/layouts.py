"""The tools whose templates give ids by position or by title: Kiro, spec-kit and OpenSpec."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from msgspec.structs import replace

from reqlens.requirements.discovery import is_proposal
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.outline import purpose_of
from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.ids import IdFinder, Label, slug
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy

_SPEC_KIT_PATH = lazy(r"/specs/(?:[^/]+/)*\d+-[^/]+/spec\.md$")
_SPEC_KIT_TITLE = "Feature Specification:"
_FEATURE = lazy(r".*/(?:\.kiro|openspec(?:/changes/[^/]+)?)/specs/(.+)")
_STORY = lazy(
    r"User Story (\d+)\W*(.*?)(?: \(Priority:[^()]*\).*)?"
    r"|[^\W\d]+(?: [^\W\d]+){0,3} ?(\d+)\W+(.*?) ?[(（][^()]*\bP\d[)）].*"
)
_KIRO_HEADING = lazy(r"\W{0,4}(?P<noun>[^\W\d]*(?:[ -][^\W\d]+){0,2})[ -]?(\d+)(?![.\d]*\d)\W*(.*)")
_ENGLISH_CRITERIA = lazy(r"Acceptance Criteria:?", re.IGNORECASE)
_TYPED_CRITERION = lazy(r"^(\d+\.\d+)\.?\s+", re.MULTILINE)
_OPENSPEC_HEADING = lazy(r"(?:Requirement|[^\W\d]+(?= ?[:：])) ?[:：] *(.+)")


@dataclass
class Layout:
    blocks: list[DocumentBlock]
    # By position. They come on top of the ids that the blocks start with, or in their place.
    labels: dict[int, Label] = field(default_factory=dict)
    is_complete: bool = False
    reason: str = ""
    finish: Callable[[Requirement], Requirement] = lambda requirement: requirement


def find_layout(file: RequirementFile, blocks: Sequence[DocumentBlock], finder: IdFinder) -> Layout:
    path = file.disk_path
    title = blocks[0].text if blocks else ""
    if "openspec" in path.parts and path.name == "spec.md":
        layout = _openspec(path, blocks)
    elif title.startswith(_SPEC_KIT_TITLE) or _SPEC_KIT_PATH.search(path.as_posix()):
        if "[FEATURE NAME]" in title:
            raise NoRequirementsError("it is a template that has not been filled in")
        return _spec_kit(path, blocks)
    else:
        layout = _kiro(path, blocks, finder)
    if layout.labels:
        return layout
    scope = _feature_of(path) if {".kiro", "openspec"} & set(path.parts) else ""
    return Layout(list(blocks), finish=lambda found: replace(found, scope=scope or found.scope))


def _openspec(path: PurePath, blocks: Sequence[DocumentBlock]) -> Layout:
    headings = {n: block for n, block in enumerate(blocks) if block.kind == "heading"}
    is_english = any(block.text.startswith("Requirement:") for block in headings.values())
    labels = {
        index: Label(slug(match[1]), match[1])
        for index, block in headings.items()
        if (block.text.startswith("Requirement") if is_english else block.depth == 3)
        and (match := _OPENSPEC_HEADING.fullmatch(block.text))
        and slug(match[1])
    }

    names = {label.id for label in labels.values()}

    def finish(found: Requirement) -> Requirement:
        if is_proposal(path.as_posix()):
            found = replace(found, status="draft", is_example=True)
        return _in_feature(path, replace(found, is_unstable=found.id in names))

    return Layout(list(blocks), labels, True, "it is a requirement of OpenSpec", finish)


def _spec_kit(path: PurePath, blocks: Sequence[DocumentBlock]) -> Layout:
    # The task list cites the first story as US1.
    labels = {
        index: Label(f"US{story[1] or story[3]}", story[2] or story[4] or "")
        for index, block in enumerate(blocks)
        if block.kind == "heading" and (story := _STORY.fullmatch(block.text))
    }

    def finish(found: Requirement) -> Requirement:
        """Code answers to the functional requirements, not to stories and success criteria."""
        prefix = re.sub(r"\d.*", "", found.id)
        kind = {"US": "User Story", "SC-": "Success Criterion"}.get(prefix)
        found = replace(found, kind=kind or "Requirement", expects_code=not kind)
        return _in_feature(path, found)

    # In its folder, a team may write as it likes.
    is_template = labels or (blocks and blocks[0].text.startswith(_SPEC_KIT_TITLE))
    reason = "it is a user story of spec-kit" if is_template else ""
    return Layout(list(blocks), labels, False, reason, finish)


def _kiro(path: PurePath, blocks: Sequence[DocumentBlock], finder: IdFinder) -> Layout:
    """Each numbered heading, and each of its acceptance criteria as a child."""
    starts = _kiro_headings(path, blocks, finder)
    layout = Layout([], {}, ".kiro" in path.parts, "it is numbered as Kiro does")
    ends = dict(zip(starts, [*list(starts)[1:], len(blocks)], strict=False))
    layout.blocks += blocks[: next(iter(starts), 0)]
    for start, label in starts.items():
        layout.labels[len(layout.blocks)] = label
        layout.blocks.append(blocks[start])
        _add_criteria(layout, label.id, blocks[start].depth, blocks[start + 1 : ends[start]])
    names = {label.id for label in layout.labels.values()}

    def finish(found: Requirement) -> Requirement:
        if found.id in names:
            text = found.text.removeprefix("User Story:").strip()
            kind = "Criterion" if "." in found.id else "Requirement"
            found = replace(found, text=text, kind=kind, is_unstable=True)
        return _in_feature(path, found)

    layout.finish = finish
    return layout


def _kiro_headings(
    path: PurePath, blocks: Sequence[DocumentBlock], finder: IdFinder
) -> dict[int, Label]:
    is_in_folder = ".kiro" in path.parts
    by_form: dict[tuple[str, int], dict[int, Label]] = {}
    for index, block in enumerate(blocks):
        if block.kind != "heading" or not (
            is_in_folder or block.text[:12].lower() == "requirement "
        ):
            continue
        match = _KIRO_HEADING.fullmatch(block.text)
        label = finder.in_heading(block.text)
        # An id such as REQ-1 is the team's own. "要件1" is a word and a number.
        is_usual = block.text.lower().startswith("requirement ")
        has_own_id = label and not label.noun and label.id.isascii() and not is_usual
        if match and not has_own_id and not purpose_of(block.text).is_aside:
            form = match["noun"].lower(), 0 if match["noun"] else block.depth
            by_form.setdefault(form, {})[index] = Label(match[2], match[3])
    # Elsewhere, ids such as REQ-1 count for more than a heading "Requirement 1".
    if (
        by_form
        and not is_in_folder
        and any(
            (label := finder.leading(block.text)) and not label.noun and finder.is_certain(label.id)
            for block in blocks
        )
    ):
        return {}
    return by_form.get(("requirement", 0)) or max(by_form.values(), key=len, default={})


def _add_criteria(layout: Layout, number: str, depth: int, body: Sequence[DocumentBlock]) -> None:
    body = [part for block in body for part in _split_at_numbers(block, number)]
    if any(map(_is_typed, body)):
        # The real lists are then the details of the typed criteria.
        body = [
            b._replace(depth=b.depth + 1)
            if b.kind != "heading" and b.depth and not _is_typed(b)
            else b
            for b in body
        ]
    marker = _criteria_marker(body, number)
    count = 0
    is_in_criteria = is_over = False
    for index, block in enumerate(body):
        if index == marker or _ENGLISH_CRITERIA.fullmatch(block.text):
            is_in_criteria = not is_over
            if block.kind != "item" and not _TYPED_CRITERION.match(block.text):
                continue
        elif block.kind == "heading":
            is_over |= block.depth <= depth
            is_in_criteria = False
        if is_in_criteria and block.kind == "item" and block.depth == 1:
            count += 1
            typed = _TYPED_CRITERION.match(block.text) if _is_typed(block) else None
            text = block.text[typed.end() :] if typed else block.text
            layout.labels[len(layout.blocks)] = Label(
                typed[1] if typed else f"{number}.{count}", text
            )
        layout.blocks.append(block)


def _criteria_marker(body: Sequence[DocumentBlock], number: str) -> int | None:
    """In any language: the heading or the bold line above the first numbered list."""
    if any(_ENGLISH_CRITERIA.fullmatch(block.text) for block in body):
        return None
    items = [(n, block) for n, block in enumerate(body) if block.kind == "item"]
    numbered = (
        n for n, block in items if block.style == "numbered" or block.text.startswith(number + ".")
    )
    under_heading = (n for n, _ in items if n and body[n - 1].kind == "heading")
    first = next(numbered, next(under_heading, None))
    is_announced = first and (body[first - 1].kind == "heading" or body[first - 1].style == "bold")
    return first - 1 if first and is_announced else first


def _is_typed(block: DocumentBlock) -> bool:
    return (
        block.kind == "item" and block.style == "bold" and bool(_TYPED_CRITERION.match(block.text))
    )


def _split_at_numbers(block: DocumentBlock, number: str) -> Iterator[DocumentBlock]:
    """Criteria typed as "2.1 …" are no list to Markdown. They are made items in bold."""
    matches = _TYPED_CRITERION.finditer(block.text) if block.kind == "paragraph" else ()
    starts = [match.start() for match in matches if match[1].startswith(number + ".")]
    if starts[:1] != [0]:
        yield block.part(0, starts[0]) if starts else block
    for start, end in zip(starts, [*starts[1:], len(block.text)], strict=False):
        yield block.part(start, end)._replace(kind="item", depth=1, style="bold")


def _in_feature(path: PurePath, requirement: Requirement) -> Requirement:
    """Qualified even if it is the only feature, so that a second one changes no id."""
    scoped = replace(requirement, scope=_feature_of(path))
    is_nested = ".kiro" in path.parts or "openspec" in path.parts
    return scoped.qualified() if path.parent.parent.name == "specs" or is_nested else scoped


def _feature_of(path: PurePath) -> str:
    folder = _FEATURE.match(path.parent.as_posix())
    return (folder[1] if folder else path.parent.name) + "/"
