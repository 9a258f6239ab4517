"""Says what is wrong with a setting in the user's words, not in the parser's."""

import json
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

import msgspec
from msgspec import inspect

from reqlens.base.text import shorten

_ADVICE = {
    r"Invalid value \(at end": "a value or a closing bracket is missing",
    "Invalid value": 'put text in straight quotation marks, as in name = "text"',
    "Unescaped|Invalid hex|Escaped char": "write / in a path, or put the text in 'single quotes'",
    "Cannot (?:overwrite|declare|redefine)|Duplicate": "it is given twice",
    "Unclosed|Unterminated|Illegal char": "a comma, a bracket or a quotation mark is missing",
    "": "write name = value, or a [section]",
}
_KINDS = {
    inspect.StrType: "text in quotation marks",
    inspect.BoolType: "true or false",
    inspect.IntType: "a whole number",
    inspect.VarTupleType: 'a list such as ["a", "b"]',
    inspect.StructType: "a section, with settings of its own",
}


def explain_syntax(error: Exception, text: str) -> str:
    lines = text.rstrip().split("\n")
    place = re.search(r"at line (\d+)", str(error))
    number = min(int(place[1]), len(lines)) if place else len(lines)
    advice = next(words for start, words in _ADVICE.items() if re.match(start, str(error)))
    if "\N{NO-BREAK SPACE}" in lines[number - 1].partition('"')[0]:
        advice = "it has a no-break space; type an ordinary one"
    return f"line {number}, `{shorten(lines[number - 1], 60)}`: {advice}"


def explain_content(error: Exception, table: Mapping[str, Any], shape: type) -> str:
    kinds = dict(_settings_of(inspect.type_info(shape)))
    # Where each value has the right form, the error is a section's own, and reads well.
    own = str(error).partition(" - at `$")[0]
    return next(_faults(table, shape, kinds), own)


def _settings_of(kind: inspect.Type, prefix: str = "") -> Iterator[tuple[str, inspect.Type]]:
    for field in kind.fields if isinstance(kind, inspect.StructType) else ():
        yield prefix + field.encode_name, field.type
        yield from _settings_of(field.type, f"{prefix}{field.encode_name}.")


def _faults(
    table: Mapping[str, Any], shape: type, kinds: Mapping[str, inspect.Type], prefix: str = ""
) -> Iterator[str]:
    types = {field.encode_name: field.type for field in msgspec.structs.fields(shape)}
    for key, value in table.items():
        name = prefix + key
        if key not in types:
            yield f"unknown setting `{shorten(name, 60)}`{_meant(key, prefix, kinds)}"
        elif isinstance(kinds[name], inspect.StructType) and isinstance(value, Mapping):
            yield from _faults(value, types[key], kinds, name + ".")
        else:
            try:
                msgspec.convert(value, types[key])
            except msgspec.ValidationError:
                given = shorten(json.dumps(value, ensure_ascii=False, default=str), 60)
                yield f"`{name}` must be {_described(kinds[name])}, not {given}"


def _meant(key: str, prefix: str, kinds: Mapping[str, inspect.Type]) -> str:
    """It is misspelt, or stands in the wrong section."""
    own_section_last = sorted(kinds, key=lambda name: name.rpartition(".")[0] == prefix[:-1])
    by_key = {name.rpartition(".")[2]: name for name in own_section_last}
    for match in get_close_matches(key.lower(), by_key, n=1, cutoff=0.7):
        section = by_key[match].rpartition(".")[0]
        place = f" under [{section}]" if section else ", above the first [section]"
        return f"; did you mean `{match}`{place if section != prefix[:-1] else ''}?"
    return ""


def _described(kind: inspect.Type) -> str:
    match kind:
        case inspect.UnionType():
            return " or ".join(map(_described, kind.types))
        case inspect.LiteralType():
            return " or ".join(map(json.dumps, kind.values))
        case inspect.FloatType(ge=least, le=most):
            return "a number" if None in (least, most) else f"a number from {least:g} to {most:g}"
    return _KINDS.get(type(kind), "something else")
