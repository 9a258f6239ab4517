"""Pairs from the comments in Java source."""

import re
from collections.abc import Iterator

import msgspec

from reqlens.base.settings import Settings
from reqlens.base.text import unify_line_ends
from reqlens.code.loader import load_code
from reqlens.code.model import CodeFile, Declaration
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.pairs import Pair, code_pair

# A type's comment describes its main methods, not each of its helpers.
_METHODS_PER_OVERVIEW = 3
_NOT_A_DESCRIPTION = re.compile(
    r"\b(?:TODO|FIXME|NOPMD|NOSONAR|NLS|[Cc]opyright|[Ll]icensed)\b|[;=]"
)


class SearchNetRow(msgspec.Struct):
    """What is used of a row of CodeSearchNet."""

    repo: str
    code: str
    docstring: str
    language: str = "java"


def comment_pairs(project: str, text: str, file: CodeFile, cleaner: Cleaner) -> Iterator[Pair]:
    lines = text.split("\n")
    written = [each for each in file.declarations if not each.is_generated]
    for declaration in written:
        if declaration.doc and "TODO" not in declaration.doc:
            prose = cleaner.split(declaration.doc)
            hidden = msgspec.structs.replace(declaration, doc="")
            yield code_pair(project, "javadoc", prose, hidden, lines)
            members = [each for each in written if each.owner == declaration.full_name]
            for method in weightiest(members, _METHODS_PER_OVERVIEW):
                yield code_pair(project, "overview", prose, method, lines)
        if declaration.comments and not _NOT_A_DESCRIPTION.search(declaration.comments):
            prose = cleaner.split(declaration.comments)
            yield code_pair(project, "comment", prose, declaration, lines)


def search_net_pairs(row: SearchNetRow) -> Iterator[Pair]:
    if row.language == "java":
        # A row holds one method, with no type around it.
        comment = row.docstring.replace("*/", "")
        text = unify_line_ends(f"/** {comment} */\n{row.code}")
        pairs = comment_pairs(row.repo, text, load_code("Row.java", text, Settings()), Cleaner())
        yield from (pair for pair in pairs if pair.origin == "javadoc")


def weightiest(declarations: list[Declaration], most: int) -> list[Declaration]:
    """The longest of the methods with logic."""
    methods = (each for each in declarations if each.has_logic and not each.is_generated)
    return sorted(methods, key=lambda method: -method.token_count)[:most]
