"""Java tokens, and the facts that follow from them alone.

Users store fingerprints, so these come from a lexer of our own: an update of the grammar can
never change one.
"""

import hashlib
import re

# Raise this whenever the same code would get another fingerprint, and keep the old algorithm.
FINGERPRINT_VERSION = 1

SEPARATOR = b"\0"

# Spelt out, since a set of plain ranges is tested much faster than `\w` or `\s`.
_NAME, _SPACE = rb"[0-9A-Za-z_$\x80-\xff]++", rb"[\t-\r ]*+"
COMMENT = rb"//[^\n]*|/\*[^*]*+\*++(?:[^/][^*]*+\*++)*+/"
LITERAL = rb'"""(?:\\.|[^\\])*?"""|"(?:[^"\\\n]++|\\.)*+"|\'(?:\\.|[^\'\\\n])*\''
# `>` always stands alone, so `List<List<T>>` and `List<List<T> >` are the same tokens.
_OPERATOR = rb"\+\+|--|&&|\|\||::|->|\.\.\.|<<=?|[-+*/%&|^!=<]=|\S"
# Taking white space along, and trying the commonest tokens first, each halves the time.
_TOKEN = re.compile(
    rb"%b(?:%b|([(),;{}]|%b|%b|%b|\Z))" % (_SPACE, COMMENT, _NAME, LITERAL, _OPERATOR), re.DOTALL
)
_COMMENTS = re.compile(rb"%b|(%b)" % (LITERAL, COMMENT), re.DOTALL)
# The compiler reads these even in a comment, so they can end one and hide code behind it.
_ESCAPED_DELIMITER = re.compile(rb"\\\\|\\u+00(0[aAdD]|2[aAfF])")

_KEYWORD_TEXT = b"""
    abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for if implements import instanceof int interface long
    native new null package private protected public record return short static strictfp super
    switch synchronized this throw throws transient true try var void volatile while yield
    Override SuppressWarnings String Object
"""
_KEYWORDS = frozenset(_KEYWORD_TEXT.split())
_IDENTIFIER_STARTS = frozenset(
    byte for byte in range(256) if byte > 127 or chr(byte).isalpha() or chr(byte) in "_$"
)
_QUOTE = ord('"')
_CALL_SIGNS = frozenset({b"(", b"::", b"new"})


def tokenize(source: bytes) -> list[bytes]:
    """The tokens of UTF-8 source with LF line ends, without its comments."""
    if b"\\u" in source:
        source = _ESCAPED_DELIMITER.sub(_unescape, source)
    tokens = list(filter(None, _TOKEN.findall(source)))
    if b'"""' in source:
        return [_unindent(token) if token.startswith(b'"""') else token for token in tokens]
    return tokens


def fingerprint(tokens: list[bytes]) -> str:
    return f"{FINGERPRINT_VERSION}:{hashlib.sha256(SEPARATOR.join(tokens)).hexdigest()[:16]}"


def identifiers_and_strings(tokens: list[bytes]) -> tuple[bytes, bytes]:
    distinct = dict.fromkeys(tokens)
    identifiers = [t for t in distinct if t[0] in _IDENTIFIER_STARTS and t not in _KEYWORDS]
    strings = b" ".join([token for token in distinct if token[0] == _QUOTE])
    return b" ".join(identifiers), re.sub(rb'\\.|"|%\w', b" ", strings) if strings else b""


def comments_in(source: bytes) -> bytes:
    if b"//" not in source and b"/*" not in source:
        return b""
    return b"\n".join(filter(None, _COMMENTS.findall(source)))


def calls_in(tokens: list[bytes]) -> bytes:
    """What the tokens call, in the notation of `Declaration.calls`."""
    calls = {}
    padded = [b"", b"", *tokens, b""]
    for at in [at for at, token in enumerate(padded) if token in _CALL_SIGNS]:
        token, before, after = padded[at], padded[at - 1], padded[at + 1]
        if token == b"new":
            calls[b"+" + (padded[at - 2] if before == b"::" else _created_type(padded, at))] = True
        elif token == b"::":
            calls[b"." + after] = after != b"new"
        elif before and before[0] in _IDENTIFIER_STARTS and before not in _KEYWORDS:
            qualified = padded[at - 2] in (b".", b">") and padded[at - 3] != b"this"
            calls[b"." + before if qualified else before] = padded[at - 2] not in (b"new", b"@")
    return b" ".join([call for call, real in calls.items() if real])


def _created_type(tokens: list[bytes], at: int) -> bytes:
    """The last part of the dotted name after `new`."""
    at += 1
    while at + 2 < len(tokens) and tokens[at + 1] == b".":
        at += 2
    return tokens[at]


def _unescape(escape: re.Match[bytes]) -> bytes:
    return bytes.fromhex(escape[1].decode()).replace(b"\r", b"\n") if escape[1] else escape[0]


def _unindent(text_block: bytes) -> bytes:
    """Drop the white space that the compiler drops, since formatters move text blocks."""
    lines = [line.rstrip() for line in text_block.split(b"\n")[1:]]
    if not lines:
        return text_block
    indent = min(len(line) - len(line.lstrip()) for line in lines if line)
    return b"\n".join([b'"""', *(line[indent:] for line in lines)])
