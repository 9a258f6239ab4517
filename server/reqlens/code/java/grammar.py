"""Parses Java, also where it is newer than tree-sitter's grammar."""

import re

import tree_sitter_java
from tree_sitter import Language, Node, Parser

from reqlens.code.java.tokens import COMMENT, LITERAL

JAVA = Language(tree_sitter_java.language())

# What the grammar rejects is hidden from it. Every byte keeps its place, so whoever reads the
# real source at a node's offsets misses nothing.
_GAPS = re.compile(
    rb"""%b | %b
    | (?P<varargs> (?: @[\w.]++ (?:\s*+\([^()]*+\))? \s*+ ){1,9} ) (?=\.\.\.)
    | \b import \s++ (?P<module> module ) (?=\s++\w)
    | \b case \s++ (?P<final> final ) \b
    | (?<=\s_) (?P<patterns> (?: \s*+,\s*+ [\w.]++ \s++ _ )++ ) (?=\s*+(?:->|:|when\b))
    | \b new \s++ [\w.]++
    | (?<![\w.@]) (?P<record> (?:\w++\.)++ ) (?=[A-Z]\w*+ (?:<[^()]{0,200}>)? \s*+\()
    | (?<![\w.]) (?P<constructor> super|this ) (?=\s*+\()
    """.replace(b"%b | %b", b"(?-x:%b|%b)" % (LITERAL, COMMENT)),
    re.VERBOSE | re.DOTALL,
)


def syntax_tree(source: bytes) -> Node:
    root = Parser(JAVA).parse(source).root_node
    if root.has_error and (bridged := _GAPS.sub(_bridge, source)) != source:
        return Parser(JAVA).parse(bridged).root_node
    return root


def _bridge(match: re.Match[bytes]) -> bytes:
    if not (gap := match.lastgroup):
        return match[0]
    # After other statements, `super(…)` passes as the call of a method.
    hidden = b"_" * len(match[gap]) if gap == "constructor" else re.sub(rb"[^\n]", b" ", match[gap])
    return match[0][: match.start(gap) - match.start()] + hidden
