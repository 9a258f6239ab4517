"""The names under which a test's results appear.

Surefire writes a method's name. Gradle writes only what JUnit displays, such as `[2] 5`.
"""

import re
from functools import cached_property, lru_cache

from reqlens.code.java.annotations import Annotations
from reqlens.code.model import Declaration

_TEST = re.compile(r"\w*Test|Test(?:Factory|Template)|Theory|Property|Example")
_FIXTURE = re.compile(r"(?:Before|After)\w*|setUp|tearDown")
# As in `lock`, `lock(int)[2]`, `lock{int}[2]` and `lock[0: x=1]`.
_METHOD = re.compile(r"([\w$]+)(?:[({]([^)}]*)[)}].*|[(\[].*)?")
_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_PATTERNS = {
    "ParameterizedTest": "[{index}] {arguments}",
    "RepeatedTest": "repetition {currentRepetition} of {totalRepetitions}",
}
_SENTENCE_PARTS = re.compile(r", | -?> ")


class Named:
    """A method or a class in test code."""

    def __init__(self, declaration: Declaration, annotations: Annotations) -> None:
        self.declaration = declaration
        self.is_disabled = "Disabled" in annotations
        self.is_fixture = any(map(_FIXTURE.fullmatch, [*annotations, declaration.name]))
        self.is_test = declaration.kind == "method" and not self.is_fixture
        self.is_test &= any(map(_TEST.fullmatch, annotations)) or _is_junit_3(declaration)
        self._annotations = annotations
        self._display = " ".join((annotations.get("DisplayName", {}).get("value") or "").split())
        self._parameters = _simple_types(declaration.full_name.partition("(")[2][:-1])

    @property
    def has_unknown_names(self) -> bool:
        """Whether a result of any name can be its own, as with a dynamic test."""
        if "DisplayName" in self._annotations and not self._display:
            return True
        return self.is_test and "Test" not in self._annotations and not self._invocation

    def fit(self, name: str) -> int:
        """How closely a result's name names it. 0 if it does not."""
        if self._display and name == self._display:
            return 3
        if (method := _METHOD.fullmatch(name)) and method[1] == self.declaration.name:
            return 3 if _simple_types(method[2] or "") == self._parameters else 2
        is_shown = self.is_test or not self.declaration.is_method
        return int(is_shown and not self._generated.isdisjoint(_before_generation(name)))

    def invocation_number(self, name: str) -> str | None:
        """None unless it can be the name of one of several runs. "" if that has no number."""
        found = self._invocation and self._invocation.fullmatch(_unquoted(name))
        return found.groupdict().get("number") or "" if found else None

    def quotes(self, name: str) -> bool:
        """Whether the name begins with a text in its body."""
        first = name.split()[:2]
        return bool(first) and set(first) <= set(self.declaration.strings.split())

    @cached_property
    def _generated(self) -> set[str]:
        name = self.declaration.name
        names = [self._display] if self._display else [name, name + self._parameters]
        return set(map(_letters, names)) - {""}

    @cached_property
    def _invocation(self) -> re.Pattern[str] | None:
        kind = next((each for each in _PATTERNS if each in self._annotations), None)
        if not kind or not (written := self._annotations[kind].get("name", _PATTERNS[kind])):
            return None
        spaced = re.escape(self.declaration.name).replace("_", "[_ ]")
        display = re.escape(_unquoted(self._display)) or rf"{spaced} ?\(.*?\)"
        pattern = ""
        for at, part in enumerate(_PLACEHOLDER.split(_unquoted(written))):
            if not at % 2:
                pattern += re.escape(part).replace(r"\ ", " ?")
            elif part in ("index", "currentRepetition") and "<number>" not in pattern:
                pattern += r"(?P<number>\d+)"
            else:
                pattern += display if part == "displayName" else ".*?"
        if "<number>" not in pattern and not _letters(pattern):
            return None
        # A project's settings can put the display name in front of every run's.
        return re.compile(f"(?:{display}.{{0,3}}?)?{pattern}")


@lru_cache(maxsize=1)
def _before_generation(name: str) -> list[str]:
    """A generator of display names can change spaces and case, and put the class in front."""
    ends = (name[part.end() :] for part in _SENTENCE_PARTS.finditer(name))
    return [*map(_letters, [name, *ends])]


def _is_junit_3(method: Declaration) -> bool:
    return method.name.startswith("test") and method.visibility == "public" and not method.arity


def _simple_types(parameters: str) -> str:
    return re.sub(r"[\w$]+[.$](?=\w)|\s", "", parameters.replace("...", "[]"))


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _unquoted(text: str) -> str:
    """A pattern is a message format, which drops some apostrophes and keeps others."""
    return " ".join(text.replace("'", "").split())
