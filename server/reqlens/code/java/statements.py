"""A method as a list of short lines, for a reader who pays by the word. It is not exact."""

import re
from collections.abc import Sequence

from reqlens.base.text import shorten
from reqlens.code.model import Declaration

_LONGEST_ANNOTATION, _LONGEST_STATEMENT = 90, 200
_STRING_OR_COMMENTS = re.compile(r'"(?:[^"\\\n]|\\.)*"|(?P<comments>//.*(?:\n\s*//.*)*)')
_HEAD = re.compile(r"\)[^(){]*\{|^\w+\s*\{")
_STATEMENT_END = re.compile(r"(?:(?<=[;{}])|(?<=\*/))\s*\n")
_GUARD = re.compile(r"if\b.*\n(?:throw|return)\b.*\n\}")
_SAYS_NOTHING = re.compile(
    r"@(?:Override|SuppressWarnings|Tag|Parameter|Api(?!Operation))"
    r"|\w*(?i:log(?:ger)?)\.(?:trace|debug|fine\w*|info)\("
)


def statements_of(method: Declaration, lines: Sequence[str]) -> list[str]:
    """Its annotations and its body. Its full name tells the signature."""
    above = "\n".join(lines[method.start.line - 1 : method.name_at.line - 1])
    annotations = (each for each in re.split(r"(?m)^\s*(?=@)", above) if each.startswith("@"))
    found = [_flat(each, _LONGEST_ANNOTATION) for each in annotations]
    if method.has_body:
        text = "\n".join(lines[method.name_at.line - 1 : method.last_line])
        text = _STRING_OR_COMMENTS.sub(_closed, text[method.name_at.column :])
        body = _HEAD.split(text, maxsplit=1)[-1].rpartition("}")[0]
        found += [_flat(each, _LONGEST_STATEMENT) for each in _STATEMENT_END.split(body)]
    return _with_guards_whole([each for each in found if each and not _SAYS_NOTHING.match(each)])


def _with_guards_whole(lines: list[str]) -> list[str]:
    """A `throw` or an early `return` means little without its condition."""
    joined: list[str] = []
    for line in lines:
        joined.append(line)
        if _GUARD.fullmatch("\n".join(joined[-3:])):
            joined[-3:] = [" ".join(joined[-3:])]
    return joined


def _closed(match: re.Match[str]) -> str:
    """Once lines are joined, a line comment would seem to take in the code after it."""
    if not match["comments"]:
        return match[0]
    words = re.sub(r"(?m)^\s*//+", "", match[0]).strip()
    return f"/* {words} */" if words else ""


def _flat(text: str, width: int) -> str:
    flat = " ".join(text.split()).replace(" .", ".").replace('" + "', "")
    return shorten(flat.removeprefix("final "), width)
