"""spec-kit and Kiro, which keep a folder for each feature and number anew in each."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from reqlens.requirements.blocks import DocumentBlock, text_of
from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.model import Requirement
from reqlens.requirements.outline import read_by_ids

_SPEC_KIT_PATH = re.compile(r"/specs/\d+-[^/]+/spec\.md$")
_STORY = re.compile(r"User Story (\d+)\W*(.*?)(?: \(Priority:[^()]*\).*)?")
_KIRO_HEADING = re.compile(r"Requirement (\d+)(?![.\d]*\d)\W*(.*)", re.IGNORECASE)
_CRITERIA = re.compile(r"Acceptance Criteria:?", re.IGNORECASE)


def is_spec_kit(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> bool:
    has_title = any(block.text.startswith("Feature Specification:") for block in blocks[:1])
    return has_title or bool(_SPEC_KIT_PATH.search(file.disk_path.as_posix()))


def read_spec_kit(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    if any("[FEATURE NAME]" in block.text for block in blocks[:1]):
        raise NoRequirementsError("it is a template that has not been filled in")
    # The task list cites the first story as US1.
    labelled = []
    for block in blocks:
        if block.kind == "heading" and (story := _STORY.fullmatch(block.text)):
            block = block._replace(text=f"US{story[1]}: {story[2]}")
        labelled.append(block)
    return [_in_feature(file, _classified(found)) for found in read_by_ids(file, labelled)]


def read_kiro(file: RequirementFile, blocks: Sequence[DocumentBlock]) -> list[Requirement]:
    """Each requirement, and each of its acceptance criteria as a child."""
    requirements = []
    for start, heading in enumerate(blocks):
        if match := _kiro_heading(heading):
            story, criteria = _kiro_parts(blocks, start)
            requirements.append(_kiro_item(file, match[1], match[2], story))
            for number, criterion in enumerate(criteria, 1):
                child = _kiro_item(file, f"{match[1]}.{number}", "", criterion)
                requirements.append(replace(child, parents=(match[1],)))
    return [_in_feature(file, requirement) for requirement in requirements]


def _classified(requirement: Requirement) -> Requirement:
    """Code answers to the functional requirements, not to stories and success criteria."""
    prefix = requirement.id.rstrip("0123456789")
    kind = {"US": "User Story", "SC-": "Success Criterion"}.get(prefix)
    status = "draft" if "[NEEDS CLARIFICATION" in requirement.text else requirement.status
    return replace(requirement, kind=kind or "Requirement", expects_code=not kind, status=status)


def _kiro_heading(block: DocumentBlock) -> re.Match[str] | None:
    return _KIRO_HEADING.fullmatch(block.text) if block.kind == "heading" else None


def _kiro_parts(
    blocks: Sequence[DocumentBlock], start: int
) -> tuple[list[DocumentBlock], list[list[DocumentBlock]]]:
    story = [blocks[start]]
    criteria: list[list[DocumentBlock]] = []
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


def _section(blocks: Sequence[DocumentBlock], start: int) -> Iterator[DocumentBlock]:
    for index in range(start + 1, len(blocks)):
        block = blocks[index]
        is_peer = block.kind == "heading" and block.depth <= blocks[start].depth
        if _kiro_heading(block) or (is_peer and not _CRITERIA.fullmatch(block.text)):
            return
        yield block


def _kiro_item(
    file: RequirementFile, number: str, title: str, blocks: Sequence[DocumentBlock]
) -> Requirement:
    is_story = blocks[0].kind == "heading"
    body = blocks[1:] if is_story else blocks
    return Requirement(
        id=number,
        title=title,
        text=text_of(body).removeprefix("User Story:").strip(),
        path=file.path,
        line=blocks[0].line,
        last_line=blocks[-1].last_line,
        kind="Requirement" if is_story else "Criterion",
    )


def _in_feature(file: RequirementFile, requirement: Requirement) -> Requirement:
    """Qualified even if it is the only feature, so that a second one changes no id."""
    scope = file.disk_path.parent.name + "/"
    scoped = replace(requirement, scope=scope)
    return scoped.qualified() if file.disk_path.parent.parent.name == "specs" else scoped
