"""The words of each declaration of a file, by where in it they stand."""

from array import array

from msgspec import Struct

from reqlens.java.model import Declaration, JavaFile
from reqlens.ranking.terms import matchable_words

FIELDS = ("name", "owner", "doc", "body", "strings")


class FileWords(Struct, frozen=True, array_like=True, gc=False):
    """Packed, because a large workspace has millions of words."""

    # The distinct words, joined by spaces.
    words: str
    # Unsigned 32-bit integers: every word as its index above, by declaration and then by field,
    indices: bytes
    # and how many words each field of each declaration has.
    lengths: bytes


def words_of(file: JavaFile) -> FileWords:
    found: list[str] = []
    lengths = array("I")
    for declaration in file.declarations:
        for text in _field_texts(declaration):
            words = matchable_words(text) if text else []
            found += words
            lengths.append(len(words))
    index = {word: number for number, word in enumerate(dict.fromkeys(found))}
    indices = array("I", map(index.__getitem__, found))
    return FileWords(" ".join(index), indices.tobytes(), lengths.tobytes())


def _field_texts(declaration: Declaration) -> tuple[str, ...]:
    strings = f"{declaration.strings} {declaration.comments}".strip()
    return (
        declaration.name,
        declaration.owner_name,
        declaration.doc,
        declaration.identifiers,
        strings,
    )
