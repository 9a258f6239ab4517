"""Pairs from a project's manuals, the nearest thing to requirements that most projects have."""

import re
from collections.abc import Iterator, Mapping

from reqlens.code.model import Declaration
from reqlens.embedding.text import prose_text
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.pairs import Pair, code_pair, word_count

_DOCUMENT = re.compile(r"\.(?:md|adoc|rst|html?)$|(?:xdocs?|docs?|docbook)/.*\.xml$")
_NOT_A_MANUAL = re.compile(
    r"(?i)licen[sc]e|notice|contribut|conduct|author|change|release|history|/test/|_[a-z]{2}(?:_\w\w)?\."
)
_CODE = re.compile(
    r"```.*?```|^-{4}$.*?^-{4}$|<!--.*?-->|<(pre|source|script|style|programlisting)\b.*?</\1>",
    re.DOTALL | re.MULTILINE,
)
_MARKED_HEADING = re.compile(
    r'<(?:h\d|title)[^<>]*>([^<>]*)|<(?:sub)?section name="([^"]*)"[^<>]*>|^(.+)\n[=~-]{5,}$',
    re.MULTILINE,
)
_BREAK = re.compile(r"</?(?:p|para|li|td|div|property)\b[^<>]*>")
_MARKUP = re.compile(r"<[^<>]*>|&#?\w+;|\]\([^()]*\)|\b\w+:+[^\s\[]*\[")
_TYPE_NAME = re.compile(r"\b(?:[A-Z][a-z]+){2,}\b")
_FEWEST_PARAGRAPH_WORDS = 10


def is_manual(path: str) -> bool:
    return bool(_DOCUMENT.search(path)) and not _NOT_A_MANUAL.search(path)


def manual_pairs(
    project: str, text: str, types: Mapping[str, Declaration], cleaner: Cleaner
) -> Iterator[Pair]:
    """Each paragraph with the heading or paragraph before it, and with the types that it names."""
    before = ""
    for block in _blocks(text):
        if block.startswith(("#", "=")):
            before = cleaner.split(block.lstrip("#= "))[0]
        elif _is_prose(block):
            summary, description = cleaner.split(block)
            if before:
                yield Pair(project, "prose", before, "", prose_text(f"{summary} {description}"))
            before = summary
            named = [name for name in dict.fromkeys(_TYPE_NAME.findall(block)) if name in types]
            for name in named[:2]:
                # With the name left in, matching it would be all there is to learn.
                prose = cleaner.split(block.replace(name, " "))
                yield code_pair(project, "mention", prose, types[name], [])


def _blocks(text: str) -> list[str]:
    text = _MARKED_HEADING.sub(r"\n\n# \1\2\3\n\n", _CODE.sub("\n\n", text))
    text = re.sub(r"(?m)^[#=]+ .*$", r"\n\g<0>\n", _MARKUP.sub(" ", _BREAK.sub("\n\n", text)))
    return [" ".join(block.split()) for block in re.split(r"\n\s*\n", text)]


def _is_prose(block: str) -> bool:
    plain_words = sum(word.isalpha() and word.isascii() for word in block.split())
    is_sentences = plain_words >= max(_FEWEST_PARAGRAPH_WORDS, 0.6 * word_count(block))
    return is_sentences and "icense" not in block
