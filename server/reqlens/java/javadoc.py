"""Comments as plain prose."""

import re

# Later paragraphs explain details, and would drown what the code is for.
_MOST_CHARACTERS = 600

_FRAME = re.compile(r"^[ \t]*(?:/\*+|//+|\*+(?!/))|\*+/", re.MULTILINE)
_BLOCK_TAG = re.compile(r"^\s*@(\w+)", re.MULTILINE)
_MARKUP = re.compile(r"<pre>.*?(?:</pre>|$)|</?[a-zA-Z][^<>]*>|\{@\w+|&#?\w+;|[{}#]", re.DOTALL)


def prose_of(comment: str) -> str:
    """The description, or what `@return` says if there is none. Other tags name no purpose."""
    description, *tags = _BLOCK_TAG.split(_FRAME.sub("", comment[: 3 * _MOST_CHARACTERS]))
    if not description.strip():
        description = dict(zip(tags[::2], tags[1::2], strict=True)).get("return", "")
    return " ".join(_MARKUP.sub(" ", description).split())[:_MOST_CHARACTERS]
