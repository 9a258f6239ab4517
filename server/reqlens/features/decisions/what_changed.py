"""The two sides of a link today and, from git, as they were when a person decided on it."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

from msgspec import Struct

from reqlens.base.confinement import read_regular
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd
from reqlens.code.loader import load_code, text_of_code
from reqlens.code.model import Element
from reqlens.code.texts import digest_of_text
from reqlens.engine.sources import Sources
from reqlens.features.audit.at_commit import requirements_at_commit
from reqlens.features.links import Link
from reqlens.history.earlier import Earlier, commits_touching
from reqlens.history.git import GitError, Repository
from reqlens.links.changes import Change
from reqlens.links.ends import as_code
from reqlens.links.ledger import has_fingerprint
from reqlens.links.records import Decision
from reqlens.requirements.model import Requirement

_MOST_COMMITS = 40


class Version(Struct, frozen=True):
    commit: str
    text: str


class Comparison(Struct, frozen=True):
    # "" if it is gone.
    today: str
    has_changed: bool = False
    # None unless it has changed, and git has the version that was decided on.
    then: Version | None = None


def compare_requirement(
    sources: Sources, link: Link, requirement: Requirement, named: list[Path]
) -> Comparison:
    """The link's requirement, or its child. `named` are those paths from the command line."""
    today = _wording(requirement)
    if not link.basis or not (decision := link.basis.decision):
        return Comparison(today)
    decided = decision.text if requirement.id == link.requirement else decision.code
    if has_fingerprint(requirement, decided):
        return Comparison(today)
    with suppress(GitError), Repository(sources.root) as repository:
        for earlier in _versions(repository, requirement.path):
            then = requirements_at_commit(earlier, sources, named).by_id.get(requirement.id)
            if then and has_fingerprint(then, decided):
                return Comparison(today, True, Version(earlier.commit, _wording(then)))
    return Comparison(today, has_changed=True)


def compare_code(sources: Sources, link: Link) -> Comparison:
    today = _text_today(sources, as_code(link.subject)) if link.place.at else ""
    if link.basis and link.basis.decision and {"code", "marker"}.intersection(link.basis.causes):
        return Comparison(today, True, _code_as_decided(sources, link.basis.decision))
    return Comparison(today)


def compare_reach(sources: Sources, link: Link) -> Iterator[tuple[Change, Comparison]]:
    """Each change to what the linked code relies on."""
    reach = link.basis.decision.reach if link.basis and link.basis.decision else ()
    digests = {each.path: each.digest for each in reach}
    for change in link.changes:
        if change.how == "changed" and not change.is_own:
            end = change.end_in(sources.codebase)
            then = _in_version(sources, end, digests.get(change.path, ""))
            yield change, Comparison(_text_today(sources, end), True, then)


def _text_today(sources: Sources, end: CodeEnd) -> str:
    # The file may have been replaced since it was parsed.
    with suppress(OSError):
        text = text_of_code(read_regular(sources.root / end.path), sources.settings)
        return _cut_out(sources.codebase.find(end), text)
    return ""


def _in_version(sources: Sources, end: CodeEnd, digest: str) -> Version | None:
    """From the commit in which its whole file has this digest."""
    with suppress(GitError), Repository(sources.root) as repository:
        for earlier in _versions(repository, end.path):
            text = text_of_code(earlier.read(end.path) or b"", sources.settings)
            if digest_of_text(text) == digest:
                then = Codebase({end.path: load_code(end.path, text, sources.settings)})
                return Version(earlier.commit, _cut_out(then.find(end), text))
    return None


def _code_as_decided(sources: Sources, decision: Decision) -> Version | None:
    """The fingerprint tells the right version, whenever it was committed."""
    with suppress(GitError), Repository(sources.root) as repository:
        for earlier in _versions(repository, decision.path):
            data = earlier.read(decision.path) or b""
            file = load_code(decision.path, data, sources.settings)
            elements = (*file.declarations, *file.fields)
            twins = [each for each in elements if each.fingerprint == decision.code]
            if twins or file.fingerprint == decision.code:
                element = min(twins, key=lambda each: each.full_name != decision.name, default=None)
                text = text_of_code(data, sources.settings)
                return Version(earlier.commit, _cut_out(element, text))
    return None


def _wording(requirement: Requirement) -> str:
    return "\n".join(filter(None, (requirement.title, requirement.text)))


def _versions(repository: Repository, path: str) -> Iterator[Earlier]:
    return (Earlier(repository, each) for each in commits_touching(repository, path, _MOST_COMMITS))


def _cut_out(element: Element | None, text: str) -> str:
    """None stands for the whole file."""
    if element is None:
        return text
    return dedent("\n".join(text.split("\n")[element.start.line - 1 : element.last_line]))
