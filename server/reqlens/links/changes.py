"""Compares a recorded reach with today's code. It parses only the files whose text differs."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec import Struct

from reqlens.code.codebase import Codebase
from reqlens.code.dissection import Dissection
from reqlens.code.ends import CodeEnd, code_end
from reqlens.code.java.anatomy import CONTENTS, Anatomy, Member
from reqlens.code.loader import is_java
from reqlens.links.families import ANY_USER, Families
from reqlens.links.files import JavaPaths
from reqlens.links.imports import Imports, declares
from reqlens.links.properties import Configuration
from reqlens.links.reach import Reach, Reached, ReachedFile, properties_of

_How = Literal["changed", "gone", "imported", "hidden", "new", "set"]

_PARTS = {
    "{}": "initialiser",
    "values()": "list of constants",
    "@binders": "list of binders and exception handlers",
    "@constraints": "list of constraints",
}
_PATH = attrgetter("path")
_DIGEST = attrgetter("digest")
_FAMILIES = attrgetter("families")
_UNIMPORTED = attrgetter("unimported")


class Change(Struct, frozen=True):
    """One member of a reach that is not as it was."""

    path: str
    # Without its package. For an import, the name that it gives a meaning. Or a property's key.
    name: str
    how: _How
    # The members between the linked code and this one, beginning with that code.
    way: tuple[str, ...]

    @property
    def is_own(self) -> bool:
        """Whether it is in the text of the linked code itself."""
        return self.how in ("changed", "gone") and is_own_text(self.name, self.way)

    @property
    def what(self) -> str:
        """Such as "MAX changed"."""
        if self.how == "imported":
            return f"the import of {self.name} changed"
        if self.how == "hidden":
            return f"{self.name} now means a type of the project"
        if self.how == "set":
            return f"the property {self.name} changed"
        if self.how == "new":
            return f"{self.name} is new"
        verb = "is gone" if self.how == "gone" else "changed"
        if not is_java(self.path):
            return f"{self.name} {verb}"
        if "#" not in self.name and self.way:
            return f"the declaration of {_spoken(self.name)} {verb}"
        return f"{_told_apart([*self.way, self.name])[-1]} {verb}"

    @property
    def label(self) -> str:
        """By this a user selects the links that it made suspect."""
        return f"{self.path}:{self.name}" if is_java(self.path) or self.how == "set" else self.path

    def end_in(self, codebase: Codebase) -> CodeEnd:
        if self.how in ("imported", "hidden") or not is_java(self.path):
            return codebase.main_end(self.path)
        return end_in(self.path, self.name, codebase)

    def __str__(self) -> str:
        """Such as "MAX changed, which lock reads through tooMany"."""
        if not self.way and self.how == "new":
            return f"{self.what}, and overrides it"
        if not self.way or (len(self.way) == 1 and "#" not in self.name and self.how != "set"):
            return self.what
        verb = "calls" if "(" in self.name else "reads"
        is_named = _spoken(self.name) == _bare(self.name) and "#" in self.name
        # Beyond a field lies the code that sets it.
        if not is_named or ("(" in self.name and "(" not in self.way[-1]):
            verb = "relies on"
        if self.how == "new":
            verb = "may call"
        if self.how == "set":
            verb = "reads"
        linked, *between = _told_apart([*self.way, "" if self.how == "set" else self.name])[:-1]
        through = f" through {', '.join(between)}" if between else ""
        return f"{self.what}, which {linked} {verb}{through}"


class _Comparison(NamedTuple):
    reach: Reach
    # The files whose text had a say.
    paths: set[str]
    in_code: tuple[Change, ...]
    hidden: tuple[Change, ...]


class Comparer:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._code = Dissection(codebase)
        self._imports = Imports(codebase)
        self._paths = JavaPaths(codebase)
        self._digest_of = cache(partial(_digest_of, codebase))
        self._edited_since = cache(codebase.edited_since)
        self._families = Families(codebase, self._digest_of)
        self._configuration = Configuration(codebase)

    def changes(self, reach: Reach, end: CodeEnd) -> tuple[Change, ...]:
        """`end` is where the linked code is now."""
        # The editor asks at every keystroke, and few links rest on the file that is edited.
        remembered = self._codebase.texts.remembered
        subject = ("compared", end, len(reach), reach[0].digest)
        earlier, last = remembered.get(subject, (None, None))
        if not (last and last.reach == reach and self._are_unedited(last.paths, earlier)):
            last = self._compared(reach, end)
        remembered[subject] = (self._codebase, last._replace(reach=reach))
        return (*last.in_code, *self._of_properties(reach), *last.hidden)

    def _are_unedited(self, paths: set[str], earlier: object) -> bool:
        edited = self._edited_since(earlier)
        return edited is not None and edited.isdisjoint(paths)

    def _compared(self, reach: Reach, end: CodeEnd) -> _Comparison:
        self._families.in_view.clear()
        in_code = self._of_members(reach, end) + tuple(self._newcomers(reach, end))
        paths = {end.path, *map(_PATH, reach), *self._families.in_view}
        paths.update(
            self._where(each.path, end) for each in reach if not self._digest_of(each.path)
        )
        return _Comparison(reach, paths, in_code, tuple(self._of_hidden_types(reach, end)))

    def _of_properties(self, reach: Reach) -> Iterator[Change]:
        for read in properties_of(reach):
            if value := self._configuration.differing(read):
                members = [each for file in reach for each in file.members]
                yield Change(value.path, read.key, "set", _way_through(read.user, members))

    def _of_hidden_types(self, reach: Reach, end: CodeEnd) -> Iterator[Change]:
        for file in filter(_UNIMPORTED, reach):
            if path := end.path if file is reach[0] else self._where(file.path, end):
                for name in self._imports.hidden(file.unimported, path):
                    yield Change(path, name, "hidden", (reach[0].members[0].name,))

    def _newcomers(self, reach: Reach, end: CodeEnd) -> list[Change]:
        renamed = _renaming(reach, end)

        def path_of(file: ReachedFile) -> str:
            return end.path if file is reach[0] else self._where(file.path, end)

        rivals = [
            rival
            for file in filter(_FAMILIES, reach)
            if (path := path_of(file))
            for family in file.families
            for rival in self._families.newcomers(
                path,
                family.with_names(renamed) if renamed and file is reach[0] else family,
                is_file_changed=file.digest != self._digest_of(path),
            )
        ]
        if not rivals:
            return []
        members = [each for file in reach for each in file.members]
        seen = {
            (p, e.name) for file in reach for p in (file.path, path_of(file)) for e in file.members
        }
        seen |= {(end.path, renamed(each.name)) for each in reach[0].members if renamed}
        ways = {(e.path, e.name): _way_through(e.call.user, members) for e in reversed(rivals)}
        return [Change(*spot, "new", way) for spot, way in sorted(ways.items()) if spot not in seen]

    def _of_members(self, reach: Reach, end: CodeEnd) -> tuple[Change, ...]:
        # Most are as they were, and many share their files.
        is_as_it_was = [*map(self._digest_of, map(_PATH, reach))] == [*map(_DIGEST, reach)]
        if is_as_it_was and end.path == reach[0].path and _starts_at(reach, end):
            return ()
        self._code.trim()
        texts = self._codebase.texts
        paths = [end.path, *(self._where(each.path, end) for each in reach[1:])]
        digests = [self._digest_of(path) for path in paths]
        # A new file, say, has every link compared again.
        return texts.remember(
            (reach[0].path, reach[0].members[0].name, end, reach[0].digest, len(reach)),
            (reach, paths, digests),
            lambda: self._compare(reach, end, paths),
        )

    def _where(self, path: str, end: CodeEnd) -> str:
        """A file that is gone may have moved. "" if there is no telling."""
        if path in self._codebase.files:
            return path
        is_test = self._codebase.is_test
        namesakes = [e for e in self._paths.namesakes(path) if is_test(e) == is_test(end.path)]
        return namesakes[0] if len(namesakes) == 1 else ""

    def _compare(self, reach: Reach, end: CodeEnd, paths: list[str]) -> tuple[Change, ...]:
        members = [each for file in reach for each in file.members]
        changes = []
        for recorded, path in zip(reach, paths, strict=True):
            if not path:
                found: list[tuple[Reached, str, _How]] = [
                    (each, each.name, "gone") for each in recorded.members[:1]
                ]
            elif recorded is reach[0]:
                found = self._in_file(recorded, path, self._code.member_at(end), set(paths))
            elif recorded.digest != self._digest_of(path):
                found = self._in_file(recorded, path, None, set(paths))
            else:
                continue
            for reached, name, how in found:
                way = _way_to(reached, members)
                if how in ("imported", "hidden"):
                    way = way or (reached.name,)
                changes.append(Change(path or recorded.path, name, how, way))
        return tuple(sorted(changes, key=lambda each: (each.how == "gone", len(each.way))))

    def _in_file(
        self, recorded: ReachedFile, path: str, linked: Member | None, reached: set[str]
    ) -> list[tuple[Reached, str, _How]]:
        file = self._code.file(path)
        today = self._counterparts(recorded, file, linked)
        former_names = {
            member.simple_name: _bare(each.name)
            for each, member in today.items()
            if member.may_be_renamed
        }
        found: list[tuple[Reached, str, _How]] = []
        for each in recorded.members:
            if each not in today:
                found.append((each, each.name, "gone"))
            elif self._code.shape(today[each]).fingerprint(former_names) != each.fingerprint:
                found.append((each, each.name, "changed"))
        # The imports of a changed member are part of its change.
        changed = {each for each, _, _ in found}
        shapes = (self._code.shape(member) for each, member in today.items() if each not in changed)
        names = self._imports.changed(recorded.imports, file, shapes, reached)
        found += [(recorded.members[0], name, "imported") for name in names]
        nested = (name for name in recorded.unimported.split() if declares(file, name))
        return found + [(recorded.members[0], name, "hidden") for name in nested]

    def _counterparts(
        self, recorded: ReachedFile, file: Anatomy, linked: Member | None
    ) -> dict[Reached, Member]:
        """By name and, for private members whose name is gone, by outline."""
        first = recorded.members[0]
        today = {first: linked} if linked else {}
        for each in recorded.members[1:] if linked else recorded.members:
            name = _with_type_renamed(each.name, first.name, linked.name) if linked else each.name
            member = file.members.get(name) or file.members.get(each.name)
            if member := member or self._left_behind(each, recorded.path):
                today[each] = member
        lost = [each for each in recorded.members if each.outline and each not in today]
        if lost:
            taken = set(today.values())
            free = [each for each in file.members.values() if each.may_be_renamed]
            for each in lost:
                alike = (one for one in free if self._code.shape(one).outline == each.outline)
                if member := next((one for one in alike if one not in taken), None):
                    today[each] = member
                    taken.add(member)
        return today

    def _left_behind(self, reached: Reached, path: str) -> Member | None:
        """In the file that the linked code has moved out of."""
        is_there = path in self._codebase.files
        return self._code.file(path).members.get(reached.name) if is_there else None


def end_in(path: str, member: str, codebase: Codebase) -> CodeEnd:
    """For a member that stands for a part of a type, that type."""
    name = re.sub(r"#(?:\*|\{\}|values\(\)|@\w+)$", "", member)
    package = codebase.files[path].package
    return code_end(path, f"{package}.{name}" if package else name)


def members_of(reach: Reach) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    """The path and the name of each, and the way to it."""
    members = [each for file in reach for each in file.members]
    for file in reach:
        for each in file.members:
            yield file.path, each.name, _way_to(each, members)
    for read in properties_of(reach):
        yield from ((each.path, read.key, _way_through(read.user, members)) for each in read.values)


def is_own_text(name: str, way: Sequence[str]) -> bool:
    """Whether a member is the linked code, or lies in the linked type."""
    if not way:
        return True
    linked_type = way[0].removesuffix(CONTENTS)
    return linked_type != way[0] and f"{name}#".startswith((f"{linked_type}#", f"{linked_type}."))


def is_untouched(reach: Reach, end: CodeEnd, codebase: Codebase) -> bool:
    """Whether the linked code's file is as recorded, and so is known to have it and to parse."""
    return (
        bool(reach) and _starts_at(reach, end) and reach[0].digest == _digest_of(codebase, end.path)
    )


