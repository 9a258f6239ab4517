"""Tells a body with logic from boilerplate that nobody would write a requirement for."""

import re

_OBJECT_METHODS = {("equals", 1), ("hashCode", 0), ("toString", 0)}
_MOST_TOKENS_OF_A_CONSTRUCTOR, _MOST_TOKENS_OF_A_METHOD = 600, 40

# These patterns read the name and the body's tokens, joined by spaces, with `0` for each literal.
# A name is all but ASCII's signs. Said the other way round, it takes 0.1 s to compile.
_NAME = r"[^\x00-#%-/:-@\[-^`{-\x7f]+"
_VALUE = rf"(?:- )?{_NAME}(?: \. {_NAME})*"
_ARGUMENTS = rf"\( (?:{_VALUE}(?: , {_VALUE})* )?\)"
_TYPE = rf"{_VALUE}(?: < [^()]*>)?"
# Null checks, defensive copies and empty containers hand a value on without deciding anything.
_WRAPPER = (
    rf"(?:{_NAME} \. )?"
    r"(?:requireNonNull|checkNotNull|copyOf|unmodifiable\w+|ofNullable|empty\w*|of)"
    rf"|new {_TYPE}"
)
_PLAIN = rf"(?:\( {_TYPE} \) )?(?:{_VALUE}|(?:{_WRAPPER}) {_ARGUMENTS})"
_ASSIGNMENT = rf"{_VALUE} = {_PLAIN} ; "
# What an accessor does with a container, or with the object that holds the value for it.
_ACCESS = rf"(?:! )?{_VALUE} \. (?:(?:get|set|is)(?:[A-Z]\w*)?|size|add|addAll|put) {_ARGUMENTS}"
# A wrapper or an overload that passes its call on.
_FORWARDING = rf"(?:{_VALUE} \. )?(?P=own) {_ARGUMENTS}"
_STEP = rf"(?:{_ACCESS}|{_FORWARDING})"
_METHOD = re.compile(
    rf"(?P<own>\S+) \{{ (?:(?:{_ASSIGNMENT}|{_STEP} ; )?(?:return {_PLAIN} ; )?"
    rf"|return {_STEP} ; |throw new {_TYPE} {_ARGUMENTS} ; )\}}"
)
_CONSTRUCTOR = re.compile(
    rf"\S+ \{{ (?:(?:this|super) \( [^;]*\) ; )?"
    rf"(?:{_ASSIGNMENT}|(?:{_WRAPPER}) {_ARGUMENTS} ; |throw [^;]*; )*\}}"
)


def has_logic(name: str, arity: int, is_constructor: bool, body: list[bytes]) -> bool:
    if not body or (name, arity) in _OBJECT_METHODS:
        return False
    if len(body) > (_MOST_TOKENS_OF_A_CONSTRUCTOR if is_constructor else _MOST_TOKENS_OF_A_METHOD):
        return True
    text = b" ".join([b"0" if token[0] in b"\"'" else token for token in body])
    pattern = _CONSTRUCTOR if is_constructor else _METHOD
    return not pattern.fullmatch(f"{name} {text.decode(errors='replace')}")
