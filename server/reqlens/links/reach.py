"""What a piece of code relies on, as a decision records it."""

from collections.abc import Callable
from itertools import chain, islice
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd
from reqlens.code.model import arity_of
from reqlens.links.families import ANY_USER, Call, Families, Family
from reqlens.links.parts import Part, Parts
from reqlens.links.properties import Configuration, Read

# Outside the linked code's own file: the nearest so many of those that only the reach uses, and
# then of those that other code uses too. docs/measurements.md has the trials.
_MOST_MEMBERS = 1000
_MOST_SHARED_MEMBERS = 350
# Code with more users than this is shared, and it does not matter with whom.
_MOST_USERS = 5
# Of the types that a reach calls, the nearest so many are watched for new methods.
_MOST_FAMILIES = 50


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
    # Of those of its types that the reach calls.
    families: tuple[Family, ...] = ()
    # The types that it names with no import, and that are not the project's. Joined by spaces.
    unimported: str = ""
    # These two are of the whole reach, and only its first file has them.
    properties: tuple[Read, ...] = ()
    # Whether the code relies on more than the reach has room for.
    is_cut: bool = False


# The linked code is the first member of the first file.
Reach = tuple[ReachedFile, ...]
# For a member and one that it uses: the files that use the latter. None where the reach ends.
_Sharers = Callable[[Part, Part], list[str] | None]
# In place of the users of widely shared code. No file has this path.
_EVERYONE = [""]


def properties_of(reach: Reach) -> tuple[Read, ...]:
    return reach[0].properties if reach else ()


def paths_of(reach: Reach) -> list[str]:
    values = (each for read in properties_of(reach) for each in read.values)
    return [each.path for each in reach] + [each.path for each in values]


class Tracer:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._parts = Parts(codebase)
        self._families = Families(codebase, codebase.texts.digest_of)
        self._configuration = Configuration(codebase)
        self._users: dict[Part, list[str]] = {}

    def reach_of(self, end: CodeEnd) -> Reach:
        """Empty for a file, which its fingerprint covers."""
        return self._recorded(end, self._sharers, _MOST_FAMILIES)

    def text_of(self, end: CodeEnd) -> Reach:
        """A reach that holds nothing but the code itself."""

        def inside_only(user: Part, used: Part) -> list[str] | None:
            is_inside = used.path == user.path and f"{used.owner}.".startswith(f"{user.owner}.")
            return [] if is_inside and user.kind == "contents" else None

        return self._recorded(end, inside_only, 0)

    def _recorded(self, end: CodeEnd, sharers: _Sharers, most_families: int) -> Reach:
        if not (start := self._parts.at(end)):
            return ()
        trace = _Trace(start, self._parts, sharers)
        users = trace.users
        by_file: dict[str, list[Part]] = {}
        for part in users:
            by_file.setdefault(part.path, []).append(part)
        numbers = {part: n for n, part in enumerate(chain.from_iterable(by_file.values()))}
        names = {(part.path, part.name) for part in users}
        families: dict[str, list[Family]] = {path: [] for path in by_file}
        called = (each for each in self._calls(users, numbers).items() if each[0][0] in by_file)
        for (path, owner), calls in islice(called, most_families):
            families[path].append(self._families.recorded(path, owner, calls, names))

        def reached(part: Part) -> Reached:
            details = self._parts.details(part)
            return Reached(part.name, details.fingerprint, numbers[users[part]], details.outline)

        first, *others = (
            ReachedFile(
                path,
                "" if parts[0].is_damaged else self._codebase.texts.digest_of(path),
                tuple(map(reached, parts)),
                tuple(sorted({name for p in parts for name in self._parts.details(p).imports})),
                tuple(each for each in families[path] if each.calls),
                " ".join(sorted({n for p in parts for n in self._parts.details(p).unimported})),
            )
            for path, parts in by_file.items()
        )
        if not most_families:
            return (first, *others)
        keys = ((key, numbers[part]) for part in users for key in self._parts.details(part).keys)
        properties = self._configuration.recorded(keys)
        return (replace(first, properties=properties, is_cut=trace.is_cut), *others)

    def _calls(
        self, users: dict[Part, Part], numbers: dict[Part, int]
    ) -> dict[tuple[str, str], list[Call]]:
        """By the path and the name of the type that is called, the nearest first."""
        found: dict[tuple[str, str], dict[tuple[str, int | None], Call]] = {}
        start = next(iter(users))
        if start.kind == "method":
            own = (start.simple_name, arity_of(start.name))
            found[start.path, start.owner] = {own: Call(*own, ANY_USER)}
        for part in users:
            for each in self._parts.details(part).calls:
                if not each.declared or any(one in users for one in each.declared):
                    calls = found.setdefault((each.path, each.receiver), {})
                    key = (each.method, each.arguments)
                    if key not in calls or calls[key].user == ANY_USER:
                        calls[key] = Call(*key, numbers[part])
        return {receiver: list(calls.values()) for receiver, calls in found.items()}

    def _sharers(self, user: Part, used: Part) -> list[str] | None:
        if used.path == user.path:
            return []
        # A test watches its own helpers. The code under test has links of its own.
        if self._codebase.is_test(used.path) != self._codebase.is_test(user.path):
            return None
        if used.kind not in ("method", "constructor"):
            return []
        if used not in self._users:
            # Users are told by names, which do not say which overload they mean.
            most = _MOST_USERS * used.overloads
            names = (used.owner.rpartition(".")[2], used.simple_name)
            users = self._parts.usage.users_of(used.path, *names, most + 1)
            self._users[used] = users if len(users) <= most else _EVERYONE
        return self._users[used]


class _Step(NamedTuple):
    user: Part
    used: Part
    sharers: list[str]


class _Trace:
    """Takes in the code that only the reach uses, then the code that it shares, and so on."""

    def __init__(self, start: Part, parts: Parts, sharers: _Sharers) -> None:
        self._parts = parts
        self._sharers = sharers
        self._home = start.path
        # Each member with its first user, the nearest first.
        self.users: dict[Part, Part] = {}
        self._paths: set[str] = set()
        self._elsewhere = 0
        self._without_room: list[_Step] = []
        shared = self._take([_Step(start, start, [])], _MOST_MEMBERS)
        most = self._elsewhere + _MOST_SHARED_MEMBERS
        while shared:
            shared = self._take(sorted(shared, key=lambda each: each.sharers is _EVERYONE), most)
        self.is_cut = any(each.used not in self.users for each in self._without_room) or any(
            parts.details(each).is_cut for each in self.users
        )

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
        is_home = member.path == self._home
        # A private helper is a part of its user, and is never left out alone.
        has_room = is_home or member.may_be_renamed or self._elsewhere < most
        if member in self.users:
            return []
        if not has_room:
            self._without_room.append(step)
            return []
        self.users[member] = step.user
        self._paths.add(member.path)
        self._elsewhere += not is_home
        return [
            _Step(member, used, sharers)
            for used in self._parts.details(member).uses
            if used not in self.users and (sharers := self._sharers(member, used)) is not None
        ]
