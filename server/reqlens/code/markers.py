"""Finds requirement ids in comments and annotations, in every dialect that reqlens reads."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import regex

from reqlens.base.problems import InputError
from reqlens.base.text import Position
from reqlens.code.model import Marker

ANNOTATION_ROLES = {"Requirements": "", "SVCs": "test"}
# The dialects in which a marker does not spell out its id.
CONSTANT = "constant"
SHORT_TAG = "short tag"

_PATTERN_SECONDS = 1.0
# Each pattern is tried only where its byte occurs, since one byte is found far faster.
_HINTS = [
    (b"@", re.compile(rb"@(?:req|relation|need-ids|wi|(?:[\w.]+\.)?(?:Requirements|SVCs))\b")),
    (b"~", re.compile(rb"->\s*[A-Za-z]+~")),
    (b"[", re.compile(rb"\[\[[^\s:\]]+:\d+\]\]")),
]

# An id runs to the next space or comma, less the punctuation that ends a sentence or a comment.
_ID = r'"[^"\n]+"|[^\s,;*"{}()<>]*[^\s,;*"{}()<>.:/]'
# A list goes on after a comma, onto the next line of the comment too.
_COMMA = r"[ \t]*[,;][ \t]*(?:\n[ \t]*(?:\*(?!/)|//+)?[ \t]*)?(?!@)"
_ID_LIST = rf"(?:{_ID})(?:{_COMMA}(?:{_ID})|[ \t]+(?:and[ \t]+)?[A-Z]+[-_]\d(?:{_ID})?)*"
_LISTED_ID = re.compile(rf"(?!and\s)(?<![^\s,;*/(:{{])(?:{_ID})")
_LISTS = {
    "reqlens": re.compile(rf"(?<![\w.@`])(?<!@code )@req(?::[ \t]*|[ \t]+)({_ID_LIST})"),
    "sphinx-needs": re.compile(rf"@need-ids:[ \t]*({_ID_LIST})"),
}
_OPENFASTTRACE_ID = re.compile(r"[A-Za-z]+~\w[\w.-]*~(\d+)")
_OPENFASTTRACE = re.compile(
    r"\[\s*(?P<role>[A-Za-z]+)(?:~(?P<own>[\w.-]*~\d+))?\s*->\s*(?P<ids>[A-Za-z]+~[^\]>]*)"
    r"(?:>>(?P<needs>[^\]]*))?\]"
)
_SHORT_TAG = re.compile(r"\[\[([^\W\d][\w.-]*:(\d{1,9}))\]\]")
_ANNOTATION_VALUE = re.compile(
    r'//.*|/\*(?s:.*?)\*/|"([^"\n]+)"|(?<![\w$.])([^\W\d][\w$.]*+)(?!\s*=)'
)
_STRICTDOC = re.compile(r"@relation[({]([^)}]*)[)}]")
_STRICTDOC_ID = re.compile(r"(?<![^\s,({])[^\W\d][\w/.\\-]+(?=[\s*]*(?:,|$))")
_POLARION = re.compile(r"@wi(?:\.\w+)?[\s*]+(?:[\w.-]+/)?(\w+(?:[._]\w+)*-\d+)(?::\d+)?")


@dataclass(frozen=True)
class Mention:
    """An id inside a piece of source. Offsets count characters from the start of that piece."""

    requirement: str
    offset: int
    # The whole marker, which is hidden from ranking and from fingerprints.
    span: tuple[int, int]
    dialect: str
    role: str = ""
    revision: int | None = None
    # StrictDoc can mark a whole file or class from anywhere inside it.
    scope: str = ""
    # As in `Marker`.
    own_id: str = ""
    needs: tuple[str, ...] = ()


def as_marker(mention: Mention, at: Position, marked: str) -> Marker:
    return Marker(
        mention.requirement, at, marked, mention.dialect, mention.role, mention.revision,
        mention.own_id, mention.needs,
    )  # fmt: skip


def may_be_marked(source: bytes) -> bool:
    """A quick test that spares most files the search."""
    return any(sign in source and pattern.search(source) for sign, pattern in _HINTS)


def mentions_in_comment(comment: str, own_pattern: str) -> list[Mention]:
    readers: list[Callable[[str], Iterator[Mention]]] = [
        _lists, openfasttrace_tags, _short_tags, _strictdoc, _polarion
    ]  # fmt: skip
    found = [mention for reader in readers for mention in reader(comment)]
    if own_pattern:
        taken = {mention.offset for mention in found}
        found += [each for each in _own(comment, own_pattern) if each.offset not in taken]
    return sorted(found, key=lambda mention: mention.offset)


def switched_on(mention: Mention, was_on: bool) -> bool:
    """StrictDoc ignores the markers within a range named `skip`."""
    is_switch = (mention.dialect, mention.requirement) == ("strictdoc", "skip")
    return mention.scope != "range_start" if is_switch else was_on


def mentions_in_annotation(name: str, annotation: str, own_pattern: str) -> list[Mention]:
    """Read reqstool's `@Requirements({"A", Ids.B})` and `@SVCs("C")`, or the user's pattern."""
    if name not in ANNOTATION_ROLES:
        return list(_own(annotation, own_pattern, r"""[^\s,"{}()]+""")) if own_pattern else []
    whole = (0, len(annotation))
    mentions = []
    for match in _ANNOTATION_VALUE.finditer(annotation, annotation.find("(") + 1):
        if group := match.lastindex:
            dialect = "reqstool" if group == 1 else CONSTANT
            mentions.append(
                Mention(match[group], match.start(group), whole, dialect, ANNOTATION_ROLES[name])
            )
    return mentions