def _digest_of(codebase: Codebase, path: str) -> str | None:
    return codebase.texts.digest_of(path) if path in codebase.files else None


def _starts_at(reach: Reach, end: CodeEnd) -> bool:
    name = reach[0].members[0].name.removesuffix(CONTENTS)
    return end.name == name or end.name.endswith(name if name.startswith("#") else f".{name}")


def _renaming(reach: Reach, end: CodeEnd) -> Callable[[str], str] | None:
    """From a name in the linked code's file as it was recorded to today's. None if all stay."""
    if _starts_at(reach, end):
        return None
    return partial(_with_type_renamed, old=reach[0].members[0].name, new=end.name)


def _with_type_renamed(name: str, old: str, new: str) -> str:
    """For a member beside one that was called `old`, and is now called `new`."""
    old_type, new_type = (each.partition("#")[0].rpartition(".")[2] for each in (old, new))
    if old_type == new_type or not old_type:
        return name
    return re.sub(rf"(?<![\w$]){re.escape(old_type)}(?![\w$])", lambda _: new_type, name)


def _way_to(reached: Reached, members: list[Reached]) -> tuple[str, ...]:
    way: list[str] = []
    while reached is not members[0] and len(way) < len(members):
        reached = members[reached.user] if 0 <= reached.user < len(members) else members[0]
        way.append(reached.name)
    return tuple(reversed(way))


def _way_through(user: int, members: list[Reached]) -> tuple[str, ...]:
    if user == ANY_USER or not 0 <= user < len(members):
        return ()
    return (*_way_to(members[user], members), members[user].name)


def _bare(name: str) -> str:
    """`Bank#lock(int)` is "lock", and a type or all of it is that type."""
    owner, _, member = name.partition("#")
    return owner.rpartition(".")[2] if member in ("", "*") else member.partition("(")[0]


def _spoken(name: str) -> str:
    owner, _, member = name.partition("#")
    if part := _PARTS.get(member):
        return f"the {part} of {_bare(owner)}"
    is_constructor = member.startswith(f"{_bare(owner)}(")
    return f"the constructor of {_bare(owner)}" if is_constructor else _bare(name)


def _told_apart(names: Sequence[str]) -> list[str]:
    """As spoken, with their types where that would be the same."""
    spoken = [_spoken(each) for each in names]
    return [
        name.partition("(")[0] if spoken.count(each) > 1 else each
        for name, each in zip(names, spoken, strict=True)
    ]
