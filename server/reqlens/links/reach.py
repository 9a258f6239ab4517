"""What a piece of code relies on, as a decision records it."""

from collections.abc import Callable
from itertools import chain
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from reqlens.code.codebase import Codebase
from reqlens.code.dissection import Dissection
from reqlens.code.ends import CodeEnd
from reqlens.code.java.anatomy import Anatomy, Member
from reqlens.links.imports import Imports

# Code that more files than this use is widely shared. docs/measurements.md has the trials.
_MOST_USERS = 5
# How often a way from the linked code may enter code that files outside the reach use too.
_MOST_SHARED_STEPS = 2
# Outside the linked code's own file: the nearest so many, and some more with each such step.
_MOST_MEMBERS = 1000
_MOST_MEMBERS_PER_SHARED_STEP = 300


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
# For a member and one that it uses: the files that use the latter. None where the reach ends.
_Sharers = Callable[[Member, Member], list[str] | None]


class Tracer:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._code = Dissection(codebase)
        self._imports = Imports(codebase)
        self._users: dict[tuple[str, str], list[str]] = {}

    def reach_of(self, end: CodeEnd) -> Reach:
        """Empty for a file, which its fingerprint covers."""
        return self._recorded(end, self._sharers)

    def text_of(self, end: CodeEnd) -> Reach:
        """A reach that holds nothing but the code itself."""

        def inside_only(user: Member, used: Member) -> list[str] | None:
            is_inside = user.kind == "contents" and user.owner in used.owner.and_outer()
            return [] if is_inside else None

        return self._recorded(end, inside_only)

    def _recorded(self, end: CodeEnd, sharers: _Sharers) -> Reach:
        self._code.trim()
        if not (start := self._code.member_at(end)):
            return ()
        users = _Trace(start, self._code, sharers).users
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

    def _sharers(self, user: Member, used: Member) -> list[str] | None:
        path = used.owner.file.path
        if used.owner.file is user.owner.file:
            return []
        # A test watches its own helpers. The code under test has links of its own.
        if self._codebase.is_test(path) != self._codebase.is_test(user.owner.file.path):
            return None
        if used.kind not in ("method", "constructor"):
            return []
        # Users are told by names, which do not say which overload they mean.
        most = _MOST_USERS * len(used.owner.methods.get(used.simple_name, [used]))
        if (path, used.name) not in self._users:
            names = (used.owner.simple_name, used.simple_name)
            self._users[path, used.name] = self._code.usage.users_of(path, *names, most + 1)
        users = self._users[path, used.name]
        return users if len(users) <= most else None


class _Step(NamedTuple):
    user: Member
    used: Member
    sharers: list[str]


class _Trace:
    """Takes in the code that only the reach uses, then the code that it shares, and so on."""

    def __init__(self, start: Member, code: Dissection, sharers: _Sharers) -> None:
        self._code = code
        self._sharers = sharers
        self._home = start.owner.file
        # Each member with its first user, the nearest first.
        self.users: dict[Member, Member] = {}
        self._paths: set[str] = set()
        self._elsewhere = 0
        shared = self._take([_Step(start, start, [])], _MOST_MEMBERS)
        for _ in range(_MOST_SHARED_STEPS):
            shared = self._take(shared, self._elsewhere + _MOST_MEMBERS_PER_SHARED_STEP)

    def _take(self, steps: list[_Step], most: int) -> list[_Step]:
        """These, and all that no file outside the reach uses. Returns the steps beyond that."""
        waiting: list[_Step] = []
        while steps:
            for step in steps:
                waiting += self._enter(step, most)
            steps = [each for each in waiting if self._paths.issuperset(each.sharers)]
            waiting = [each for each in waiting if not self._paths.issuperset(each.sharers)]
        return waiting

    def _enter(self, step: _Step, most: int) -> list[_Step]:
        member = step.used
        is_home = member.owner.file is self._home
        # A private helper is a part of its user, and is never left out alone.
        has_room = is_home or member.may_be_renamed or self._elsewhere < most
        if member in self.users or not has_room:
            return []
        self.users[member] = step.user
        self._paths.add(member.owner.file.path)
        self._elsewhere += not is_home
        return [
            _Step(member, used, sharers)
            for used in self._code.uses(member)
            if used not in self.users and (sharers := self._sharers(member, used)) is not None
        ]
