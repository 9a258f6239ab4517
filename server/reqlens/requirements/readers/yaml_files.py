"""YAML files, told apart by their name and shape."""

from reqlens.requirements.formats import DOORSTOP_SETTINGS
from reqlens.requirements.model import Requirement
from reqlens.requirements.readers import doorstop, reqstool
from reqlens.requirements.source import NoRequirementsError, Source
from reqlens.requirements.yaml_tree import parse_yaml


def read(source: Source) -> list[Requirement]:
    document = parse_yaml(source, source.text)
    if source.file.name == DOORSTOP_SETTINGS:
        return doorstop.read_document(source, document)
    if "requirements" in document.fields or document["metadata"]["urn"].text:
        return reqstool.read_requirements(source, document)
    if "cases" in document.fields:
        return reqstool.read_cases(source, "")
    if "text" in document.fields:
        return doorstop.read_item(source)
    raise NoRequirementsError(
        "it has neither reqstool's `requirements` nor a Doorstop item's `text`"
    )
