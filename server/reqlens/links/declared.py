"""The links that text makes: markers in the code, and requirements' own references to it."""

from msgspec.structs import replace

from reqlens.base.problems import Finding, Underline
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, code_end
from reqlens.code.loader import is_java
from reqlens.code.model import CodeFile, Declaration, Marker
from reqlens.links.citations import UnknownNames
from reqlens.links.files import JavaPaths, is_sample
from reqlens.links.model import CodeLink, ConfirmedLink
from reqlens.requirements.model import CodeReference, RequirementSet

CodePair = tuple[str, CodeEnd]


def marked_links(
    codebase: Codebase, requirements: RequirementSet
) -> tuple[dict[CodePair, CodeLink], list[Finding]]:
    """Also the markers that name no requirement, or several."""
    links: dict[CodePair, CodeLink] = {}
    unknown: list[Finding] = []
    names = UnknownNames(requirements)
    for path in codebase.marked_paths:
        if is_sample(path):
            continue
        for marker in codebase.files[path].markers:
            cited = requirements.cited_as(marker.requirement)
            if not cited and _is_filtered_out(marker, requirements):
                continue
            if not cited or requirements.is_ambiguous(marker.requirement):
                unknown.append(_unknown_id(path, marker, names))
                continue
            end = code_end(path, marker.marked)
            role = marker.role or _role_in(path, codebase)
            for requirement in cited:
                link = links.get((requirement.id, end)) or ConfirmedLink(requirement.id, end)
                roles = link.roles if role in link.roles else (*link.roles, role)
                markers = (*link.markers, marker)
                links[requirement.id, end] = replace(link, roles=roles, markers=markers)
    return links, unknown


def add_references(
    links: dict[CodePair, CodeLink], codebase: Codebase, requirements: RequirementSet
) -> list[CodeLink]:
    """Returns the references to Java files that lead nowhere."""
    broken: list[CodeLink] = []
    paths = JavaPaths(codebase)
    for requirement in requirements.requirements:
        for reference in requirement.references:
            if end := _referenced(reference, codebase, paths):
                link = links.get((requirement.id, end)) or new_link(requirement.id, end, codebase)
                links[requirement.id, end] = replace(link, is_referenced=True)
            elif is_java(reference.path):
                end = code_end(reference.path, reference.keyword)
                link = ConfirmedLink(requirement.id, end, "broken", ("code",), ("impl",))
                broken.append(replace(link, is_referenced=True))
    return broken


def new_link(requirement: str, end: CodeEnd, codebase: Codebase) -> CodeLink:
    return ConfirmedLink(requirement, end, roles=(_role_in(end.path, codebase),))


def _role_in(path: str, codebase: Codebase) -> str:
    return "test" if codebase.is_test(path) else "impl"


def _is_filtered_out(marker: Marker, requirements: RequirementSet) -> bool:
    names = (marker.requirement, marker.requirement.removesuffix(f"~{marker.revision}"))
    return not requirements.filtered_out.isdisjoint(names)


def _unknown_id(path: str, marker: Marker, names: UnknownNames) -> Finding:
    return Finding(
        path,
        marker.at.line,
        "unknown-requirement",
        names.explain(marker.requirement),
        # Outside Java nothing tells a tag from an example of one, as in a template.
        severity="error" if is_java(path) else "warning",
        requirement=marker.requirement,
        subject_name=marker.marked,
        subject_path=path,
        underline=Underline(marker.requirement, marker.at.column, marker.at.wide),
    )


def _referenced(reference: CodeReference, codebase: Codebase, paths: JavaPaths) -> CodeEnd | None:
    """What a requirement's own pointer at Java code means, or None if nothing fits it."""
    for path in paths.meant_by(reference.path) if reference.path else codebase.java_paths:
        if reference.keyword:
            declaration = _with_keyword(codebase.files[path], reference.keyword)
        elif reference.line is not None:
            declaration = codebase.files[path].around(reference.line)
        else:
            return codebase.main_end(path)
        if declaration:
            return code_end(path, declaration.full_name)
    return None


def _with_keyword(file: CodeFile, keyword: str) -> Declaration | None:
    name = keyword.partition("(")[0].replace("#", ".").rpartition(".")[2]
    named = (each for each in file.declarations if each.name == name)
    containing = (
        each
        for each in file.declarations
        if keyword in f"{each.doc} {each.identifiers} {each.strings} {each.comments}"
    )
    return next(named, None) or next(containing, None)
