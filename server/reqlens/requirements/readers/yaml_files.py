"""YAML files, told apart by their name and shape."""

from reqlens.requirements.file import NoRequirementsError, RequirementFile
from reqlens.requirements.formats import DOORSTOP_SETTINGS
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers import doorstop, reqstool
from reqlens.requirements.yaml_tree import parse_yaml


def read(file: RequirementFile) -> list[Requirement]:
    document = parse_yaml(file, file.text)
    if file.disk_path.name == DOORSTOP_SETTINGS:
        return doorstop.read_document(file, document)
    if "requirements" in document.fields or document["metadata"]["urn"].text:
        return reqstool.read_requirements(file, document)
    if "cases" in document.fields:
        return reqstool.read_cases(file, "")
    if "text" in document.fields:
        return doorstop.read_item(file)
    raise NoRequirementsError(
        "it has neither reqstool's `requirements` nor a Doorstop item's `text`"
    )
