"""Pairs from the links that a project's people have confirmed."""

from collections.abc import Iterator

from reqlens_encoder.mining.repositories import project_name
from reqlens_encoder.pairs import Pair, code_pair
from reqlens_encoder.project import Project


def link_pairs(project: Project) -> Iterator[Pair]:
    """Suggestions would teach the model its own guesses, and suspect links may be wrong by now."""
    for link in project.trace():
        if link.status != "confirmed" or link.path not in project.files or not link.line:
            continue
        if declaration := project.files[link.path].around(link.line):
            requirement = project.requirements[link.requirement]
            prose = (requirement.title, requirement.text)
            lines = project.lines_of(link.path)
            yield code_pair(project_name(project.root), "link", prose, declaration, lines)
