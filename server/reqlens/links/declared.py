"""The links that text makes: markers in the code, and requirements' own references to it."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from reqlens.base.problems import Finding, Underline
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, code_end
from reqlens.code.java.constants import value_of_constant
from reqlens.code.loader import is_java
from reqlens.code.markers import CONSTANT, SHORT_TAG
from reqlens.code.model import Marker
from reqlens.links.citations import UnknownNames
from reqlens.links.files import JavaPaths, is_sample, is_source, uses_openfasttrace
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
    paths = JavaPaths(codebase)
    for path, marker in _markers_that_count(codebase, requirements):
        name = marker.requirement
        if marker.dialect == CONSTANT:
            name = value_of_constant(name, path, codebase.texts, paths.namesakes) or name
        cited = requirements.cited_as(name)
        if not cited and not requirements.filtered_out.isdisjoint(
            [name, name.removesuffix(f"~{marker.revision}")]
        ):
            continue
        if not cited or requirements.is_ambiguous(name):
            unknown.append(_unknown_id(path, marker, names.explain(name)))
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


def _markers_that_count(
    codebase: Codebase, requirements: RequirementSet
) -> Iterator[tuple[str, Marker]]:
    # In other projects `[[a:1]]` is just a comment.
    has_short_tags = uses_openfasttrace(requirements)
    for path in codebase.marked_paths:
        if not is_sample(path):
            markers = codebase.files[path].markers
            yield from (
                (path, each) for each in markers if has_short_tags or each.dialect != SHORT_TAG
            )


def _unknown_id(path: str, marker: Marker, message: str) -> Finding:
    return Finding(
        path,
        marker.at.line,
        "unknown-requirement",
        message,
        severity="error" if is_source(path) else "warning",
        requirement=marker.requirement,
        subject_name=marker.marked,
        subject_path=path,
        underline=Underline(marker.requirement, marker.at.column, marker.at.wide),
    )


def _referenced(reference: CodeReference, codebase: Codebase, paths: JavaPaths) -> CodeEnd | None:
    """What a requirement's own pointer at Java code means, or None if nothing fits it."""
    for path in paths.meant_by(reference.path) if reference.path else codebase.java_paths:
        if reference.keyword:
            end = _with_keyword(path, reference.keyword, codebase)
        elif reference.line is not None:
            end = _around(path, reference.line, codebase)
        else:
            end = codebase.main_end(path)
        if end:
            return end
    return None


def _with_keyword(path: str, keyword: str, codebase: Codebase) -> CodeEnd | None:
    """The declaration of that name, else that around the first line with these whole words."""
    name = keyword.partition("(")[0].replace("#", ".").rpartition(".")[2]

    def search() -> CodeEnd | None:
        text = codebase.texts.read(path)
        if name not in text:
            return None
        if named := [each for each in codebase.files[path].declarations if each.name == name]:
            return code_end(path, named[0].full_name)
        if not (found := re.search(rf"(?<!\w){re.escape(keyword)}(?!\w)", text)):
            return None
        line = text.count("\n", 0, found.start()) + 1
        return _around(path, line, codebase) or codebase.main_end(path)

    return codebase.texts.remember((keyword, path), codebase.texts.digest_of(path), search)


def _around(path: str, line: int, codebase: Codebase) -> CodeEnd | None:
    declaration = codebase.files[path].around(line)
    return code_end(path, declaration.full_name) if declaration else None
