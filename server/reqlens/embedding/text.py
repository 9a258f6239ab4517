"""What the encoder sees: words, not syntax. Training and serving both come through here."""

from reqlens.java.model import Declaration
from reqlens.words import split_words

_MOST_DOC_WORDS = 16
_MOST_CODE_WORDS = 40


def code_text(declaration: Declaration) -> str:
    """The type's name, the declaration's own, the start of its comment, then its other words."""
    names = split_words(f"{declaration.owner_name} {declaration.name}")
    doc = split_words(declaration.doc)[:_MOST_DOC_WORDS]
    lead = [*names, *doc]
    rest = dict.fromkeys(split_words(f"{declaration.identifiers} {declaration.strings}"))
    others = [word for word in rest if len(word) > 1 and word not in lead]
    return " ".join([*lead, *others][:_MOST_CODE_WORDS])


def prose_text(text: str) -> str:
    """A requirement, one of its sentences, or a search."""
    return " ".join(split_words(text))
