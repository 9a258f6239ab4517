"""Tells by its shape whether a part of a document is one requirement, or a group of several."""

import re
from collections import Counter
from collections.abc import Sequence

from reqlens.requirements import vocabulary
from reqlens.requirements.columns import is_prose
from reqlens.requirements.extraction.outline import Purpose, purpose_of
from reqlens.requirements.extraction.tree import Node
from reqlens.requirements.extraction.typed import TYPED_NUMBER, is_known_field, is_use_case_field
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import (
    ends_in_verb,
    id_from_words,
    is_statement,
    is_wish,
    sentences_of,
    word_count,
)

_FIELD = lazy(r"[\W\d]{0,9}([^\W\d][\w /()-]{0,30})(?:[:：]|\]?$)")
_CRITERIA = lazy(vocabulary.CRITERIA)
_REQUIREMENTS = lazy(rf"(?:\w+ )?{vocabulary.REQUIREMENT}")
_USE_CASES = lazy(vocabulary.USE_CASE)
_FLOW = lazy(vocabulary.FLOW)
_ATTRIBUTES = lazy(rf"{vocabulary.ATTRIBUTES}(?![a-z])")
_COLONS = (":", "：")
# In characters. More is no longer just the lead-in to a list.
_LONGEST_LEAD = 300
_MOST_NAME_WORDS = 6
# In bytes, which say about as much in any script.
_SHORTEST_SENTENCE = 30


class Forms:
    """Finds the parts that fill in a form, by the names of fields that their siblings have too."""

    def __init__(self, root: Node) -> None:
        parents = [node for node in (root, *root.below()) if node.children]
        self._fields = {node: _fields(node) for node in parents}
        self._uses = Counter(name for names in self._fields.values() for name in set(names))
        self._parents = {child: node for node in parents for child in node.children}
        self._votes: dict[Node, bool] = {}
        self._leaves: dict[Node, int] = {}
        self._use_cases: dict[Node, bool] = {}
        self._levels: dict[tuple[int, bool], bool] = {}

    def is_form(self, node: Node, is_among: bool) -> bool:
        """Siblings are cut alike: where most are forms, one with a field of theirs is one too."""
        parent = self._parents[node]
        if parent not in self._votes:
            siblings = [each for each in parent.of_kind(node.kind) if each.children]
            forms = sum(self._is_form(each, is_among=True) for each in siblings)
            self._votes[parent] = forms * 2 >= max(len(siblings), 3)
        is_alike = self._votes[parent] and any(
            self._uses[n] > 2 for n in self._fields.get(node, ())
        )
        return (is_alike and is_among) or self._is_form(node, is_among)

    def _is_form(self, node: Node, is_among: bool) -> bool:
        """Outside the requirements, only a use case or a thing with acceptance criteria is."""
        names, below = self._fields.get(node, []), list(node.below())
        shared = [name for name in names if self._uses[name] > 2 or is_known_field(name)]
        known = Counter(_name(each) for each in below if is_known_field(each.text))
        has_several = len(set(shared)) < len(shared) - 1 or max(known.values(), default=0) > 2
        lists = (_name(each) for each in below if len(each.of_kind("item")) > 1)
        if has_several or any(map(_REQUIREMENTS.fullmatch, lists)):
            return False
        has_steps = any(each.block.style == "numbered" for each in below)
        # Each chapter may have a section for each role.
        are_titles = node.of_kind("heading") == node.children and not known
        are_titles &= not any(purpose_of(name) is Purpose.BACKGROUND for name in shared)
        return (
            len(set(filter(is_use_case_field, names))) + has_steps > 1
            or (len(set(shared)) > max(1, len(node.children) / 2) and is_among and not are_titles)
            or (len(names) > len(node.children) / 3 and any(map(_CRITERIA.fullmatch, names)))
        )

    def is_among_use_cases(self, section: Node) -> bool:
        """Under "Use cases", where some sections have steps, each section is one."""
        parent = self._parents[section]
        if parent not in self._use_cases:
            siblings = parent.of_kind("heading")
            flows = sum(any(map(lists_parts, (each, *each.children))) for each in siblings)
            is_named = _USE_CASES.search(vocabulary.fold(parent.text))
            self._use_cases[parent] = bool(is_named) and flows > 1
        return self._use_cases[parent]

    def is_level(self, item: Node) -> bool:
        """Whether it heads a group. A document's items of one depth all do, or none does."""
        key = item.block.depth, item.block.style == "numbered"
        if key not in self._levels:
            items = (each for each in self._parents if each.kind == "item")
            peers = [e for e in items if (e.block.depth, e.block.style == "numbered") == key]
            inner = [child for each in peers for child in each.children]
            # Bullets under a number are its details, unless they say by themselves what must be.
            is_deep = any(each.block.style == "numbered" or each.children for each in inner)
            are_demands = sum(is_statement(each.text) for each in inner) * 2 > len(inner)
            are_leads = sum(bool(each.children) for each in peers) * 2 > len(peers)
            self._levels[key] = are_leads and (not key[1] or is_deep or are_demands)
        # Beside items that are requirements by themselves, it is one too.
        parent = self._parents[item]
        if parent not in self._leaves:
            self._leaves[parent] = sum(not each.children for each in parent.of_kind("item"))
        return self._levels[key] and self._leaves[parent] < 2

    def records(self, parts: Sequence[Node]) -> list[Node]:
        """Forms without titles: each starts where the name of its first field comes again."""
        names = [_name(each) if each.kind == "paragraph" else "" for each in parts]
        uses = Counter(name for name in names if name and not _REQUIREMENTS.fullmatch(name))
        first = next((name for name in names if uses[name] > 1), "")
        starts = [n for n, name in enumerate(names) if name == first]
        shared = [count for count in uses.values() if count > 1]
        if len(shared) < 2 or starts[0] or not min(shared[:2]) + 1 >= uses[first] == max(shared):
            return []
        ends = [*starts[1:], len(parts)]
        return [
            parts[start].holding([*parts[start].children, *parts[start + 1 : end]])
            for start, end in zip(starts, ends, strict=True)
        ]

    def is_one_story(self, section: Node) -> bool:
        parts = (section, *(each for each in section.children if self._uses[_name(each)] > 1))
        told = [
            each for part in parts for each in part.of_kind("paragraph", "item") if each.stories
        ]
        # A list of stories may have just one, so far.
        is_own = any(each.kind != "item" or _name(each) for each in told)
        return is_own and sum(each.stories for each in section.below()) == 1

    def has_only_details(self, section: Node) -> bool:
        """Whether it is prose, with subsections such as "Rationale" that others have too."""
        uses = [self._uses[_name(each)] for each in section.of_kind("heading")]
        is_prose_only = all(each.kind != "item" for each in section.below())
        return 0 < len(uses) < len(section.children) and min(uses) > 1 and is_prose_only


