"""What a piece of code relies on, as a decision records it."""

from collections import deque
from collections.abc import Callable
from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct

from reqlens.code.codebase import Codebase
from reqlens.code.dissection import Dissection
from reqlens.code.ends import CodeEnd
from reqlens.code.java.anatomy import Anatomy, Member
from reqlens.links.imports import Imports

# Code that more files than this use is widely shared. docs/measurements.md has the trials.
_MOST_USERS = 5
# How often a way from the linked code may enter code that other files use too.
_MOST_SHARED_STEPS = 2
# Outside the linked code's own file: the nearest so many, and fewer once the way is shared.
_MOST_MEMBERS = 1000
_MOST_MEMBERS_IF_SHARED = 300


class Reached(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    # Without its package.
    name: str
    fingerprint: str
    # The member that uses it, counted through the whole reach. The linked code is 0.
    user: int
    # For a private member: what tells it again under another name.
    outline: str = ""


class ReachedFile(Struct, frozen=True, omit_defaults=True, gc=False):
    path: str
    # Of its whole text. While that stays the same, the file need not be parsed.
    # Empty if it has a syntax error.
    digest: str
    members: Annotated[tuple[Reached, ...], Meta(min_length=1)]
    imports: tuple[str, ...] = ()


# The linked code is the first member of the first file.
Reach = tuple[ReachedFile, ...]


class Tracer:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._code = Dissection(codebase)
        self._imports = Imports(codebase)
        self._users: dict[tuple[str, str], int] = {}

    def reach_of(self, end: CodeEnd) -> Reach:
        """Empty for a file, which its fingerprint covers."""
        return self._recorded(end, self._step)

    def text_of(self, end: CodeEnd) -> Reach:
        """A reach that holds nothing but the code itself."""

        def step(user: Member, used: Member) -> int | None:
            is_inside = user.kind == "contents" and user.owner in used.owner.and_outer()
            return 0 if is_inside else None

        return self._recorded(end, step)

    def _recorded(self, end: CodeEnd, step: Callable[[Member, Member], int | None]) -> Reach:
        self._code.trim()
        if not (start := self._code.member_at(end)):
            return ()
        users = self._trace(start, step)
        by_file: dict[Anatomy, list[Member]] = {}
        for member in users:
            by_file.setdefault(member.owner.file, []).append(member)
        numbers = {member: n for n, member in enumerate(chain.from_iterable(by_file.values()))}

        def reached(member: Member) -> Reached:
            shape = self._code.shape(member)
            outline = shape.outline if member.may_be_renamed else ""
            return Reached(member.name, shape.fingerprint(), numbers[users[member]], outline)

        return tuple(
            ReachedFile(
                file.path,
                "" if file.is_damaged else self._codebase.texts.digest_of(file.path),
                tuple(map(reached, members)),
                self._imports.recorded(file, map(self._code.shape, members)),
            )
            for file, members in by_file.items()
        )

    def _trace(
        self, start: Member, step: Callable[[Member, Member], int | None]
    ) -> dict[Member, Member]:
        """Each member with its first user, the nearest first."""
        users = {start: start}
        home = start.owner.file
        elsewhere = 0
        # By the shared steps on the way, so that code which only this uses comes first.
        waiting = [deque[tuple[Member, Member]]() for _ in range(_MOST_SHARED_STEPS + 1)]

        def expand(user: Member, steps: int) -> None:
            for used in self._code.uses(user):
                cost = None if used in users else step(user, used)
                if cost is not None and steps + cost <= _MOST_SHARED_STEPS:
                    waiting[steps + cost].append((user, used))

        expand(start, 0)
        for steps, line in enumerate(waiting):
            most = _MOST_MEMBERS_IF_SHARED if steps else _MOST_MEMBERS
            while line:
                user, used = line.popleft()
                is_home = used.owner.file is home
                # A private helper is a part of its user, and is never left out alone.
                if used not in users and (is_home or used.may_be_renamed or elsewhere < most):
                    users[used] = user
                    elsewhere += not is_home
                    expand(used, steps)
        return users

    def _step(self, user: Member, used: Member) -> int | None:
        """1 into shared code, and None where the reach ends."""
        path = used.owner.file.path
        if used.owner.file is user.owner.file:
            return 0
        # A test watches its own helpers. The code under test has links of its own.
        if self._codebase.is_test(path) != self._codebase.is_test(user.owner.file.path):
            return None
        if used.kind not in ("method", "constructor"):
            return 0
        if (path, used.name) not in self._users:
            names = (used.owner.simple_name, used.simple_name)
            self._users[path, used.name] = self._code.usage.count_users(
                path, *names, _MOST_USERS + 1
            )
        users = self._users[path, used.name]
        if users > _MOST_USERS:
            return None
        return 1 if users > 1 else 0
