"""What tracing needs to know of each member. It outlives the syntax trees, which are too large
to keep, so that code which many links reach is taken apart once.
"""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from reqlens.code.codebase import Codebase
from reqlens.code.dissection import Dissection
from reqlens.code.ends import CodeEnd
from reqlens.code.java.anatomy import Member, MemberKind
from reqlens.code.java.constants import value_of_constant
from reqlens.code.java.lookup import MOST_OVERRIDES
from reqlens.code.java.properties import dotted_literals, keys_read_by
from reqlens.code.java.shapes import Shape
from reqlens.code.java.uses import Invocation
from reqlens.code.usage import Usage
from reqlens.links.files import JavaPaths
from reqlens.links.imports import Imports


@dataclass(frozen=True, eq=False, slots=True)
class Part:
    path: str
    # These two are without the package.
    owner: str
    name: str
    simple_name: str
    kind: MemberKind
    may_be_renamed: bool
    # How many methods of its type have its name.
    overloads: int
    # Whether its file has a syntax error.
    is_damaged: bool


class Invoked(NamedTuple):
    # Of the type on which it is called.
    path: str
    receiver: str
    method: str
    arguments: int | None
    declared: tuple[Part, ...]


class Details(NamedTuple):
    fingerprint: str = ""
    outline: str = ""
    imports: tuple[str, ...] = ()
    uses: tuple[Part, ...] = ()
    calls: tuple[Invoked, ...] = ()
    unimported: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    # Whether it calls a method with too many overrides to follow.
    is_cut: bool = False


class Parts:
    def __init__(self, codebase: Codebase) -> None:
        self._code = Dissection(codebase)
        self._imports = Imports(codebase)
        self._paths = JavaPaths(codebase)
        self._parts: dict[tuple[str, str], Part] = {}
        self._details: dict[Part, Details] = {}

    @property
    def usage(self) -> Usage:
        return self._code.usage

    def at(self, end: CodeEnd) -> Part | None:
        self._code.trim()
        member = self._code.member_at(end)
        return self._part(member) if member else None

    def details(self, part: Part) -> Details:
        if part not in self._details:
            # The file may have been written since. No code has an empty fingerprint.
            member = self._code.file(part.path).members.get(part.name)
            self._details[part] = self._worked_out(member) if member else Details()
        return self._details[part]

    def _worked_out(self, member: Member) -> Details:
        shape = self._code.shape(member)
        uses, invocations = self._code.uses(member)
        calls = (
            Invoked(
                receiver.file.path, receiver.name, name, count, tuple(map(self._part, declared))
            )
            for receiver, name, count, declared in invocations
            # The shape of its caller tells of a private method's overloads.
            if receiver.name and not (declared and all(each.may_be_renamed for each in declared))
        )
        return Details(
            shape.fingerprint(),
            shape.outline if member.may_be_renamed else "",
            self._imports.recorded(member.owner.file, shape),
            tuple(map(self._part, uses)),
            tuple(dict.fromkeys(calls)),
            self._imports.unimported(member.owner.file, shape),
            self._keys(member, shape, invocations),
            any(
                len(self.usage.overriding(each.receiver.simple_name, each.method)) > MOST_OVERRIDES
                for each in invocations
            ),
        )

    def _keys(self, member: Member, shape: Shape, invocations: list[Invocation]) -> tuple[str, ...]:
        codebase = self._code.codebase
        # A test has its own configuration.
        if codebase.is_test(member.owner.file.path):
            return ()
        constants = partial(
            value_of_constant, texts=codebase.texts, paths_named=self._paths.namesakes
        )
        keys = keys_read_by(member, shape, invocations, constants)
        # With no configuration at all, a dotted literal is hardly a key.
        return (*keys, *(dotted_literals(member, shape) if codebase.configuration_paths else ()))

    def _part(self, member: Member) -> Part:
        owner = member.owner
        key = (owner.file.path, member.name)
        if key not in self._parts:
            self._parts[key] = Part(
                owner.file.path,
                owner.name,
                member.name,
                member.simple_name,
                member.kind,
                member.may_be_renamed,
                len(owner.methods.get(member.simple_name, [member])),
                owner.file.is_damaged,
            )
        return self._parts[key]
