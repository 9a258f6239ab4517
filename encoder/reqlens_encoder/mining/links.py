"""Pairs from the links that a project's people have confirmed."""

from collections.abc import Iterator

from reqlens_encoder.mining.repositories import project_name
from reqlens_encoder.pairs import Pair, code_pair
from reqlens_encoder.project import Project


def link_pairs(project: Project) -> Iterator[Pair]:
    """Suggestions would teach the model its own guesses, and suspect links may be wrong by now."""
    for link in project.trace():
        source = project.files.get(link.path)
        declaration = source.java.around(link.line) if source and link.line else None
        if link.status == "confirmed" and source and declaration:
            requirement = project.requirements[link.requirement]
            prose = (requirement.title, requirement.text)
            yield code_pair(project_name(project.root), "link", prose, declaration, source.lines)
