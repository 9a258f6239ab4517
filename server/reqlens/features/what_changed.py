"""Finds in git how the two sides of a link looked when a person decided on it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

from reqlens.base.text import decode
from reqlens.code.ends import CodeEnd
from reqlens.code.model import Element
from reqlens.engine.sources import Sources
from reqlens.features.past import java_at, requirements_at, text_at
from reqlens.history.earlier import Earlier, commits_touching
from reqlens.history.git import GitError, Repository
from reqlens.links.ledger import Decision, text_fingerprint
from reqlens.requirements.model import Requirement

_MOST_COMMITS = 40


@dataclass(frozen=True)
class Version:
    commit: str
    text: str


def code_today(sources: Sources, end: CodeEnd) -> str:
    """Empty if it is gone."""
    if sources.codebase.fingerprint_of(end) is None:
        return ""
    text = decode((sources.root / end.path).read_bytes(), sources.settings.encoding)
    declaration = sources.codebase.find(end)
    return _cut_out(declaration, text) if declaration else text


def code_as_decided(sources: Sources, decision: Decision) -> Version | None:
    """The fingerprint tells the right version, whenever it was committed."""
    with suppress(GitError), Repository(sources.root) as repository:
        for earlier in _versions(repository, decision.path):
            file = java_at(earlier, decision.path, sources)
            twins = [d for d in file.declarations if d.fingerprint == decision.code]
            if twins:
                declaration = min(twins, key=lambda each: each.full_name != decision.name)
                text = text_at(earlier, decision.path, sources)
                return Version(earlier.commit, _cut_out(declaration, text))
    return None


def requirement_as_decided(
    sources: Sources, today: Requirement, fingerprint: str, named: list[Path]
) -> Version | None:
    with suppress(GitError), Repository(sources.root) as repository:
        for earlier in _versions(repository, today.path):
            then = requirements_at(earlier, sources, named).by_id.get(today.id)
            if then and text_fingerprint(then) == fingerprint:
                return Version(earlier.commit, wording(then))
    return None


def wording(requirement: Requirement) -> str:
    return "\n".join(filter(None, (requirement.title, requirement.text)))


def _versions(repository: Repository, path: str) -> Iterator[Earlier]:
    return (Earlier(repository, each) for each in commits_touching(repository, path, _MOST_COMMITS))


def _cut_out(declaration: Element, text: str) -> str:
    return dedent("\n".join(text.split("\n")[declaration.start.line - 1 : declaration.last_line]))
