"""The value of a constant that an annotation names, as in `@Requirements(Ids.LOCKOUT)`."""

import re
from collections.abc import Callable, Iterable

from reqlens.code.texts import Texts

_STRING_CONSTANT = re.compile(r'//.*|/\*(?s:.*?)\*/|([\w$]+)\s*=\s*"([^"\n]+)"\s*[;,]')
_STATIC_IMPORT = re.compile(r"import\s+static\s+([\w.$]+)\.([\w$]+|\*)\s*;")


def value_of_constant(
    written: str, path: str, texts: Texts, paths_named: Callable[[str], list[str]]
) -> str | None:
    """`paths_named` gives the files with a name. None unless there is exactly one value."""
    qualifier, _, name = written.rpartition(".")

    def values_in(paths: Iterable[str]) -> set[str]:
        found = (_declared_in(each, texts)[0] for each in paths)
        return {value for constants in found for constant, value in constants if constant == name}

    imports = _declared_in(path, texts)[1]
    owners = [qualifier] if qualifier else [each for each, one in imports if one in (name, "*")]
    parts = (part for each in owners for part in each.split("."))
    elsewhere = values_in(each for part in parts for each in paths_named(f"{part}.java"))
    here = values_in([path])
    values = (elsewhere or here) if qualifier else (here or elsewhere)
    return values.pop() if len(values) == 1 else None


def _declared_in(path: str, texts: Texts) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """Its string constants, and its static imports."""

    def search() -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        text = texts.read(path)
        return _STRING_CONSTANT.findall(text), _STATIC_IMPORT.findall(text)

    return texts.remember(("constants", path), texts.digest_of(path), search)
