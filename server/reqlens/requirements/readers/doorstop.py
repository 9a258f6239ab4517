"""Doorstop: a folder with `.doorstop.yml`, and one file for each item."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from reqlens.requirements.formats import DOORSTOP_SETTINGS, natural_order
from reqlens.requirements.markdown_blocks import FRONT_MATTER, markdown_to_text
from reqlens.requirements.model import CodeReference, Requirement
from reqlens.requirements.source import Expectation, NoRequirementsError, Source
from reqlens.requirements.yaml_tree import YamlValue, parse_yaml

_SKIP_FILE = ".doorstop.skip"
_HEADER = re.compile(r"\s*# +(.*)")
_FILE_NAME = re.compile(r"[\w/.-]+\.java")


def read_document(source: Source, document: YamlValue) -> list[Requirement]:
    folder = source.file.parent
    files = sorted(_item_files(folder, document["settings"]["prefix"].text), key=natural_order)
    if (folder / _SKIP_FILE).exists() and source.expectation is not Expectation.NAMED:
        # No other reader is to take them either.
        source.reading.files.update(dict.fromkeys(map(source.reading.spell, files)))
        raise NoRequirementsError(f"{_SKIP_FILE} excludes its folder")
    return [item for file in files for item in source.include(file, read_item)]


def read_item(source: Source) -> list[Requirement]:
    if source.file.suffix == ".md":
        front = FRONT_MATTER.match(source.text)
        item = parse_yaml(source, "\n" + front[1] if front else "")
        text = source.text[front.end() if front else 0 :]
        heading = _HEADER.match(text)
        header, text = (
            (heading[1], text[heading.end() :]) if heading else (item["header"].text, text)
        )
    else:
        item = parse_yaml(source, source.text)
        header, text = item["header"].text, item["text"].text
    if item["active"].is_false:
        return []
    links = (link.text or next(iter(link.fields), "") for link in item["links"].items)
    requirement = Requirement(
        id=source.file.stem,
        title=" ".join(header.split()),
        text=markdown_to_text(text),
        path=source.path,
        line=1,
        last_line=source.last_line,
        parents=tuple(filter(None, links)),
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
        for file in (Path(parent, name) for name in names):
            has_prefix = bool(prefix) and file.stem.startswith(prefix)
            is_id = has_prefix or re.fullmatch(r"[^\W\d][\w.-]*\d", file.stem)
            if is_id and file.suffix in (".yml", ".yaml", ".md"):
                yield file


def _references(item: YamlValue) -> Iterator[CodeReference]:
    for reference in item["references"].items:
        if path := reference["path"].text:
            yield CodeReference(path.replace("\\", "/"), keyword=reference["keyword"].text)
    if ref := item["ref"].text:
        yield CodeReference(ref) if _FILE_NAME.fullmatch(ref) else CodeReference("", keyword=ref)
