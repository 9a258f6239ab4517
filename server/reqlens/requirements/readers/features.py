"""spec-kit and Kiro, which keep a folder for each feature and number anew in each."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reqlens.requirements.blocks import Block, text_of
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_by_ids
from reqlens.requirements.source import NoRequirementsError, Source

_SPEC_KIT_PATH = re.compile(r"/specs/\d+-[^/]+/spec\.md$")
_STORY = re.compile(r"User Story (\d+)\W*(.*?)(?: \(Priority:[^()]*\).*)?")
_KIRO_HEADING = re.compile(r"Requirement (\d+)(?![.\d]*\d)\W*(.*)", re.IGNORECASE)
_CRITERIA = re.compile(r"Acceptance Criteria:?", re.IGNORECASE)


def is_spec_kit(source: Source, blocks: Sequence[Block]) -> bool:
    has_title = any(block.text.startswith("Feature Specification:") for block in blocks[:1])
    return has_title or bool(_SPEC_KIT_PATH.search(source.file.as_posix()))


def read_spec_kit(source: Source, blocks: Sequence[Block]) -> list[Requirement]:
    if any("[FEATURE NAME]" in block.text for block in blocks[:1]):
        raise NoRequirementsError("it is a template that has not been filled in")
    # The task list cites the first story as US1.
    labelled = [
        block._replace(text=f"US{story[1]}: {story[2]}")
        if block.kind == "heading" and (story := _STORY.fullmatch(block.text))
        else block
        for block in blocks
    ]
    return [_in_feature(source, _classified(found)) for found in read_by_ids(source, labelled)]


def read_kiro(source: Source, blocks: Sequence[Block]) -> list[Requirement]:
    """Each requirement, and each of its acceptance criteria as a child."""
    requirements = []
    for start, heading in enumerate(blocks):
        if match := _kiro_heading(heading):
            story, criteria = _kiro_parts(blocks, start)
            requirements.append(_kiro_item(source, match[1], match[2], story))
            for number, criterion in enumerate(criteria, 1):
                child = _kiro_item(source, f"{match[1]}.{number}", "", criterion)
                requirements.append(replace(child, parents=(match[1],)))
    return [_in_feature(source, requirement) for requirement in requirements]


def _classified(requirement: Requirement) -> Requirement:
    """Code answers to the functional requirements, not to stories and success criteria."""
    prefix = requirement.id.rstrip("0123456789")
    kind = {"US": "User Story", "SC-": "Success Criterion"}.get(prefix)
    status = "draft" if "[NEEDS CLARIFICATION" in requirement.text else requirement.status
    return replace(requirement, kind=kind or "Requirement", expects_code=not kind, status=status)


def _kiro_heading(block: Block) -> re.Match[str] | None:
    return _KIRO_HEADING.fullmatch(block.text) if block.kind == "heading" else None


def _kiro_parts(blocks: Sequence[Block], start: int) -> tuple[list[Block], list[list[Block]]]:
    story = [blocks[start]]
    criteria: list[list[Block]] = []
    is_in_criteria = False
    for block in _section(blocks, start):
        if _CRITERIA.fullmatch(block.text):
            is_in_criteria = True
        elif is_in_criteria and block.kind == "item" and block.depth == 1:
            criteria.append([block._replace(kind="paragraph")])
        elif is_in_criteria and criteria and block.kind != "heading" and block.depth > 0:
            criteria[-1].append(block)
        else:
            is_in_criteria = is_in_criteria and block.kind != "heading"
            story.append(block)
    return story, criteria


def _section(blocks: Sequence[Block], start: int) -> Iterator[Block]:
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        is_peer = block.kind == "heading" and block.depth <= blocks[start].depth
        if _kiro_heading(block) or (is_peer and not _CRITERIA.fullmatch(block.text)):
            return
        yield block


def _kiro_item(source: Source, number: str, title: str, blocks: Sequence[Block]) -> Requirement:
    is_story = blocks[0].kind == "heading"
    return Requirement(
        id=number,
        title=title,
        text=text_of(blocks[is_story:]).removeprefix("User Story:").strip(),
        path=source.path,
        line=blocks[0].line,
        last_line=blocks[-1].last_line,
        kind="Requirement" if is_story else "Criterion",
    )


def _in_feature(source: Source, requirement: Requirement) -> Requirement:
    """Qualified even if it is the only feature, so that a second one changes no id."""
    scope = source.file.parent.name + "/"
    scoped = replace(requirement, scope=scope)
    return scoped.qualified() if source.file.parent.parent.name == "specs" else scoped
