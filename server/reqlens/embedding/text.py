"""What the encoder sees: words, not syntax. Training and serving both come through here."""

import hashlib

from reqlens.base.words import split_words
from reqlens.code.model import Declaration

# Stands between the four fields of a code text. Prose never contains it.
FIELD_SEPARATOR = ";"

_MOST_DOC_WORDS = 24
_MOST_CODE_WORDS = 56


# A declaration's type, its name, its comment, and its identifiers and strings.
CodeWords = tuple[str, str, str, str]


def code_words(declaration: Declaration) -> CodeWords:
    others = f"{declaration.identifiers} {declaration.strings}"
    return declaration.owner_name, declaration.name, declaration.doc, others


def code_text(declaration: Declaration) -> str:
    return text_of(*code_words(declaration))


def code_text_key(declaration: Declaration) -> int:
    """Stands for `code_text`, and takes a tenth of the time."""
    return text_key("\0".join(code_words(declaration)))


def text_of(owner_name: str, own_name: str, comment: str, other_words: str) -> str:
    """The type's name; the declaration's own; the start of its comment; its other words."""
    owner, name = split_words(owner_name), split_words(own_name)
    doc = split_words(comment)[:_MOST_DOC_WORDS]
    lead = {*owner, *name, *doc}
    rest = dict.fromkeys(split_words(other_words))
    others = [word for word in rest if len(word) > 1 and word not in lead and not word.isdigit()]
    room = max(0, _MOST_CODE_WORDS - len(owner) - len(name) - len(doc))
    fields = (owner, name, doc, others[:room])
    return f"{FIELD_SEPARATOR} ".join(" ".join(field) for field in fields)


def text_key(text: str) -> int:
    """A signed 64-bit integer."""
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], signed=True)


def prose_text(text: str) -> str:
    """A requirement, one of its sentences, or a search."""
    return " ".join(split_words(text))
