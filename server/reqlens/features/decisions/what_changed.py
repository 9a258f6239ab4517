"""What a person vouched for, against today's text. The former comes from a copy, or from git."""

import difflib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from textwrap import dedent
from typing import Literal

from msgspec import Struct

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd
from reqlens.code.loader import load_code, text_of_code
from reqlens.code.model import Element
from reqlens.code.texts import Texts, digest_of_text
from reqlens.engine.sources import Sources
from reqlens.features.audit.at_commit import requirements_at_commit
from reqlens.features.decisions.copies import copy_of, text_of_file, wording
from reqlens.features.links import Link
from reqlens.features.places import Place, place_of_change, place_of_pair
from reqlens.history.earlier import Earlier, commits_touching
from reqlens.history.git import GitError, Repository
from reqlens.links.changes import Change
from reqlens.links.ends import End, RequirementEnd, as_code
from reqlens.links.ledger import has_fingerprint
from reqlens.links.properties import Configuration
from reqlens.links.reach import ReachedFile, Tracer, properties_of
from reqlens.links.records import Decision

_MOST_COMMITS = 40
_MOST_CHANGES = 20
_NOT_FOUND = (
    "The confirmed text cannot be found: this machine's cache has no copy, "
    "and no recent commit has it. This is today's."
)


class Difference(Struct, frozen=True):
    label: str
    kind: Literal["requirement", "code"]
    # None if it cannot be found.
    before: str | None
    # "" if it is gone.
    after: str
    place: Place
    # What happened, in a few words.
    cause: str

    @property
    def message(self) -> str:
        return self.cause if self.before is not None else f"{self.cause}. {_NOT_FOUND}"

    def unified(self) -> str:
        """With a sign or a space before each line. Without the confirmed text, today's."""
        after = self.after.splitlines()
        before = after if self.before is None else self.before.splitlines()
        lines = list(difflib.unified_diff(before, after, lineterm=""))[2:]
        return "\n".join(lines or (f" {line}" for line in after))


def differences(sources: Sources, link: Link, named: Sequence[Path] = ()) -> list[Difference]:
    """Of a suspect or broken link. `named` are the requirement paths from the command line."""
    if not link.basis or not (decision := link.basis.decision):
        return []
    found = [*_of_requirement(sources, decision.requirement, decision.text, named)]
    if link.is_refinement:
        return [*found, *_of_requirement(sources, decision.child, decision.code, named)]
    if {"code", "marker"}.intersection(link.basis.causes):
        found.append(_of_code(sources, link, decision))
    changes = [each for each in link.changes if not each.is_own]
    reach = {each.path: each for each in decision.reach}
    return found + [
        _of_property(sources, each, decision)
        if each.how == "set"
        else _of_change(sources, each, reach.get(each.path))
        for each in changes[:_MOST_CHANGES]
    ]


def differences_of_verdict(
    sources: Sources, name: str, named: Sequence[Path] = ()
) -> list[Difference]:
    assessment = sources.evidence.assessments.get(name)
    return [*_of_requirement(sources, name, assessment.decision.text, named)] if assessment else []


def text_of(sources: Sources, end: End) -> str:
    """Today's code, or a requirement's words. Empty if it is gone."""
    if isinstance(end, RequirementEnd):
        requirement = sources.requirements.by_id.get(end.id)
        return wording(requirement) if requirement else ""
    element = sources.codebase.find(end)
    return _cut_out(element, text_of_file(sources, end.path)) if element or not end.name else ""


def _of_requirement(
    sources: Sources, name: str, fingerprint: str, named: Sequence[Path]
) -> Iterator[Difference]:
    requirement = sources.requirements.by_id.get(name)
    if not name or (requirement and has_fingerprint(requirement, fingerprint)):
        return

    def committed() -> Iterator[str]:
        for path in [requirement.path] if requirement else sources.requirements.files[:3]:
            for earlier in _versions(sources, path):
                for each in requirements_at_commit(earlier, sources, [*named]).requirements:
                    if has_fingerprint(each, fingerprint):
                        yield wording(each)

    before = copy_of(fingerprint)
    with suppress(GitError):
        before = before or next(committed(), None)
    end = RequirementEnd(name)
    cause = f"{name} changed" if requirement else f"{name} no longer exists"
    place = place_of_pair(sources, name, end)
    yield Difference(name, "requirement", before, text_of(sources, end), place, cause)