def name_of_record(record: Node) -> str:
    """From its first value that is more than a number."""
    values = (each.text[len(_name(each)) :] for each in (record, *record.below()))
    return id_from_words(
        next((each for each in values if word_count(each.strip(":]")) > 1), record.text)
    )


def is_name(text: str) -> bool:
    is_sentence = is_wish(text) or is_statement(text) or re.search(r"[.。]$|[:：].*[:：]", text)
    return word_count(text) <= _MOST_NAME_WORDS and not is_sentence


def lists_parts(lead: Node) -> bool:
    """Whether it says that the items under it are the steps or the attributes of one thing."""
    is_numbered = any(each.block.style == "numbered" for each in lead.children)
    words = vocabulary.fold(sentences_of(lead.text)[-1])
    are_brief = all(
        len(each.text) <= _LONGEST_LEAD / 3 and not each.stories for each in lead.children
    )
    are_attributes = are_brief and (is_name(words) or words.endswith(_COLONS))
    return bool(
        (are_attributes and _ATTRIBUTES.search(words)) or (is_numbered and _FLOW.search(words))
    )


def is_group(lead: Node) -> bool:
    """Whether the items under it stand on their own, unlike its attributes or its steps."""
    text, items = lead.text, lead.of_kind("item")
    if not items or lead.stories or lists_parts(lead):
        return False
    if ends_in_verb(text) or any(each.stories or TYPED_NUMBER.match(each.text) for each in items):
        return True
    if is_statement(text) and not text.endswith("."):
        return sum(is_statement(each.text) for each in items) * 2 > len(items)
    # What completes a sentence has to be more than a phrase.
    least = _SHORTEST_SENTENCE * (text.endswith(_COLONS) and not is_name(text))
    full = [i for i in items if i.children or (is_prose(i.text) and len(i.text.encode()) > least)]
    is_several = len(items) > 1 or bool(items[0].children) or text.endswith(".")
    return is_several and (len(full) * 2 > len(items) or purpose_of(text) is Purpose.REQUIREMENTS)


def are_leads(parts: Sequence[Node]) -> bool:
    """Whether they only announce what follows."""
    text = " ".join(each.text for each in parts)
    says_more = is_statement(text) or (is_wish(text) and len(sentences_of(text)) > 1)
    is_short = len(text) <= _LONGEST_LEAD and all(each.kind == "paragraph" for each in parts)
    return is_short and (text.endswith(_COLONS) or not says_more)


def are_entries(parts: Sequence[Node]) -> bool:
    """Whether each paragraph is about a thing of its own, as in a list without bullets."""
    lines = [each.text for each in parts if each.kind == "paragraph" and not each.children]
    entries = [text for text in lines if _FIELD.match(text) or len(sentences_of(text)) == 1]
    return len(entries) > max(2, len(parts) * 0.7)


def _name(node: Node) -> str:
    field = _FIELD.match(node.text)
    return vocabulary.fold(field[1]).strip() if field else ""


def _fields(node: Node) -> list[str]:
    """The names such as "Goal:" that its parts start with, also in a list or down a table."""
    prose = [each for each in node.of_kind("paragraph") if not _name(each)]
    parts = [*node.children, *(child for each in prose for child in each.children)]
    rows = [row.cells for part in parts for row in part.block.rows if len(row.cells) == 2]
    named = (p for p in parts if p.children or re.search("[:：]", p.text) or is_known_field(p.text))
    cells = (vocabulary.fold(name).strip(" :") for name, value in rows if not is_statement(value))
    return list(filter(None, (*map(_name, named), *cells)))
