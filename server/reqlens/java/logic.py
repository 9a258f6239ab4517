"""Tells a body with logic from boilerplate that nobody would write a requirement for."""

import re

_OBJECT_METHODS = {("equals", 1), ("hashCode", 0), ("toString", 0)}
_MOST_TOKENS_OF_BOILERPLATE = 600

# These patterns read tokens joined by spaces, with each literal replaced by `0`.
_VALUE = r"(?:- )?[\w$]+(?: \. [\w$]+)*"
_ARGUMENTS = rf"\( (?:{_VALUE}(?: , {_VALUE})* )?\)"
# Null checks, defensive copies and empty containers hand a value on without deciding anything.
_WRAPPER = (
    r"(?:[\w$]+ \. )?(?:requireNonNull|checkNotNull|copyOf|unmodifiable\w+|ofNullable|empty\w*|of)"
    r"|new [\w$]+(?: < [^()]*>)?"
)
_PLAIN = rf"(?:{_VALUE}|(?:{_WRAPPER}) {_ARGUMENTS})"
_ASSIGNMENT = rf"{_VALUE} = {_PLAIN} ; "
_METHOD = re.compile(
    rf"\{{ (?:(?:{_ASSIGNMENT})?(?:return {_PLAIN} ; )?"
    rf"|throw new UnsupportedOperationException {_ARGUMENTS} ; )\}}"
)
_CONSTRUCTOR = re.compile(
    rf"\{{ (?:(?:this|super) \( [^;]*\) ; )?"
    rf"(?:{_ASSIGNMENT}|(?:{_WRAPPER}) {_ARGUMENTS} ; |throw [^;]*; )*\}}"
)


def has_logic(name: str, arity: int, is_constructor: bool, body: list[bytes]) -> bool:
    if not body or (name, arity) in _OBJECT_METHODS:
        return False
    if len(body) > (_MOST_TOKENS_OF_BOILERPLATE if is_constructor else 40):
        return True
    text = b" ".join([b"0" if token[0] in b"\"'" else token for token in body])
    return not (_CONSTRUCTOR if is_constructor else _METHOD).fullmatch(
        text.decode(errors="replace")
    )
