"""reqstool: `requirements.yml`, and the verification cases by which tests cite it."""

from functools import partial

from msgspec.structs import replace

from reqlens.requirements.file import RequirementFile
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers.reqstool_filters import is_selected
from reqlens.requirements.yaml_tree import YamlValue, parse_yaml

_REQUIREMENTS_FILE = "requirements.yml"
_CASES_FILE = "software_verification_cases.yml"


def read_requirements(file: RequirementFile, document: YamlValue) -> list[Requirement]:
    urn = document["metadata"]["urn"].text
    scope = f"{urn}:" if urn else ""
    requirements = []
    for item in document["requirements"].items:
        if item["id"].text:
            requirements.append(_requirement(file, item, scope))
        else:
            file.report_missing_id(item.line, item["title"].text or item.text)
    if (cases := file.disk_path.with_name(_CASES_FILE)).exists():
        file.include(cases, partial(read_cases, scope=scope))
    return requirements + _imported(file, document)


def read_cases(file: RequirementFile, scope: str) -> list[Requirement]:
    """Make each case's id another name of the requirements that it verifies."""
    for case in parse_yaml(file, file.text)["cases"].items:
        name = case["id"].text
        if not name:
            file.report_missing_id(case.line, case["title"].text)
            continue
        for entry in case["requirement_ids"].items:
            cited = entry.text if ":" in entry.text else scope + entry.text
            file.amend(entry.line, cited, partial(_with_aliases, names=(name, scope + name)))
    return []


def _requirement(file: RequirementFile, item: YamlValue, scope: str) -> Requirement:
    texts = (item[name].text for name in ("description", "text", "rationale"))
    return Requirement(
        id=item["id"].text,
        title=item["title"].text,
        text="\n\n".join(text for text in texts if text),
        path=file.path,
        line=item.line,
        last_line=item.last_line,
        parents=tuple(parent.text for parent in item["references"]["requirement_ids"].items),
        status=item["lifecycle"]["state"].text,
        expects_code=item["implementation"].text in ("", "in-code"),
        aliases=(scope + item["id"].text,) if scope else (),
        scope=scope,
    )


def _imported(file: RequirementFile, document: YamlValue) -> list[Requirement]:
    imported: list[Requirement] = []
    for kind, entries in document["imports"].fields.items():
        for entry in entries.items:
            path = entry["path"].text
            if kind == "local" and "${" not in path:
                imported += file.include(file.disk_path.parent / path / _REQUIREMENTS_FILE, _read)
            else:
                message = f"this {kind} import is not fetched; make it a local import of a copy"
                # Not the whole entry, since a URL may hold a password.
                name = entry["artifact_id"].text or entry["package"].text or path
                key = f"{kind} {name} {entry['url'].text.rpartition('/')[2]}".strip()
                file.report(entry.line, "partial-export", message, "warning", key)
    # What the filters leave out is another service's to implement.
    return [
        item if is_selected(item, document["filters"]) else replace(item, expects_code=False)
        for item in imported
    ]


def _read(file: RequirementFile) -> list[Requirement]:
    return read_requirements(file, parse_yaml(file, file.text))


def _with_aliases(requirement: Requirement, names: tuple[str, ...]) -> Requirement:
    return replace(requirement, aliases=tuple(dict.fromkeys((*requirement.aliases, *names))))
