"""Cuts what has no ids into requirements, from the chapters down to the sentences.

Each part is one requirement with all that is under it, or only leads up to those under it.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reqlens.requirements import vocabulary
from reqlens.requirements.extraction import shapes
from reqlens.requirements.extraction.account import Account
from reqlens.requirements.extraction.document_tables import CARD, ReadTable
from reqlens.requirements.extraction.drafts import Draft
from reqlens.requirements.extraction.outline import Purpose, names_its_functions, purpose_of
from reqlens.requirements.extraction.tree import Node, tree_of
from reqlens.requirements.extraction.typed import TYPED_NUMBER
from reqlens.requirements.ids import Label, slug
from reqlens.requirements.model import Requirement
from reqlens.requirements.patterns import lazy
from reqlens.requirements.sentences import (
    ends_in_verb,
    id_from_words,
    is_demand,
    is_statement,
    is_story,
    is_wish,
    sentence_spans,
    sentences_of,
    word_count,
)

DEMAND = "it says shall or must, or is a user story"
TITLED = "it is a user story or a use case, with its title"
LISTED = "it is listed among requirements"
DESCRIBED = "it describes one thing, among requirements"

_NAMED_KIND = lazy(
    rf"[\W\d]*(?:{vocabulary.USE_CASE}|{vocabulary.STORY}|{vocabulary.REQUIREMENT}|story) ?:."
)
_INTERFACES = lazy(vocabulary.INTERFACES)
_TICK_BOX = lazy(r"^\[[ xX]?\] +")
_BODY = "paragraph", "item", "table", "verbatim"


class Unit(NamedTuple):
    requirement: Requirement
    positions: list[int]
    reason: str


class Cutter:
    def __init__(
        self, account: Account, tables: Mapping[int, ReadTable], is_expected: bool
    ) -> None:
        """With `is_expected`, a document with no section for its functions is all about them."""
        self._account = account
        self._tables = tables
        self._unit_name = account.file.choices.unit
        sections = list(dict.fromkeys(account.sections))
        self._is_all = is_expected and not names_its_functions(account.sections)
        self._has_core = any(each.is_core and each.holds_the_functions for each in sections)
        self._with_ids = account.sections_with_requirements()
        self._root = tree_of(account.content(only_free=True))
        self._forms = shapes.Forms(self._root)

    def units(self) -> list[Unit]:
        found = (each for each in self._in_section(self._root) if each.requirement.id)
        return sorted(found, key=lambda each: each.positions[0])

    def _in_section(self, node: Node) -> Iterator[Unit]:
        section, subsections = self._account.sections[node.position], node.of_kind("heading")
        is_top = node.position < 0 or (section.is_title and (node.block.depth == 1 or subsections))
        is_preface = is_top and any(
            self._account.blocks[s.position] is s.block for s in subsections
        )
        is_among = section.purpose is Purpose.REQUIREMENTS or (self._is_all and not is_preface)
        body = node.of_kind(*_BODY)
        if self._has_core and not section.is_core:
            # Beside the functions, "interface requirements" and the like mostly describe a design.
            has_list = any(each.kind == "item" or each.of_kind("item") for each in body)
            is_prose = all(each.kind == "paragraph" and not each.children for each in body)
            is_design = _INTERFACES.search(self._account.titles_over(node.position))
            is_own = section.own is Purpose.REQUIREMENTS
            is_among &= has_list or (is_prose and (is_own or not is_design))
        has_title = not is_top and node.position in self._account.free
        if not section.purpose.is_aside:
            if self._unit_name != "auto":
                yield from self._as_told(node.holding(body), has_title, is_among)
            elif has_title and (whole := self._as_one(node, is_among)):
                yield whole
                return
            else:
                yield from self._in_body(node.holding(body), has_title, is_among, bool(subsections))
        for child in subsections:
            yield from self._in_section(child)

    def _as_told(self, section: Node, has_title: bool, is_among: bool) -> Iterator[Unit]:
        if self._unit_name == "sections" and has_title:
            if is_among and section.children:
                yield self._unit(section, DESCRIBED, slug(section.text))
            return
        for each in section.children:
            if self._unit_name == "statements":
                yield from (u for u in self._in_part(each, section) if u.reason == DEMAND)
            elif is_among and each.kind == "table":
                yield from self._in_part(each, section)
            elif is_among and each.kind == "paragraph" and each.of_kind("item"):
                self._account.leads.add(each.position)
                yield from (self._unit(item, LISTED) for item in each.children)
            elif is_among:
                yield self._unit(each, LISTED)

    def _as_one(self, node: Node, is_among: bool) -> Unit | None:
        """The section with all its subsections, if it is one requirement."""
        text, forms = node.text, self._forms
        if node.position in self._with_ids:
            return None
        if is_statement(text) and len(text.split()) > 3 and not ends_in_verb(text):
            has_more = any(is_statement(each.text) for each in node.of_kind("heading"))
            return None if has_more else self._unit(node, DEMAND)
        if _NAMED_KIND.match(vocabulary.fold(text)):
            return self._unit(node, TITLED, slug(text.partition(":")[2]))
        if self._account.sections[node.position].holds_the_functions:
            return None
        if forms.is_one_story(node) or forms.is_form(node, is_among):
            return self._unit(node, TITLED, slug(text))
        is_leaf = bool(node.children) and not node.of_kind("heading")
        is_one = forms.has_only_details(node) or (is_leaf and shapes.lists_parts(node))
        is_one = is_one or (bool(node.children) and forms.is_among_use_cases(node))
        return self._unit(node, DESCRIBED, slug(text)) if is_among and is_one else None

    def _in_body(self, node: Node, has_title: bool, is_among: bool, has_more: bool) -> list[Unit]:
        body = node.children
        if is_among and (records := self._forms.records(body)):
            return [self._unit(each, TITLED, shapes.name_of_record(each)) for each in records]
        parts = (unit for each in body for unit in self._in_part(each, node))
        found = list(self._in_list(node) if ends_in_verb(node.text) else parts)
        demands = [each for each in found if each.reason in (DEMAND, TITLED)]
        listed = [each for each in found if each.reason == LISTED]
        if not is_among:
            return demands
        if not (demands or listed) and has_more and shapes.are_leads(body):
            self._account.leads.update(each.position for each in body)
            return []
        entries = [each for each in demands + listed if self._kind_of(each) != "paragraph"]
        if len(entries) * 2 > len(found):
            # The few words around a list are about it.
            remarks = [each for each in found if each.reason == DESCRIBED and self._is_remark(each)]
            return [each for each in found if each not in remarks]
        is_listing = len(body) > 1 and self._account.sections[node.position].holds_the_functions
        is_listing |= bool(entries) or len(demands) > 1 or shapes.are_entries(body)
        if is_listing or not (found and has_title):
            return found if has_title or len(found) > 1 else demands
        return [self._unit(node, DEMAND if demands else DESCRIBED, slug(node.text))]

    def _kind_of(self, unit: Unit) -> str:
        return self._account.outline[unit.positions[0]].kind

    def _is_remark(self, unit: Unit) -> bool:
        is_line = len(unit.positions) == 1 and self._kind_of(unit) == "paragraph"
        return is_line and not is_wish(unit.requirement.text)

    def _in_part(self, node: Node, section: Node) -> Iterator[Unit]:
        """A table, an item, or a paragraph with the list or the table after it."""
        if node.kind == "table":
            yield from self._rows(node, section) or [self._unit(node, DESCRIBED)]
        elif node.kind == "item":
            yield from self._in_item(node)
        elif not node.children and node.text.endswith(":") and not is_demand(node.text):
            self._account.leads.add(node.position)
        elif node.kind == "paragraph":
            rows = [unit for each in node.children for unit in self._rows(each, section)]
            if not (rows or shapes.is_group(node)):
                yield from self._in_paragraph(node)
                return
            if shapes.are_leads([node]):
                self._account.leads.add(node.position)
            else:
                yield from self._in_paragraph(node.holding([]))
            yield from (*rows, *self._in_list(node))

    def _in_paragraph(self, node: Node) -> Iterator[Unit]:
        """Each demand, with the sentences that explain it."""
        text, opens = node.text, is_story if node.stories else is_demand
        starts = [start for start, end in sentence_spans(text) if opens(text[start:end])]
        reason = DEMAND if starts or node.stories else DESCRIBED
        for start, end in zip([0, *starts[1:]], [*starts[1:], len(text)], strict=True):
            below = node.children if end == len(text) else []
            yield self._unit(Node(node.position, node.block.part(start, end), below), reason)

    def _in_list(self, lead: Node) -> Iterator[Unit]:
        opening = sentences_of(lead.text)[-1]
        for item in lead.of_kind("item"):
            if ends_in_verb(opening):
                block = item.block._replace(text=f"{opening.rstrip(':.…')} {item.text}")
                reason = DEMAND if is_statement(opening) else LISTED
                yield self._unit(Node(item.position, block, item.children), reason)
            else:
                yield from self._in_item(item)

    def _in_item(self, node: Node) -> Iterator[Unit]:
        text, items = node.text, node.of_kind("item")
        if not node.children:
            yield self._unit(node, DEMAND if is_demand(text) else LISTED)
            return
        has_demands = sum(is_statement(each.text) for each in items) * 2 > len(items)
        is_lead = shapes.is_name(text) or ends_in_verb(text) or (has_demands and text[-1] == ":")
        if self._forms.is_form(node, is_among=True):
            yield self._unit(node, LISTED)
        elif (
            is_lead
            and (ends_in_verb(text) or self._forms.is_level(node))
            and items == node.children
            and shapes.is_group(node)
        ):
            self._account.leads.add(node.position)
            yield from self._in_list(node)
        else:
            # What has a number of its own is cited on its own.
            typed = (each for each in items if TYPED_NUMBER.match(each.text))
            numbered = dict.fromkeys(each for each in typed if word_count(each.text) > 2)
            own = node.holding([each for each in node.children if each not in numbered])
            is_demanded = any(is_demand(each.text) for each in (own, *own.below()))
            yield self._unit(own, DEMAND if is_demanded else LISTED)
            yield from (unit for each in numbered for unit in self._in_item(each))

    def _rows(self, node: Node, section: Node) -> list[Unit]:
        """Empty if it is no table of requirements, and only gives the details of one."""
        table = self._tables.get(node.position)
        if not table or not (table.is_sure or purpose_of(section.text) is Purpose.REQUIREMENTS):
            return []
        is_card = table.form == CARD
        return [
            Unit(
                r,
                [node.position],
                DEMAND if is_card or is_statement(f"{r.title} {r.text}") else LISTED,
            )
            for r in table.requirements
        ]

    def _unit(self, node: Node, reason: str, name: str = "") -> Unit:
        text = _TICK_BOX.sub("", node.text)
        label = Label(name or id_from_words(text), text)
        if not name and (number := TYPED_NUMBER.match(text)):
            label = Label(number[1], text[number.end() :])
        positions = [each.position for each in (node, *node.below())]
        draft = Draft(node.block, label, reason, positions, body=[n.block for n in node.below()])
        return Unit(draft.finish(self._account.file.path), positions, reason)
