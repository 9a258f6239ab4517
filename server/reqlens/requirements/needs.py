"""What Sphinx-Needs means by a need's fields, in a directive and in `needs.json` alike."""

import re
from collections.abc import Mapping

# Projects name their own link types. These point upwards; `blocks` or `tests` do not.
PARENT_FIELD = re.compile(
    r"(?:links|parent_needs|(?:\w+_)?(?:satisfies|implements|specifies|refines|fulfill?s|derives))"
)
_TEST_TYPE = re.compile(r"(?<![a-z])test(?:s|case)?(?![a-z])")
# Sphinx-Needs makes up an id for a need of these types that has none.
_USUAL_TYPES = frozenset({"req", "requirement", "spec", "story", "need", "feature", "item"})


def is_test_type(kind: str) -> bool:
    return _TEST_TYPE.search(kind.lower()) is not None


def declared_need(directive: str, options: Mapping[str, str]) -> dict[str, str] | None:
    """A block's `declared`, or None if the directive is no need."""
    if not options.get("id") and directive not in _USUAL_TYPES:
        return None
    links = ",".join(value for name, value in options.items() if PARENT_FIELD.fullmatch(name))
    return {
        "id": options.get("id", ""),
        "type": directive,
        "status": options.get("status", ""),
        # A link can carry a condition in brackets.
        "parents": re.sub(r"\[[^\[\]]*\]", "", links),
        "text": "\n\n".join(value for name, value in options.items() if _is_text(name, value)),
    }


def _is_text(name: str, value: str) -> bool:
    is_list = name == "tags" or PARENT_FIELD.fullmatch(name)
    return not is_list and value.count(" ") > value.count(",") + 1
