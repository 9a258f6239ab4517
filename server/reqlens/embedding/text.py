"""What the encoder sees: words, not syntax. Training and serving both come through here."""

import hashlib

from reqlens.base.words import split_words
from reqlens.code.model import Declaration

# Stands between the four fields of a code text. Prose never contains it.
FIELD_SEPARATOR = ";"

_MOST_DOC_WORDS = 24
_MOST_CODE_WORDS = 56


def code_text(declaration: Declaration) -> str:
    """The type's name; the declaration's own; the start of its comment; its other words."""
    owner, name = split_words(declaration.owner_name), split_words(declaration.name)
    doc = split_words(declaration.doc)[:_MOST_DOC_WORDS]
    lead = {*owner, *name, *doc}
    rest = dict.fromkeys(split_words(f"{declaration.identifiers} {declaration.strings}"))
    others = [word for word in rest if len(word) > 1 and word not in lead and not word.isdigit()]
    room = max(0, _MOST_CODE_WORDS - len(owner) - len(name) - len(doc))
    fields = (owner, name, doc, others[:room])
    return f"{FIELD_SEPARATOR} ".join(" ".join(field) for field in fields)


def code_text_key(declaration: Declaration) -> int:
    """Stands for `code_text`, and takes a tenth of the time."""
    each = declaration
    return text_key(
        f"{each.owner_name}\0{each.name}\0{each.doc}\0{each.identifiers} {each.strings}"
    )


def text_key(text: str) -> int:
    """A signed 64-bit integer."""
    digest = hashlib.sha256(text.encode(errors="replace")).digest()
    return int.from_bytes(digest[:8], signed=True)


def prose_text(text: str) -> str:
    """A requirement, one of its sentences, or a search."""
    return " ".join(split_words(text))
