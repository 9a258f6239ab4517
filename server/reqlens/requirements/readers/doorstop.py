"""Doorstop: a folder with `.doorstop.yml`, and one file for each item."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from reqlens.requirements.documents.markdown import FRONT_MATTER, markdown_to_text
from reqlens.requirements.file import Expectation, NoRequirementsError, RequirementFile
from reqlens.requirements.formats import DOORSTOP_SETTINGS, natural_order
from reqlens.requirements.model import CodeReference, Requirement
from reqlens.requirements.yaml_tree import YamlValue, parse_yaml

_SKIP_FILE = ".doorstop.skip"
_HEADER = re.compile(r"\s*# +(.*)")
_FILE_NAME = re.compile(r"[\w/.-]+\.java")


def read_document(file: RequirementFile, document: YamlValue) -> list[Requirement]:
    folder = file.disk_path.parent
    disk_paths = sorted(_item_files(folder, document["settings"]["prefix"].text), key=natural_order)
    if (folder / _SKIP_FILE).exists() and file.expectation is not Expectation.NAMED:
        # No other reader is to take them either.
        file.reading.files.update(dict.fromkeys(map(file.reading.path_of, disk_paths)))
        raise NoRequirementsError(f"{_SKIP_FILE} excludes its folder")
    return [item for disk_path in disk_paths for item in file.include(disk_path, read_item)]


def read_item(file: RequirementFile) -> list[Requirement]:
    if file.disk_path.suffix == ".md":
        front = FRONT_MATTER.match(file.text)
        item = parse_yaml(file, "\n" + front[1] if front else "")
        text = file.text[front.end() if front else 0 :]
        header = item["header"].text
        if heading := _HEADER.match(text):
            header = heading[1]
            text = text[heading.end() :]
    else:
        item = parse_yaml(file, file.text)
        header = item["header"].text
        text = item["text"].text
    if item["active"].is_false:
        return []
    links = (link.text or next(iter(link.fields), "") for link in item["links"].items)
    requirement = Requirement(
        id=file.disk_path.stem,
        title=" ".join(header.split()),
        text=markdown_to_text(text),
        path=file.path,
        line=1,
        last_line=file.last_line,
        parents=tuple(link for link in links if link),
        status=item["status"].text,
        kind=item["type"].text,
        expects_code=not item["normative"].is_false,
        references=tuple(_references(item)),
    )
    return [requirement]


def _item_files(folder: Path, prefix: str) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [
            name for name in folders if not Path(parent, name, DOORSTOP_SETTINGS).exists()
        ]
        for disk_path in (Path(parent, name) for name in names):
            has_prefix = bool(prefix) and disk_path.stem.startswith(prefix)
            is_id = has_prefix or re.fullmatch(r"[^\W\d][\w.-]*\d", disk_path.stem)
            if is_id and disk_path.suffix in (".yml", ".yaml", ".md"):
                yield disk_path


def _references(item: YamlValue) -> Iterator[CodeReference]:
    for reference in item["references"].items:
        if path := reference["path"].text:
            yield CodeReference(path.replace("\\", "/"), keyword=reference["keyword"].text)
    if ref := item["ref"].text:
        yield CodeReference(ref) if _FILE_NAME.fullmatch(ref) else CodeReference("", keyword=ref)
