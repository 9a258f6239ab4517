"""From a file's bytes to what it declares, for the workspace, its history and training alike."""

import hashlib
import re
from functools import lru_cache

from msgspec.structs import replace

from reqlens.base.paths import path_patterns
from reqlens.base.problems import InputError
from reqlens.base.settings import Settings
from reqlens.base.text import Position, decode
from reqlens.code.java.parser import TEST_IMPORT, parse_java
from reqlens.code.java.test_code import is_test_code
from reqlens.code.java.tokens import COMMENT
from reqlens.code.markers import as_marker, may_be_marked, openfasttrace_tags
from reqlens.code.model import CodeFile

MOST_FILE_BYTES = 5_000_000
TOO_LARGE = CodeFile(
    flaw=f"is larger than {MOST_FILE_BYTES // 10**6} MB and was not read; "
    "list it under `java.exclude`"
)

# Each matches a block of code, else a comment, else some other text of a line.
_FENCED = r"^[ \t]*(?P<fence>%s)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z)"
_MARKDOWN = re.compile(
    _FENCED % "```|~~~" + r"|`[^`\n]*`|^    .*|(?P<comment><!--(?s:.*?)(?:-->|\Z))|[^`<\n]+|.",
    re.MULTILINE,
)
_PROSE = {
    "md": _MARKDOWN,
    "markdown": _MARKDOWN,
    "rst": re.compile(r"(?P<comment>^\.\. (?!.*::).*)|.+", re.MULTILINE),
    "adoc": re.compile(_FENCED % r"----|\.\.\.\." + r"|(?P<comment>^//.*)|.+", re.MULTILINE),
}

_GAP = rf"(?:\s++|{COMMENT.decode()})*+"
_HEAD = re.compile(rf"{_GAP}package\s++([\w.]++);(?:{_GAP}(?:import\s[^;]*+)?;)*+")

_patterns = lru_cache(maxsize=8)(path_patterns)


def is_java(path: str) -> bool:
    return path.endswith(".java")


def load_code(path: str, content: bytes | str, settings: Settings) -> CodeFile:
    """`content` is a saved file's bytes, or an editor's text. A bad file gets a `flaw`."""
    if len(content) > MOST_FILE_BYTES:
        return TOO_LARGE
    try:
        text = content if isinstance(content, str) else decode(content, settings.encoding)
        file = parse_java(text, settings.java.marker) if is_java(path) else _other_file(path, text)
    except InputError as error:
        if is_java(path) or isinstance(content, str):
            return CodeFile(flaw=str(error))
        file = CodeFile(fingerprint=_fingerprint(content))
    return replace(file, is_test=_is_test(path, file, settings))


def is_test_by_head(path: str, text: str, settings: Settings) -> bool:
    """For a Java file. Only its package and imports count, so most need not be parsed."""
    if not (head := _HEAD.match(text)):
        return load_code(path, text, settings).is_test
    has_import = bool(TEST_IMPORT.search(head[0].encode(errors="replace")))
    return _is_test(path, CodeFile(package=head[1], imports_test_framework=has_import), settings)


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


def _is_test(path: str, file: CodeFile, settings: Settings) -> bool:
    is_listed = _patterns(settings.java.tests).check_file(path).include
    return is_test_code(path, file) if is_listed is None else is_listed


def _other_file(path: str, text: str) -> CodeFile:
    """Without a grammar, all may matter but tags, blank lines and the ends of lines."""
    markers = []
    lines = []
    searched = _comments_of_prose(path, text).split("\n")
    for number, (line, part) in enumerate(zip(text.split("\n"), searched, strict=True), 1):
        unmarked = line
        for tag in openfasttrace_tags(part):
            markers.append(as_marker(tag, Position.after(number, line[: tag.offset]), ""))
            unmarked = unmarked.replace(line[slice(*tag.span)], "")
        is_just_a_tag = unmarked != line and not any(map(str.isalnum, unmarked))
        if unmarked.strip() and not is_just_a_tag:
            lines.append(unmarked.rstrip())
    content = "\n".join(lines).encode(errors="replace")
    return CodeFile(markers=tuple(markers), fingerprint=_fingerprint(content))


def _comments_of_prose(path: str, text: str) -> str:
    """The text with all else blanked, since in prose a tag is an example. Other text is whole."""
    if not (pattern := _PROSE.get(path.rpartition(".")[2].lower())):
        return text
    return pattern.sub(lambda found: found["comment"] or re.sub(".", " ", found[0]), text)


def _fingerprint(content: bytes) -> str:
    return "1:" + hashlib.sha256(content).hexdigest()[:16]