def _of_code(sources: Sources, link: Link, decision: Decision) -> Difference:
    """The fingerprint tells the right version, whenever it was committed."""
    before = None
    copy = (decision.reach and decision.reach[0].digest) or decision.code
    for text in _texts(sources, decision.path, copy):
        file = load_code(decision.path, text, sources.settings)
        elements = (*file.declarations, *file.fields)
        twins = [each for each in elements if each.fingerprint == decision.code]
        if twins or file.fingerprint == decision.code:
            element = min(twins, key=lambda each: each.full_name != decision.name, default=None)
            before = _cut_out(element, text)
            break
    cause = f"{link.label} changed" if link.subject == decision.end else link.trouble
    if not link.place.at:
        cause = link.trouble
    after = text_of(sources, as_code(link.subject))
    return Difference(link.label, "code", before, after, link.place, cause)


def _of_change(sources: Sources, change: Change, recorded: ReachedFile | None) -> Difference:
    """A member where both versions have it or it is gone, and else the whole file."""
    path = change.path
    today = text_of_file(sources, path)
    end = change.end_in(sources.codebase) if path in sources.codebase.files else None
    place = place_of_change(sources, change)
    if end and change.how == "new":
        return Difference(change.name, "code", "", text_of(sources, end), place, str(change))
    now = sources.codebase.find(end) if end and change.how == "changed" else None
    before, after = None, "" if change.how == "gone" else _cut_out(now, today)
    for text in _texts(sources, path, recorded.digest) if recorded else ():
        then = _codebase_of(path, text, sources)
        old = change.end_in(then)
        if recorded and (digest_of_text(text) == recorded.digest or _has(then, old, recorded)):
            element = then.find(old) if now or change.how == "gone" else None
            before = _cut_out(element, text)
            after = after if element else today
            break
    return Difference(change.name, "code", before, after, place, str(change))


def _of_property(sources: Sources, change: Change, decision: Decision) -> Difference:
    path, key = change.path, change.name
    values = (e for read in properties_of(decision.reach) if read.key == key for e in read.values)
    recorded = next((each for each in values if each.path == path), None)
    before = copy_of(recorded.fingerprint) if recorded else ""
    for text in _texts(sources, path, "") if before is None else ():
        then = Configuration(_codebase_of(path, text, sources))
        if then.value_in(path, key) == recorded:
            before = then.text_of(path, key)
            break
    after = Configuration(sources.codebase).text_of(path, key)
    return Difference(key, "code", before, after, place_of_change(sources, change), str(change))


def _codebase_of(path: str, text: str, sources: Sources) -> Codebase:
    file = load_code(path, text, sources.settings)
    return Codebase({path: file}, texts=Texts({path: text}.__getitem__, sources.settings))


def _has(then: Codebase, end: CodeEnd, recorded: ReachedFile) -> bool:
    """Whether the member is as it was confirmed, though its file was edited before the commit."""
    if "#" not in end.name or not (reach := Tracer(then).text_of(end)):
        return False
    member = reach[0].members[0]
    return (member.name, member.fingerprint) in [(e.name, e.fingerprint) for e in recorded.members]


def _texts(sources: Sources, path: str, copy: str) -> Iterator[str]:
    """The versions of a file that may be the confirmed one."""
    if text := copy_of(copy):
        yield text
    with suppress(GitError):
        for earlier in _versions(sources, path):
            yield text_of_code(earlier.read(path) or b"", sources.settings)


def _versions(sources: Sources, path: str) -> Iterator[Earlier]:
    with suppress(GitError), Repository(sources.root) as repository:
        for commit in commits_touching(repository, path, _MOST_COMMITS):
            yield Earlier(repository, commit)


def _cut_out(element: Element | None, text: str) -> str:
    """None stands for the whole file."""
    if element is None:
        return text
    return dedent("\n".join(text.split("\n")[element.start.line - 1 : element.last_line]))
