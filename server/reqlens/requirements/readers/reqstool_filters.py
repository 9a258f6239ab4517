"""Which imported requirements reqstool's `filters` select."""

import regex

from reqlens.requirements.limits import UnreadableError
from reqlens.requirements.model import Requirement
from reqlens.requirements.yaml_tree import YamlValue

_TERM = regex.compile(
    r"""ids\s*(?P<sign>==|!=)\s*
    (?:/(?P<pattern>(?:\\.|[^/\\])*)/ | "(?P<id>[^"]*)" (?:\s*,\s*"(?P<id>[^"]*)")*)""",
    regex.VERBOSE,
)
_MOST_SECONDS = 1


def is_selected(requirement: Requirement, filters: YamlValue) -> bool:
    own = filters[requirement.scope.removesuffix(":")]
    names = {requirement.id, requirement.scope + requirement.id}

    def verdicts(kind: str) -> list[bool]:
        listed, custom = own["requirement_ids"][kind].items, own["custom"][kind]
        return [each.text in names for each in listed] + [_holds(e, names) for e in custom.items]

    return not any(verdicts("excludes")) and any(verdicts("includes") or [True])


def _holds(expression: YamlValue, names: set[str]) -> bool:
    """For one such as `ids == "A", "B" or not ids == /C.*/`."""

    def judged(term: regex.Match[str]) -> str:
        matches = not names.isdisjoint(term.captures("id")) or any(
            regex.match(pattern, name, timeout=_MOST_SECONDS)
            for pattern in term.captures("pattern")
            for name in names
        )
        return f" {matches == (term['sign'] == '==')} "

    try:
        words = regex.findall(r"\w+|\S", _TERM.sub(judged, expression.text))[::-1]
        result = _value(words)
        if words:
            raise ValueError(words)
    except (ValueError, IndexError, RecursionError, TimeoutError, regex.error) as error:
        raise UnreadableError("this `custom` filter is not valid", expression.line) from error
    return result


def _value(words: list[str]) -> bool:
    """It takes words off the end. As in reqstool, each operator takes all to its right."""
    word = words.pop()
    if word == "not":
        return not _value(words)
    left = _value(words) if word == "(" else bool(("False", "True").index(word))
    if word == "(" and words.pop() != ")":
        raise ValueError(words)
    if not words or words[-1] not in ("and", "or"):
        return left
    operator, right = words.pop(), _value(words)
    return (left and right) if operator == "and" else (left or right)
