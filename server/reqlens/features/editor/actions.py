"""Every decision, offered on the line of the code or the requirement that it is about."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from reqlens.code.ends import CodeEnd, FieldEnd, code_end
from reqlens.code.markers import CONSTANT, SHORT_TAG
from reqlens.code.model import Element
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.audit.causes import suspect_with
from reqlens.features.decisions.review import troubled_links
from reqlens.features.editor.markers import TextEdit, marker_edits
from reqlens.features.editor.view import View
from reqlens.features.levels import links_to_children, links_to_parents
from reqlens.features.links import (
    Link,
    Verb,
    broken_links,
    from_confirmed,
    links_of_code,
    rejected_links,
)
from reqlens.features.places import place_of_link
from reqlens.features.requirements import cited_name
from reqlens.features.untraced.remedies import new_requirement
from reqlens.links.citations import UnknownNames

_MOST_SUGGESTIONS = 3
_MOST_SUGGESTED_RELATIVES = 8


class Offer(Struct, frozen=True):
    """A decision to be recorded."""

    title: str
    verb: Verb | Literal["exemptPackage", "assess", "showChanges"]
    # The full name of the code, or a child's id. None where it is about the requirement itself.
    name: str | None
    requirement: str = ""
    # The subject's file. "" is the one where it is offered.
    path: str = ""


class Fix(Struct, frozen=True):
    title: str
    edits: Sequence[TextEdit]
    # The file that they change. "" is the one where it is offered.
    path: str = ""


def actions_at(snapshot: Snapshot, path: str, line: int, text: str) -> list[Offer | Fix]:
    """`text` is the file's, if it is open."""
    sources = snapshot.sources
    if not sources.requirements.requirements:
        return []
    actions: list[Offer | Fix] = [*_marker_fixes(sources, path, line)]
    actions += _watching(sources, path, line)
    for each in sources.requirements.requirements:
        if each.path == path and each.line == line:
            actions += _between_levels(snapshot, each.id)
            actions += _on_requirement(sources, each.id)
    if not (file := sources.codebase.files.get(path)):
        return actions
    # In a body they would light the bulb on every line.
    declaration = file.around(line)
    if declaration and _is_heading(line, declaration):
        end = code_end(path, declaration.full_name)
        actions += _repairs(sources, end)
        actions += _on_suggestions(snapshot, end, text)
        article = "another" if links_of_code(snapshot, end) else "a"
        actions.append(Offer(f"Link to {article} requirement…", "link", end.name))
        actions += _undos(sources, end)
        if _may_be_exempt(sources, end):
            actions.append(Offer("Exempt from tracing…", "exempt", end.name))
    # So would a field that nobody has decided on.
    for each_field in file.fields:
        if _is_heading(line, each_field):
            end = FieldEnd(path, each_field.full_name)
            actions += [*_repairs(sources, end), *_undos(sources, end)]
    return actions


def untraced_actions_at(
    view: View, path: str, line: int, text_of: Callable[[str], str]
) -> Iterator[Offer | Fix]:
    """`text_of` gives a file as the editor has it."""
    sources = view.snapshot.sources
    file = sources.codebase.files.get(path)
    for code in view.untraced.features([path]):
        # It may have moved since it was flagged.
        declaration = file.named(code.declaration.full_name) if file else None
        if not declaration or not _is_heading(line, declaration):
            continue
        if code.package:
            yield Offer(f"Put {code.package} out of scope", "exemptPackage", code.package)
        if new := new_requirement(sources, declaration, text_of):
            name, requirements_file, edit = new
            yield Fix(f"Write {name} for this code", [edit], requirements_file)


def _is_heading(line: int, element: Element) -> bool:
    return element.start.line <= line <= element.name_at.line


def _may_be_exempt(sources: Sources, end: CodeEnd) -> bool:
    is_decided = end in sources.evidence.exempt or end in sources.evidence.by_end
    return not is_decided and not sources.codebase.is_test(end.path)


def _marker_fixes(sources: Sources, path: str, line: int) -> Iterator[Fix]:
    """For an unknown id, and for an outdated revision."""
    if not (file := sources.codebase.files.get(path)):
        return
    evidence = sources.evidence
    unknown = {each.requirement for each in evidence.unknown_ids if each.path == path}
    names = UnknownNames(sources.requirements)
    meant = [
        (marker, names.nearest_id(marker.requirement))
        for marker in file.markers
        if marker.at.line == line and marker.requirement in unknown
    ]
    meant += [
        (marker, link.requirement)
        for link in evidence.links
        if link.end.path == path
        for marker in link.outdated_markers
        if marker.at.line == line
    ]
    for marker, name in meant:
        if name and marker.dialect not in (CONSTANT, SHORT_TAG):
            new = cited_name(sources.requirements.by_id[name])
            yield Fix(f"Change to {new}", [TextEdit(marker.at, new, marker.requirement)])


