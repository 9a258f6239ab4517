"""What ranking needs of one file. Workers make it, so this module loads no numpy."""

import zlib
from array import array
from itertools import chain, count, islice
from math import log1p

from msgspec import Struct, msgpack

from reqlens.code.helpers import entry_points
from reqlens.code.model import CodeFile, Declaration
from reqlens.code.packed import unpacked
from reqlens.embedding.text import code_text_key
from reqlens.ranking.terms import matchable_words

# Where in a declaration a word stands.
FIELDS = ("name", "owner", "doc", "body", "strings")
# What a declaration is like, whatever is asked of it.
TRAITS = (
    "size", "is_private", "is_generated", "has_logic", "is_constructor", "is_exception",
    "is_of_object", "is_accessor",
)  # fmt: skip

# These name every field of their type, and so match whatever is said of it.
_OF_OBJECT = frozenset({"equals", "hashCode", "toString"})
_MOST_WORDS = 2**16 - 1


class FileTerms(Struct, frozen=True, array_like=True, gc=False):
    """Packed, because a large workspace has millions of words."""

    # The distinct words, joined by spaces.
    words: str
    # Unsigned 16-bit integers: every word as its index above, by declaration and then by field,
    indices: bytes
    # and how many words each field of each declaration has.
    lengths: bytes
    # The rest is by declaration. 32-bit floats, in the order of TRAITS.
    traits: bytes
    # Signed 64-bit integers: the key of its encoder text, or 0 if it is not ranked.
    text_keys: bytes
    # Unsigned 32-bit integers, which tell the declarations that an edit changed.
    versions: bytes
    # Unsigned 32-bit integers, as `entry_points` gives them.
    entry_points: bytes


def is_ranked(declaration: Declaration) -> bool:
    """A nested type is found through its methods and the type around it."""
    return declaration.is_method or not declaration.owner


def terms_of(file: CodeFile) -> FileTerms:
    declarations = file.declarations
    fields = [matchable_words(text) for each in declarations for text in _field_texts(each)]
    index = dict(zip(dict.fromkeys(chain.from_iterable(fields)), count(), strict=False))
    # Only a table of generated names has more distinct words than 16 bits can count.
    if len(index) > _MOST_WORDS or max(map(len, fields), default=0) > _MOST_WORDS:
        fields = [[w for w in words[:_MOST_WORDS] if index[w] < _MOST_WORDS] for words in fields]
    text_keys = [code_text_key(each) if is_ranked(each) else 0 for each in declarations]
    return FileTerms(
        words=" ".join(islice(index, _MOST_WORDS)),
        indices=array("H", map(index.__getitem__, chain.from_iterable(fields))).tobytes(),
        lengths=array("H", map(len, fields)).tobytes(),
        traits=array("f", chain.from_iterable(map(_traits, declarations))).tobytes(),
        text_keys=array("q", text_keys).tobytes(),
        versions=array("I", map(_version, declarations)).tobytes(),
        entry_points=array("I", entry_points(declarations)).tobytes(),
    )


def packed_terms(files: list[bytes]) -> list[bytes]:
    """From `PackedFile.data` to MessagePack, which goes between processes faster than a pickle."""
    return [msgpack.encode(terms_of(unpacked(each))) for each in files]


def _field_texts(each: Declaration) -> tuple[str, ...]:
    return each.name, each.owner_name, each.doc, each.identifiers, f"{each.strings} {each.comments}"


def _traits(each: Declaration) -> tuple[float, ...]:
    return (
        log1p(each.token_count),
        each.visibility == "private",
        each.is_generated,
        each.has_logic,
        each.kind == "constructor",
        each.name.endswith(("Exception", "Error")),
        each.name in _OF_OBJECT,
        each.has_body and not each.has_logic and each.name.startswith(("get", "set", "is")),
    )


def _version(each: Declaration) -> int:
    return zlib.crc32(f"{each.fingerprint}{each.doc}{each.comments}".encode(errors="replace"))
