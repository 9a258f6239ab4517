"""Comments as plain prose."""

import re

# Later paragraphs explain details, and would drown what the code is for.
_MOST_CHARACTERS = 600

# These two begin with a line end, which is found far faster than the start of a line.
_FRAME = re.compile(r"\n[ \t]*(?:/\*+|//+|\*+(?!/))")
_BLOCK_TAG = re.compile(r"\n\s*@(\w+)")
_END = re.compile(r"\*\**/")
_MARKUP = re.compile(r"<pre>.*?(?:</pre>|$)|</?[a-zA-Z][^<>]*>|\{@\w+|&#?\w+;|[{}#]", re.DOTALL)


def prose_of(comment: str) -> str:
    """The description, or what `@return` says if there is none. Other tags name no purpose."""
    unframed = _FRAME.sub("\n", "\n" + comment[: 3 * _MOST_CHARACTERS])
    description, *tags = _BLOCK_TAG.split(_END.sub("", unframed))
    if not description.strip():
        description = dict(zip(tags[::2], tags[1::2], strict=True)).get("return", "")
    return " ".join(_MARKUP.sub(" ", description).split())[:_MOST_CHARACTERS]