def _watching(sources: Sources, path: str, line: int) -> Iterator[Offer]:
    """On a marker that nobody watches, on its code's name, and on a child that names a parent."""
    unwatched = [each for each in sources.evidence.unwatched if each.state == "confirmed"]
    here = []
    for each in unwatched:
        place = place_of_link(sources, each)
        if place.path == path and line in (place.line, *(one.at.line for one in each.markers)):
            here.append(from_confirmed(sources, each))
    for link in here:
        yield _offer(f"Watch the link to {link.requirement}", "confirm", link)
    if here and len(unwatched) > 1:
        yield _offer(f"Watch all {len(unwatched):,} links", "watch", here[0])


def _repairs(sources: Sources, end: CodeEnd) -> Iterator[Offer]:
    for link in troubled_links(sources):
        if link.subject != end:
            continue
        what = link.requirement or "the exemption"
        yield Offer(f"Show what changed under {what}", "showChanges", link.name, link.requirement)
        if "confirm" in link.verbs:
            title = f"Confirm {what} again"
            if link.status == "broken":
                title = f"Move {what} here from {link.end.short_name}"
            yield _offer(title, "confirm", link)
        if len(fellows := suspect_with(link, sources)) > 1:
            yield _offer(
                f"Confirm all {len(fellows):,} links of this change again", "confirmAll", link
            )
        if link.status == "broken":
            yield _offer(f"Drop the broken link to {what}", "reject", link)


def _on_requirement(sources: Sources, name: str) -> Iterator[Offer]:
    assessment = sources.evidence.assessments.get(name)
    if assessment and assessment.trouble:
        yield Offer("Show what changed since its verdict", "showChanges", None, name)
    yield Offer(f"Assess {name}…", "assess", None, name)
    for refinement in sources.evidence.refinements:
        parent, child = refinement.requirement, refinement.end.id
        if refinement.state == "suspect" and name in (parent, child):
            yield Offer(
                f"Show what changed between {parent} and {child}", "showChanges", child, parent
            )
    # Code that is gone has no line to offer this on.
    for link in broken_links(sources, name):
        if not link.is_refinement:
            title = f"Drop the broken link to {link.end.short_name}"
            yield Offer(title, "reject", link.name, name, link.place.path)


def _on_suggestions(snapshot: Snapshot, end: CodeEnd, text: str) -> Iterator[Offer | Fix]:
    sources = snapshot.sources
    suggested = [link for link in links_of_code(snapshot, end) if not link.is_evidence]
    for link in suggested[:_MOST_SUGGESTIONS]:
        name = link.requirement
        yield _offer(f"Confirm {name}", "confirm", link)
        if edits := marker_edits(sources, sources.requirements.by_id[name], end, text):
            yield Fix(f"Confirm {name} with a marker", edits)
        yield _offer(f"Reject {name}", "reject", link)


def _undos(sources: Sources, end: CodeEnd) -> Iterator[Offer]:
    evidence = sources.evidence
    for link in evidence.by_end.get(end, ()):
        if not link.rests_on_text:
            name = link.requirement
            yield Offer(f"Undo the confirmation of {name}", "undo", end.name, name)
    for name, rejected in evidence.rejections:
        if rejected == end:
            yield Offer(f"Undo the rejection of {name}", "undo", end.name, name)
    if end in evidence.exempt:
        yield Offer("Undo the exemption", "undo", end.name)


def _between_levels(snapshot: Snapshot, name: str) -> Iterator[Offer]:
    def offer(title: str, verb: Verb, link: Link) -> Offer:
        other = f"{link.requirement} as its parent"
        if link.requirement == name:
            other = f"{link.name} as its child"
        return _offer(title.format(other), verb, link)

    sources = snapshot.sources
    for relatives in (links_to_parents(snapshot, name), links_to_children(snapshot, name)):
        suggested = [link for link in relatives if not link.is_evidence]
        for link in suggested[:_MOST_SUGGESTED_RELATIVES]:
            yield offer("Confirm {}", "confirm", link)
            yield offer("Reject {}", "reject", link)
    own = (each for each in sources.evidence.refinements if name in (each.requirement, each.end.id))
    for refinement in own:
        link = from_confirmed(sources, refinement)
        if "confirm" in link.verbs:
            yield offer("Confirm {} again", "confirm", link)
        if link.status == "broken":
            yield offer("Drop the broken link to {}", "reject", link)
        elif not refinement.rests_on_text:
            yield offer("Undo the confirmation of {}", "undo", link)
    rejected = (link for link in rejected_links(sources) if link.is_refinement)
    for link in (each for each in rejected if name in (each.requirement, each.name)):
        yield offer("Undo the rejection of {}", "undo", link)
    yield Offer("Link to a parent…", "link", name)


def _offer(title: str, verb: Verb, link: Link) -> Offer:
    return Offer(title, verb, link.name, link.requirement)
