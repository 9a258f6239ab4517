"""Sentences that the editor and the terminal both say."""

from reqlens.base.settings import SETTINGS_FILE
from reqlens.engine.sources import Sources
from reqlens.requirements.discovery import WHERE_WE_LOOK


def no_requirements(sources: Sources) -> str:
    places = ", ".join(sources.requirements.files or sources.settings.requirement_paths)
    return (
        f"No requirements found in {sources.root.name}. Looked in {places or WHERE_WE_LOOK}. "
        "Write a requirements.md with headings like `## REQ-1: Title`, "
        f'or name your file in {SETTINGS_FILE}: requirements = "path/to/file"'
    )
