"""Finds the code that a decision means, after renames and moves too."""

from collections.abc import Callable, Container, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, FieldEnd, FileEnd, MethodEnd, code_end
from reqlens.code.loader import is_java
from reqlens.links.files import JavaPaths
from reqlens.links.model import Pair
from reqlens.links.records import Decision
from reqlens.links.sketches import Sketches
from reqlens.links.spelling import nearest_spelt

_LEAST_LIKENESS = 0.5
_SAME_WORDS = 0.8
_TELLING_TOKENS = 12


class Lookalikes:
    """Some ends of one kind, ready to be compared with many lost ones."""

    def __init__(self, ends: Sequence[CodeEnd]) -> None:
        self.ends = ends

    def most_alike(self, lost: CodeEnd, is_open: Callable[[CodeEnd], bool]) -> CodeEnd | None:
        """By their own names and, where those tie, by where they are."""
        if namesakes := [*filter(is_open, self._by_short_name.get(lost.short_name, ()))]:
            return _nearest(lost, namesakes)
        ends, names = [*self.ends], [*self._own_names]
        while best := nearest_spelt(_own_name(lost), names):
            if found := [ends[index] for index in best if is_open(ends[index])]:
                return _nearest(lost, found)
            for index in reversed(best):
                del ends[index], names[index]
        return None

    @cached_property
    def _own_names(self) -> list[str]:
        return [_own_name(end) for end in self.ends]

    @cached_property
    def _by_short_name(self) -> dict[str, list[CodeEnd]]:
        found: dict[str, list[CodeEnd]] = {}
        for end in self.ends:
            found.setdefault(end.short_name, []).append(end)
        return found


class Renames:
    """Answers for decisions whose code is no longer where they say."""

    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._paths = JavaPaths(codebase)
        self._sketches = Sketches(codebase)
        # Many decisions get lost at once, and then they share these.
        self._twins_by_fingerprint: dict[tuple[str, type], Lookalikes] = {}
        self._nearby_by_path: dict[tuple[str, type], Lookalikes] = {}

    def follow(self, decision: Decision) -> CodeEnd | None:
        """The code with its fingerprint or else with its sketch, if there is exactly one."""
        lost = decision.code_end
        if not (twins := self._twins(decision).ends):
            fitting = self._sketches.fitting(decision.sketch, lost)
            return fitting[0] if len(fitting) == 1 else None
        twin = twins[0]
        if decision.ambiguous or len(twins) > 1 or self._namesakes_in_place(lost, twin):
            return None
        element = self._codebase.find(twin)
        # Any `void run();` is the twin of any other, so it must have kept its name or its place.
        is_telling = element is not None and element.token_count >= _TELLING_TOKENS
        is_in_place = lost.path == twin.path or lost.name.split("#")[0] == twin.name.split("#")[0]
        return twin if is_telling or is_in_place or _own_name(lost) == _own_name(twin) else None

    def propose(self, decision: Decision, decided: Container[Pair]) -> CodeEnd | None:
        """A guess at where the code went, for a person to judge. It is none that is `decided`."""

        def is_open(end: CodeEnd) -> bool:
            return (decision.requirement, end) not in decided

        lost = decision.code_end
        twin = self._twins(decision).most_alike(lost, is_open)
        if twin and not decision.ambiguous and not self._namesakes_in_place(lost, twin):
            return twin
        neighbour = self._nearby(lost).most_alike(
            lost, lambda end: is_open(end) and self._may_be(decision, end)
        )
        if neighbour and twin and neighbour in self._namesakes_in_place(lost, twin):
            return neighbour
        best = Lookalikes([*filter(None, (neighbour, twin))]).most_alike(lost, is_open)
        if best is None:
            return None
        likeness = SequenceMatcher(None, _own_name(lost), _own_name(best)).ratio()
        return best if likeness >= _LEAST_LIKENESS else None

    def _may_be(self, decision: Decision, end: CodeEnd) -> bool:
        """`deleteOwner` has a name like `createOwner`, so its body must be alike too."""
        old, new = (_own_name(each).partition("(")[0] for each in (decision.code_end, end))
        if old == new:
            return True
        if decision.sketch:
            return self._sketches.resembles(decision.sketch, end)
        shorter, longer = sorted((old.lower(), new.lower()), key=len)
        return shorter in longer or SequenceMatcher(None, shorter, longer).ratio() >= _SAME_WORDS

    def _namesakes_in_place(self, lost: CodeEnd, twin: CodeEnd) -> list[CodeEnd]:
        """A method that only has other parameters is likelier meant than a copy in another type."""
        owner, _, _ = lost.name.partition("#")
        if not isinstance(lost, MethodEnd) or (twin.path, twin.name.split("#")[0]) == (
            lost.path,
            owner,
        ):
            return []
        name = lost.name.partition("(")[0] + "("
        nearby = self._nearby(lost).ends
        return [each for each in nearby if each.path == lost.path and each.name.startswith(name)]

    def _twins(self, decision: Decision) -> Lookalikes:
        lost = decision.code_end
        if isinstance(lost, FieldEnd):
            # A field is too short to be recognised anywhere but in its own file.
            paths = self._homes(lost)
            return Lookalikes(
                [
                    each
                    for path in paths
                    for each in twin_fields(self._codebase, path, decision.code)
                ]
            )
        if isinstance(lost, FileEnd):
            return Lookalikes([])
        key = (decision.code, type(lost))
        if key not in self._twins_by_fingerprint:
            twins = self._codebase.with_fingerprint(decision.code)
            same_kind = [twin for twin in twins if type(twin) is type(lost)]
            self._twins_by_fingerprint[key] = Lookalikes(same_kind)
        return self._twins_by_fingerprint[key]

    def _nearby(self, lost: CodeEnd) -> Lookalikes:
        if not is_java(lost.path):
            # An equal file may well be an old copy, so it is proposed and never followed.
            paths = (e for e in self._codebase.files if f"/{e}".endswith(f"/{lost.short_name}"))
            return Lookalikes([FileEnd(each) for each in paths])
        key = (lost.path, type(lost))
        if key not in self._nearby_by_path:
            ends = (end for path in self._homes(lost) for end in self._ends_in(path))
            self._nearby_by_path[key] = Lookalikes([end for end in ends if type(end) is type(lost)])
        return self._nearby_by_path[key]

    def _homes(self, lost: CodeEnd) -> list[str]:
        """Its file or, if that is gone, those that it may have become."""
        is_there = lost.path in self._codebase.files
        return [lost.path] if is_there else self._paths.namesakes(lost.path)

    def _ends_in(self, path: str) -> list[CodeEnd]:
        file = self._codebase.files[path]
        named = [each for each in file.declarations if each.kind != "anonymous"]
        return [code_end(path, each.full_name) for each in (*named, *file.fields)]


def twin_fields(codebase: Codebase, path: str, fingerprint: str) -> list[CodeEnd]:
    fields = codebase.files[path].fields
    return [FieldEnd(path, each.full_name) for each in fields if each.fingerprint == fingerprint]


def _own_name(end: CodeEnd) -> str:
    return end.short_name.rpartition("#")[2]


def _nearest(lost: CodeEnd, ends: list[CodeEnd]) -> CodeEnd:
    if len(ends) == 1:
        return ends[0]
    return ends[nearest_spelt(lost.path + lost.name, [end.path + end.name for end in ends])[0]]
