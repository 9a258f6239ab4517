"""The words of each declaration of a file, by where in it they stand."""

from array import array
from itertools import islice

from msgspec import Struct

from reqlens.code.model import CodeFile, Declaration
from reqlens.ranking.terms import matchable_words

FIELDS = ("name", "owner", "doc", "body", "strings")
_MOST = 2**16 - 1


class FileWords(Struct, frozen=True, array_like=True, gc=False):
    """Packed, because a large workspace has millions of words."""

    # The distinct words, joined by spaces.
    words: str
    # Unsigned 16-bit integers: every word as its index above, by declaration and then by field,
    indices: bytes
    # and how many words each field of each declaration has.
    lengths: bytes


def words_of(file: CodeFile) -> FileWords:
    found: list[str] = []
    lengths, index = array("H"), dict[str, int]()
    for declaration in file.declarations:
        for text in _field_texts(declaration):
            words = matchable_words(text)[:_MOST] if text else []
            # Only a table of generated names has more distinct words than 16 bits can count.
            words = [word for word in words if index.setdefault(word, len(index)) < _MOST]
            found += words
            lengths.append(len(words))
    indices = array("H", map(index.__getitem__, found))
    return FileWords(" ".join(islice(index, _MOST)), indices.tobytes(), lengths.tobytes())


def _field_texts(declaration: Declaration) -> tuple[str, ...]:
    strings = f"{declaration.strings} {declaration.comments}".strip()
    return (
        declaration.name,
        declaration.owner_name,
        declaration.doc,
        declaration.identifiers,
        strings,
    )
