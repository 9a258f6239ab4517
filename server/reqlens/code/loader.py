"""From a file's bytes to what it declares, for the workspace, its history and training alike."""

import hashlib
from functools import lru_cache

from msgspec.structs import replace

from reqlens.base.paths import path_patterns
from reqlens.base.problems import InputError
from reqlens.base.settings import Settings
from reqlens.base.text import Position, decode
from reqlens.code.java.parser import parse_java
from reqlens.code.java.test_code import is_test_code
from reqlens.code.markers import may_be_marked, openfasttrace_tags
from reqlens.code.model import CodeFile, Marker

MOST_FILE_BYTES = 5_000_000
TOO_LARGE = CodeFile(
    flaw=f"is larger than {MOST_FILE_BYTES // 10**6} MB and was not read; "
    "list it under `java.exclude`"
)

_patterns = lru_cache(maxsize=8)(path_patterns)


def is_java(path: str) -> bool:
    return path.endswith(".java")


def load_code(path: str, content: bytes | str, settings: Settings) -> CodeFile:
    """`content` is a saved file's bytes, or an editor's text. A bad file gets a `flaw`."""
    if len(content) > MOST_FILE_BYTES:
        return TOO_LARGE
    try:
        text = content if isinstance(content, str) else decode(content, settings.encoding)
        file = parse_java(text, settings.java.marker) if is_java(path) else _other_file(text)
    except InputError as error:
        if is_java(path) or isinstance(content, str):
            return CodeFile(flaw=str(error))
        file = CodeFile(fingerprint=_fingerprint(content))
    is_listed = _patterns(settings.java.tests).check_file(path).include
    return replace(file, is_test=is_test_code(path, file) if is_listed is None else is_listed)


def is_test_by_head(path: str, text: str, settings: Settings) -> bool:
    """For a Java file. Only its package and imports count, so the rest need not be parsed."""
    package = f"\n{text}".find("\npackage ")
    if package >= 0 and text.count("/*", 0, package) == text.count("*/", 0, package):
        last = max(package, text.rfind("\nimport "))
        text = text[package : text.find(";", last) + 1] + "\nclass A {}"
    return load_code(path, text, settings).is_test


def text_of_code(content: bytes, settings: Settings) -> str:
    """Empty for binary data."""
    try:
        return decode(content, settings.encoding)
    except InputError:
        return ""


def surely_unmarked(content: bytes, settings: Settings) -> bool:
    """Whether a Java file is text without a marker. This takes a fiftieth of a parse."""
    if settings.java.marker or b"\0" in content:
        return False
    return not may_be_marked(content)


def _other_file(text: str) -> CodeFile:
    """Without a grammar, all may matter but tags, blank lines and the ends of lines."""
    markers = []
    lines = []
    for number, line in enumerate(text.split("\n"), 1):
        unmarked = line
        for tag in openfasttrace_tags(line) if "->" in line else ():
            at = Position.after(number, line[: tag.offset])
            markers.append(Marker(tag.requirement, at, "", tag.dialect, tag.role, tag.revision))
            unmarked = unmarked.replace(line[slice(*tag.span)], "")
        is_just_a_tag = unmarked != line and not any(map(str.isalnum, unmarked))
        if unmarked.strip() and not is_just_a_tag:
            lines.append(unmarked.rstrip())
    content = "\n".join(lines).encode(errors="replace")
    return CodeFile(markers=tuple(markers), fingerprint=_fingerprint(content))


def _fingerprint(content: bytes) -> str:
    return "1:" + hashlib.sha256(content).hexdigest()[:16]
