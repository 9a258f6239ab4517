"""Judges by the start of a file whether it is a specification, where its name does not say."""

import os
import re
import stat
from functools import lru_cache
from pathlib import Path

from reqlens.requirements import vocabulary
from reqlens.requirements.file import Expectation
from reqlens.requirements.patterns import lazy
from reqlens.requirements.vocabulary import fold

SAMPLED_SUFFIXES = (
    ".md", ".markdown", ".adoc", ".asciidoc", ".rst", ".txt", ".csv", ".tsv", ".docx", ".xlsx",
)  # fmt: skip

_SAMPLE_BYTES = 16_000
# Office's XML is mostly markup.
_OFFICE_PARTS = {".docx": "word/document.xml", ".xlsx": "xl/sharedStrings.xml"}
_OFFICE_BYTES = 40 * _SAMPLE_BYTES
_LEAST_ITEMS = 3
_ID = lazy(
    r"\n[^\w\n]{0,12}(?:\d[\d.]* )?([A-Z]{1,6}(?:[-_][A-Z]{1,8})?[-_ ]?)(\d[\d.]*)\b(?=(.*\n*.*))"
)
_HEADING_OVER_SHALL = lazy(r"\n[#=]+ [A-Z][-_A-Z]{1,20}-\d{1,3}\b.*\n+.*\b(?:shall|SHALL)\b")
_KNOWN_PREFIX = lazy(r"(?:REQ|N?FR|RN?F|SRS|UC|US|HU)(?![A-Z])")
_NEED = lazy(r"\n\.\. \w+::.*\n(?: +:.*\n){0,9} +:id:")
# The root of OpenFastTrace's XML.
_SPECDOCUMENT = lazy(
    r"(?:[\s\ufeff]|<\?[^>]*>|<!DOCTYPE[^>]*>|<!--(?:(?!-->)[\s\S])*-->)*<(?:\w+:)?specdocument[\s>]"
)
_KIND_OF_DOCUMENT = (
    rf"(?:{vocabulary.SPECIFICATION}|{vocabulary.STORY}|requirements? (?:specification|document)"
    rf"|(?:functional|product) requirements|(?:de|des|dei) {vocabulary.REQUIREMENT}"
    r"|需求(?:规格说明书?|文档|说明书?)|要件定義書?|요구 ?사항(?: 명세서)?)"
)
# On the first line: alone, or set apart from the product's name.
_TITLE = lazy(
    rf"\W*(?:[^\n]{{1,60}}[-–—:] "
    rf"|especifica\w+ |software |system )?(?:software )?{_KIND_OF_DOCUMENT}"
    r"(?:\W*\n| ?[-–—:(]| for )"
)
_SHALL = lazy(
    r"\n[^\w\n]{0,8}[\d. ]*(?:The \w+(?: \w+)? (?:shall|SHALL) |As an? [^\n.]{1,60}\bI want )"
)


def expectation_by_content(disk_path: str) -> Expectation | None:
    """By its title, else its wording, else its ids, in falling order of certainty."""
    try:
        status = os.lstat(disk_path)
        if stat.S_ISREG(status.st_mode):
            return _judge(disk_path, status.st_mtime_ns, status.st_size)
    # Nothing says that this file is ours, so whatever is wrong with it is not our concern.
    except Exception:
        return None
    return None


def is_openfasttrace_xml(disk_path: Path) -> bool:
    return disk_path.suffix.lower() == ".xml" and bool(
        expectation_by_content(os.path.realpath(disk_path))
    )


@lru_cache(maxsize=1 << 15)
def _judge(disk_path: str, *_version: int) -> Expectation | None:
    text = "\n" + _sample(Path(disk_path))
    if disk_path.lower().endswith(".xml"):
        return Expectation.LIKELY if _SPECDOCUMENT.match(text) else None
    if _TITLE.match(fold(text[:400])):
        return Expectation.LIKELY
    if len(_SHALL.findall(text)) >= _LEAST_ITEMS:
        return Expectation.POSSIBLE
    series: dict[str, set[str]] = {}
    for prefix, number, rest in _ID.findall(text):
        if _KNOWN_PREFIX.match(prefix) or re.search(vocabulary.DUTY, rest, re.IGNORECASE):
            series.setdefault(prefix, set()).add(number)
    has_ids = any(len(numbers) >= _LEAST_ITEMS for numbers in series.values())
    is_defining = has_ids or _NEED.search(text) or _HEADING_OVER_SHALL.search(text)
    return Expectation.SAMPLED if is_defining else None


def _sample(disk_path: Path) -> str:
    if part := _OFFICE_PARTS.get(disk_path.suffix.lower()):
        from zipfile import ZipFile

        with ZipFile(disk_path) as archive, archive.open(part) as member:
            xml = member.read(_OFFICE_BYTES).decode(errors="replace")
        return re.sub(r"<[^<>]*>", "", re.sub(r"</(?:w:p|si)>", "\n", xml))
    with disk_path.open("rb") as file:
        data = file.read(_SAMPLE_BYTES)
    is_wide = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    return data.decode("utf-16" if is_wide else "utf-8", errors="replace").replace("\r", "")
