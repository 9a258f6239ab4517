"""What a member relies on though it does not name it, as far as its own file tells.

Fingerprints cover these lists, so that code which joins one later is noticed.
"""

import re
from typing import NamedTuple

from tree_sitter import Node

from reqlens.code.java.anatomy import JavaType, Member
from reqlens.code.java.scopes import Names, Variable, names_in

_SETS_UP = re.compile(r"Before\w*|PostConstruct|PrePersist|PreUpdate|PostLoad|Autowired|Inject")
_RUN_AROUND_HANDLERS = frozenset({"InitBinder", "ModelAttribute", "ExceptionHandler"})


class Setting(NamedTuple):
    """How a field gets its first value."""

    # The code that has a hand in it.
    members: list[Member]
    # The parameters that are only handed on to it.
    parameters: list[Node]


class Implicit:
    """Looks at each member and each type once."""

    def __init__(self) -> None:
        self._names: dict[Member, Names] = {}
        self._settings: dict[JavaType, dict[str, Setting]] = {}

    def names(self, member: Member) -> Names:
        if member not in self._names:
            self._names[member] = names_in(member)
        return self._names[member]

    def setting(self, field: Member) -> Setting:
        if field.owner not in self._settings:
            self._settings[field.owner] = self._settings_in(field.owner)
        return self._settings[field.owner][field.simple_name]

    def _settings_in(self, owner: JavaType) -> dict[str, Setting]:
        file = owner.file
        settings = {name: Setting([], []) for name in owner.fields}
        for each in owner.of_kind("constructor", "initializer", "method"):
            annotations = file.annotations(each.nodes[0])
            if each.kind == "method" and not any(map(_SETS_UP.match, annotations)):
                continue
            names = self.names(each)
            for node in names.references:
                if setting := settings.get(file.text(node).removeprefix("this.")):
                    if parameter := _handed_to(node, names):
                        setting.parameters.append(parameter)
                    elif each not in setting.members:
                        setting.members.append(each)
        return settings


def listed_by(member: Member) -> list[Member]:
    """What `values`, `binders` and `constraints` stand for."""
    owner = member.owner
    if member.kind == "values":
        return owner.of_kind("constant")
    annotated = {
        each: names.keys()
        for each in owner.of_kind("field", "method")
        if (names := owner.file.annotations(each.nodes[0]))
    }
    if member.kind == "binders":
        return [each for each, names in annotated.items() if names & _RUN_AROUND_HANDLERS]
    # Bean Validation looks at fields and getters.
    return [each for each in annotated if each.kind == "field" or _is_getter(each)]


def _is_getter(method: Member) -> bool:
    return method.simple_name.startswith(("get", "is")) and method.name.endswith("()")


def _handed_to(field: Node, names: Names) -> Node | None:
    """The parameter that is assigned to it, if that is neither checked nor changed."""
    value = field.parent and field.parent.child_by_field_name("right")
    variable: Variable | None = None
    if value and value.type == "identifier":
        variable = names.variables.get(value.start_byte)
    if not variable or variable.holder.type != "formal_parameter":
        return None
    mentions = sum(each is variable for each in names.variables.values())
    return variable.holder if mentions == 2 else None