def _lists(comment: str) -> Iterator[Mention]:
    for dialect, pattern in _LISTS.items():
        for marker in pattern.finditer(comment):
            ids = list(_LISTED_ID.finditer(comment, *marker.span(1)))
            for match in ids:
                # In `@req REQ-1, which locks the account` the prose begins at the comma.
                if match[0].isalpha() and not ids[0][0].isalpha():
                    break
                start = match.start() + match[0].startswith('"')
                yield Mention(match[0].strip('"'), start, marker.span(), dialect)


def openfasttrace_tags(comment: str) -> Iterator[Mention]:
    for marker in _OPENFASTTRACE.finditer(comment):
        for match in _OPENFASTTRACE_ID.finditer(comment, *marker.span("ids")):
            yield Mention(
                match[0],
                match.start(),
                marker.span(),
                "openfasttrace",
                marker["role"],
                revision=int(match[1][:9]),
                own_id=marker["own"] or "",
                needs=tuple(re.findall("[A-Za-z]+", marker["needs"] or "")),
            )


def _short_tags(comment: str) -> Iterator[Mention]:
    for tag in _SHORT_TAG.finditer(comment):
        yield Mention(tag[1], tag.start(1), tag.span(), SHORT_TAG, revision=int(tag[2]))


def _strictdoc(comment: str) -> Iterator[Mention]:
    for marker in _STRICTDOC.finditer(comment):
        scope = option[1] if (option := re.search(r"scope\s*=\s*(\w+)", marker[1])) else ""
        options = re.search(r"\w+\s*=|$", marker[1])
        end = marker.start(1) + (options.start() if options else 0)
        for match in _STRICTDOC_ID.finditer(comment, marker.start(1), end):
            yield Mention(match[0], match.start(), marker.span(), "strictdoc", scope=scope)


def _polarion(comment: str) -> Iterator[Mention]:
    for marker in _POLARION.finditer(comment):
        yield Mention(marker[1], marker.start(1), marker.span(), "polarion")


def _own(comment: str, pattern: str, one_id: str = r"[^\s,*]+") -> Iterator[Mention]:
    try:
        markers = list(regex.finditer(pattern, comment, timeout=_PATTERN_SECONDS))
    except TimeoutError as error:
        raise InputError("the `marker` pattern takes too long on a comment; simplify it") from error
    for marker in filter(lambda marker: marker[1], markers):
        end = min(marker.end(1), len(comment.removesuffix("*/")))
        for match in regex.finditer(one_id, comment, pos=marker.start(1), endpos=end):
            yield Mention(match[0], match.start(), marker.span(), "own")
