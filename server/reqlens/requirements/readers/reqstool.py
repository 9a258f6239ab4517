"""reqstool: `requirements.yml`, and the verification cases by which tests cite it."""

from functools import partial

from msgspec.structs import replace

from reqlens.requirements.model import Requirement
from reqlens.requirements.source import Source
from reqlens.requirements.yaml_tree import YamlValue, parse_yaml

_REQUIREMENTS_FILE = "requirements.yml"
_CASES_FILE = "software_verification_cases.yml"


def read_requirements(source: Source, document: YamlValue) -> list[Requirement]:
    urn = document["metadata"]["urn"].text
    scope = f"{urn}:" if urn else ""
    requirements = []
    for item in document["requirements"].items:
        if item["id"].text:
            requirements.append(_requirement(source, item, scope))
        else:
            source.report_missing_id(item.line, item["title"].text or item.text)
    if (cases := source.file.with_name(_CASES_FILE)).exists():
        source.include(cases, partial(read_cases, scope=scope))
    return requirements + _imported(source, document)


def read_cases(source: Source, scope: str) -> list[Requirement]:
    """Make each case's id another name of the requirements that it verifies."""
    for case in parse_yaml(source, source.text)["cases"].items:
        name = case["id"].text
        if not name:
            source.report_missing_id(case.line, case["title"].text)
            continue
        for target in case["requirement_ids"].items:
            cited = target.text if ":" in target.text else scope + target.text
            source.amend(target.line, cited, partial(_with_aliases, names=(name, scope + name)))
    return []


def _requirement(source: Source, item: YamlValue, scope: str) -> Requirement:
    texts = (item[name].text for name in ("description", "text", "rationale"))
    return Requirement(
        id=item["id"].text,
        title=item["title"].text,
        text="\n\n".join(filter(None, texts)),
        path=source.path,
        line=item.line,
        last_line=item.last_line,
        parents=tuple(parent.text for parent in item["references"]["requirement_ids"].items),
        status=item["lifecycle"]["state"].text,
        expects_code=item["implementation"].text in ("", "in-code"),
        aliases=(scope + item["id"].text,) if scope else (),
        scope=scope,
    )


def _imported(source: Source, document: YamlValue) -> list[Requirement]:
    imported: list[Requirement] = []
    for kind, entries in document["imports"].fields.items():
        for entry in entries.items:
            path = entry["path"].text
            if kind == "local" and "${" not in path:
                imported += source.include(source.file.parent / path / _REQUIREMENTS_FILE, _read)
            else:
                message = f"this {kind} import is not fetched; name a copy of it in reqlens.toml"
                source.report(entry.line, "partial-export", message, "warning")
    # What the filters leave out is another service's to implement.
    return [
        item if _is_selected(item, document["filters"]) else replace(item, expects_code=False)
        for item in imported
    ]


def _is_selected(requirement: Requirement, filters: YamlValue) -> bool:
    lists = filters[requirement.scope.removesuffix(":")]["requirement_ids"]
    names = {requirement.id, requirement.scope + requirement.id}
    includes, excludes = (
        {item.text for item in lists[key].items} for key in ("includes", "excludes")
    )
    return not names & excludes and (not includes or bool(names & includes))


def _read(source: Source) -> list[Requirement]:
    return read_requirements(source, parse_yaml(source, source.text))


def _with_aliases(requirement: Requirement, names: tuple[str, ...]) -> Requirement:
    return replace(requirement, aliases=tuple(dict.fromkeys((*requirement.aliases, *names))))
