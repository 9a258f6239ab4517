"""Which of a table's columns, or a record's keys, hold which part of a requirement."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from reqlens.base.settings import ColumnSettings, as_names
from reqlens.requirements import vocabulary
from reqlens.requirements.markup import html_to_text, jira_wiki_to_text, text_of_rich_cell
from reqlens.requirements.patterns import lazy
from reqlens.requirements.vocabulary import fold

HOW_TO_NAME_COLUMNS = "name them under [reading.columns] in reqlens.toml"

# In order of preference, as `_normalise` spells them.
_ID = (
    "issuekey", "requirementid", "reqid", "objectidentifier", "id", "uid", "identifier", "key",
    "workitemid", "absolutenumber", "requirementno", "reqno", "number", "no", "nr", "ref", "#",
)  # fmt: skip
_TITLE = (
    "title", "summary", "objectheading", "name", "header", "heading", "requirementtitle",
    "requirementname",
)  # fmt: skip
_TEXT = (
    "text", "description", "objecttext", "primarytext", "requirementtext", "statement",
    "requirementdescription", "requirement", "body", "content", "contents", "userstory",
)  # fmt: skip
# They need no patterns, which take time to compile.
_PLAIN = frozenset({"id", "title", "text", "description", "status"})
_MORE_TEXT = ("acceptancecriteria", "customfieldacceptancecriteria", "rationale")
_STATUS = ("status", "state", "estado", "statut", "stato", "статус", "状态", "상태")
_TYPE = ("issuetype", "workitemtype", "artifacttype", "type", "objecttype", "kind")
_PARENT = ("parentkey", "parent", "parents", "parentid")
_EPIC = ("customfieldepiclink", "epiclink")
# Azure DevOps writes a tree as one title column for each depth.
_TITLE_AT_DEPTH = lazy(r"title\d+")

_KIND = rf"(?:{vocabulary.REQUIREMENT}|{vocabulary.STORY}|{vocabulary.USE_CASE}|story|feature|req"
_KIND += "|functionality|funcionalidade?|fonctionnalite|功能点?|機能|기능)"
# What may stand beside "ID", "name" or "description" in a column's name.
_OF = rf"(?:(?:d[aeou]l?|of|the|task|item|functional|function|uc|us|fr|{_KIND})s?)*"
_ID_LIKE = lazy(rf"{_OF}{vocabulary.ID_NAME}{_OF}|{_KIND}(?:#|no|nr|number)")
_TITLE_LIKE = lazy(rf"{_OF}{vocabulary.TITLE_NAME}{_OF}|shortdescription|descriptionshort")
_TEXT_LIKE = lazy(rf"(?:long|full|detailed)?{_OF}{vocabulary.TEXT_NAME}{_OF}(?:long|full)?")
_KIND_LIKE = lazy(rf"(?:(?:non)?functional|system|software|user)?{_KIND}(?:fun[cz]ional\w*)?")
# Such as "Feature description" or "Sub-function".
_OF_A_KIND = lazy(rf"(?:sub|子)?{_KIND}s?(?:{vocabulary.TITLE_NAME}|{vocabulary.TEXT_NAME})?")
_BOOKKEEPING = lazy(rf"{vocabulary.BOOKKEEPING_NAME}(?:name|date|on|at)?|\w*(?:date|path)")
_EVIDENCE = lazy(
    r"(?:unit|junit|covering)?tests?(?:case|class|method|id|name|result|file|s)*|verifiedby"
    r"|coverage|covered(?:by)?|implemented(?:in|by)|class(?:es)?|sourcefiles?|commits?|evidence"
)
_UNSPACED_WORDS = lazy(r"[\u0e00-\u0e7f\u3040-\u9fff]{6}")
_LOWER_CASE_WORD = lazy(r"(?<!\S)[^\W\dA-Z]\w")


@dataclass(frozen=True)
class TableColumns:
    """Positions in the header. A part has several where a name repeats, and none if it lacks."""

    id: Sequence[int]
    title: Sequence[int]
    text: Sequence[int]
    # A cell in these is part of the text if it is prose.
    others: Sequence[int]
    status: Sequence[int]
    resolution: Sequence[int]
    kind: Sequence[int]
    parent: Sequence[int]
    # Another name of the row. Jira's `Parent` cites a number, not the key.
    number: Sequence[int]
    # DOORS' `Object Level`.
    depth: Sequence[int]
    is_heading: Sequence[int]
    has_named_id: bool
    # The id, and the title or the text, have the English names that tools give them.
    has_usual_names: bool
    # A column is called "Requirement" or the like, or is full of demands.
    holds_requirements: bool
    # It has columns for tests or code, as a traceability matrix does.
    is_matrix: bool
    is_tree: bool
    is_doors: bool
    is_jira: bool
    to_plain_text: Callable[[str], str]

    @property
    def is_titled(self) -> bool:
        return bool(self.title and self.text)

    @property
    def are_enough(self) -> bool:
        return bool(self.id and (self.title or self.text))


def find_columns(header: Sequence[str], settings: ColumnSettings) -> TableColumns:
    """By their names alone."""
    positions: dict[str, list[int]] = {}
    for index, name in enumerate(header):
        positions.setdefault(_normalise(name), []).append(index)
    unnamed = positions.pop("", [])

    unusual = {name: found for name, found in positions.items() if name not in _PLAIN}

    def first(*names: str) -> list[int]:
        return next((positions[key] for key in map(_normalise, names) if key in positions), [])

    def like(pattern: re.Pattern[str], *taken: int) -> list[int]:
        found = (found for name, found in unusual.items() if pattern.fullmatch(name))
        return next((each for each in found if each[0] not in taken), [])

    tree_titles = [positions[name][0] for name in positions if _TITLE_AT_DEPTH.fullmatch(name)]
    identifier = first(settings.id, *_ID) or like(_ID_LIKE)
    named_text = [index for name in text_names(settings) for index in first(name)]
    text = first(*_TEXT) or like(_TEXT_LIKE) or like(_KIND_LIKE)
    more_text = [index for name in _MORE_TEXT for index in first(name)]
    text = named_text or text + more_text
    title = first(settings.title, *_TITLE) or tree_titles
    if title == first("name") and not settings.title:
        # After the text, or beside "Task name", it is a person's.
        is_late = bool(title and text) and title[0] > text[0]
        title = like(_TITLE_LIKE, *title, *text) or title if is_late or not title else title
    # In "ID, Requirement, Description" the second is the title.
    title = title or like(_KIND_LIKE, *text, *identifier)
    status = first(settings.status, *_STATUS)
    kind = first(settings.type, *_TYPE)
    parent = first(settings.parent, *_PARENT) + ([] if settings.parent else first(*_EPIC))
    is_jira = "issuekey" in positions
    taken = {*identifier, *title, *text, *status, *kind, *parent}
    others = [
        index
        for name, found in positions.items()
        for index in found
        if index not in taken
        and not (named_text or _BOOKKEEPING.fullmatch(name) or _EVIDENCE.fullmatch(name))
        # Jira's own fields are all about the ticket.
        and (not is_jira or name.startswith("customfield"))
    ]
    details = [n for n in others if _TEXT_LIKE.fullmatch(_normalise(header[n]))]
    return TableColumns(
        id=identifier,
        title=title,
        text=[index for index in text + details if index not in identifier],
        others=sorted({*others, *([] if named_text else unnamed)} - set(details)),
        status=status,
        resolution=first("resolution"),
        kind=kind,
        parent=parent,
        number=first("issueid") if is_jira else [],
        depth=first("objectlevel"),
        is_heading=first("isheading"),
        has_named_id=bool(identifier),
        has_usual_names=bool(first(*_ID) and first(*_TITLE, *_TEXT)),
        holds_requirements=bool(
            like(_KIND_LIKE) or like(_OF_A_KIND) or settings.title or named_text
        ),
        is_matrix=bool(like(_EVIDENCE)) and not is_jira,
        is_tree=len(tree_titles) > 1,
        is_doors="objectheading" in positions,
        is_jira=is_jira,
        to_plain_text=_markup_of(positions),
    )


def is_bookkeeping(name: str) -> bool:
    return _BOOKKEEPING.fullmatch(_normalise(name)) is not None


def is_prose(cell: str) -> bool:
    """Three words or more, unlike a label; and not all capitalised, unlike a person's name."""
    if len(cell.split(maxsplit=2)) < 3:
        return _UNSPACED_WORDS.search(cell) is not None
    return _LOWER_CASE_WORD.search(cell) is not None


def absent_names(header: Sequence[str], settings: ColumnSettings) -> Iterator[str]:
    """The columns that the settings name and the header lacks."""
    present = {_normalise(name) for name in header}
    names = settings.id, settings.title, settings.status, settings.type, settings.parent
    for name in (*names, *text_names(settings)):
        if name and _normalise(name) not in present:
            yield name


def text_names(settings: ColumnSettings) -> Sequence[str]:
    return as_names(settings.text)


def _markup_of(positions: dict[str, list[int]]) -> Callable[[str], str]:
    if "issuekey" in positions:
        return jira_wiki_to_text
    if "workitemtype" in positions:
        return html_to_text
    return str if "text" in positions else text_of_rich_cell


def keyword(typed: str) -> str:
    """A status, a type or a column's name, however it was typed."""
    return unicodedata.normalize("NFKC", typed).casefold().replace("’", "'").strip(" .")


def _normalise(name: str) -> str:
    # No name is this long, and the patterns would be slow on a cell of prose.
    return _letters_of(name) if len(name) <= 200 else "?"


@lru_cache(maxsize=1024)
def _letters_of(name: str) -> str:
    return re.sub(r"[^\w#]|_", "", fold(keyword(name)))
