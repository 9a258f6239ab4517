"""Which of a table's columns, or a record's keys, hold which part of a requirement."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from reqlens.base.settings import ColumnSettings, as_names
from reqlens.requirements.markup import html_to_text, jira_wiki_to_text, text_of_rich_cell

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
_MORE_TEXT = ("acceptancecriteria", "customfieldacceptancecriteria", "rationale")
_STATUS = ("status", "state")
_TYPE = ("issuetype", "workitemtype", "artifacttype", "type", "objecttype", "kind")
_PARENT = ("parentkey", "parent", "parents", "parentid", "customfieldepiclink")
# Azure DevOps writes a tree as one title column for each depth.
_TITLE_AT_DEPTH = re.compile(r"title\d+")


@dataclass(frozen=True)
class TableColumns:
    """Positions in the header. A part has several where a name repeats, and none if it lacks."""

    id: Sequence[int]
    title: Sequence[int]
    text: Sequence[int]
    status: Sequence[int]
    kind: Sequence[int]
    parent: Sequence[int]
    # Jira's `Parent` cites this number, not the key.
    number: Sequence[int]
    # DOORS' `Object Level`.
    depth: Sequence[int]
    is_heading: Sequence[int]
    is_tree: bool
    is_doors: bool
    is_jira: bool
    to_plain_text: Callable[[str], str]

    @property
    def are_enough(self) -> bool:
        return bool(self.id and (self.title or self.text))


def find_columns(header: Sequence[str], settings: ColumnSettings) -> TableColumns:
    positions: dict[str, list[int]] = {}
    for index, name in enumerate(header):
        positions.setdefault(_normalise(name), []).append(index)

    def first(*names: str) -> list[int]:
        return next((positions[key] for key in map(_normalise, names) if key in positions), [])

    positions.pop("", None)
    tree_titles = [positions[name][0] for name in positions if _TITLE_AT_DEPTH.fullmatch(name)]
    identifier = first(settings.id, *_ID)
    title = first(settings.title, *_TITLE) or tree_titles
    named_text = [index for name in text_names(settings) for index in first(name)]
    text = named_text or first(*_TEXT) + [index for name in _MORE_TEXT for index in first(name)]
    # In "ID, Requirement, Description" the second is the title.
    title = title or [index for index in first("requirement") if index not in text + identifier]
    return TableColumns(
        id=identifier,
        title=title,
        text=[index for index in text if index not in identifier],
        status=first(settings.status, *_STATUS),
        kind=first(settings.type, *_TYPE),
        parent=first(settings.parent, *_PARENT),
        number=first("issueid") if "issuekey" in positions else [],
        depth=first("objectlevel"),
        is_heading=first("isheading"),
        is_tree=len(tree_titles) > 1,
        is_doors="objectheading" in positions,
        is_jira="issuekey" in positions,
        to_plain_text=_markup_of(positions),
    )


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
    return re.sub(r"[^\w#]|_", "", keyword(name))
