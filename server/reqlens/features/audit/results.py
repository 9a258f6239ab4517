"""Matches test results to the code, and says how each linked test fared."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from os.path import commonprefix
from pathlib import Path
from typing import NamedTuple

from reqlens.code.catalogue import Catalogue
from reqlens.code.ends import CodeEnd, MethodEnd, TypeEnd
from reqlens.code.java.annotations import read_annotations
from reqlens.code.names import Names, Resolver
from reqlens.code.relations import Relations
from reqlens.engine.sources import Sources
from reqlens.features.audit.junit import Case, Outcome, Suite
from reqlens.features.audit.result_names import Named
from reqlens.links.ends import End

_WORST_FIRST: tuple[Outcome, ...] = ("failed", "unclear", "not-run", "passed")
_CLASS_NAME = re.compile(r"[\w$]+(?:\.[\w$]+)+")
_RUNS = re.compile(r"(?:\[\d+\])+$")
# What Surefire and Gradle call an error outside the tests of a class.
_BEFORE_TESTS = "initializationError"
_AROUND_TESTS = ("", "classMethod", "executionError", _BEFORE_TESTS)


class Failure(NamedTuple):
    case: Case
    # The test, or the class for an error around its tests. None if that is not known.
    test: CodeEnd | None


def worst(outcomes: Iterable[Outcome]) -> Outcome:
    return min(outcomes, key=_WORST_FIRST.index, default="not-run")


class Results:
    """Declarations are known by their numbers here."""

    def __init__(self, suites: Iterable[Suite], sources: Sources) -> None:
        self._root, self._files = sources.root.resolve(), sources.codebase.files
        self._catalogue = Catalogue().updated(self._files)
        self._names = Names.of(self._catalogue, self._files)
        self._resolver = Resolver(self._names)
        self._annotations = cache(lambda path: read_annotations(sources.codebase.texts.read(path)))
        self._named = cache(self._read_named)
        self._members: dict[int, list[int]] = defaultdict(list)
        self._types: dict[str, list[int]] = defaultdict(list)
        for number, owner in enumerate(self._resolver.owners):
            self._members[owner].append(number)
            if number in self._names.types:
                self._types[self._catalogue.names[number]].append(number)
        # A class has all that ran under its name, inherited tests too.
        self._outcomes: dict[int, list[Outcome]] = defaultdict(list)
        self._not_started: set[int] = set()
        self.failures: list[Failure] = []
        self.total = 0
        # How many results belong to no test in the code.
        self.unmatched = 0
        # When each file of results was written.
        self.written: dict[Path, float] = {}
        for suite in suites:
            self.written[suite.file] = suite.written
            by_class = defaultdict(list)
            for case in suite.cases:
                by_class[self._class_of(case, suite)].append(case)
            for ran, cases in by_class.items():
                self._add(ran, cases)

    def outcome(self, test: End) -> Outcome | None:
        """None for what JUnit cannot run, such as a script."""
        if not isinstance(test, MethodEnd | TypeEnd):
            return None
        number = self._catalogue.number_of(test)
        if number is None:
            return "not-run"
        return worst(self._own(number) or self._of_users(number))

    def _own(self, number: int) -> list[Outcome]:
        if self._names[number].is_method:
            missing: Outcome = "failed" if number in self._not_started else "not-run"
            return self._outcomes.get(number) or [missing] * self._named(number).is_test
        ran = self._outcomes.get(number, [])
        inside = (each for member in self._members[number] for each in self._own(member))
        # Which of its tests a result belongs to is all the same for the class that ran it.
        return [*ran, *(each for each in inside if each != "unclear" or not ran)]

    def _of_users(self, helper: int) -> Iterator[Outcome]:
        """The results of the tests that call a helper, or that it prepares."""
        line, seen = [helper], {helper}
        for number in line:
            if own := self._own(number):
                yield from own
                continue
            users = set(self._users[number])
            if not self._names[number].is_method:
                users.update(self._members[number])
            elif self._named(number).is_fixture:
                owner = self._resolver.owners[number]
                users.update([owner, *self._users[owner]])
            line += users - seen
            seen |= users

    @cached_property
    def _users(self) -> dict[int, list[int]]:
        """A method's callers and what it overrides; a class's subclasses."""
        paths = [path for path, file in self._files.items() if file.is_test]
        relations = Relations().updated(self._names, paths)
        users = defaultdict(list)
        for caller, callee in relations.calls:
            users[callee].append(caller)
        for lower, upper in relations.overrides:
            used, user = (lower, upper) if self._names[lower].is_method else (upper, lower)
            users[used].append(user)
        return users

    def _class_of(self, case: Case, suite: Suite) -> int | None:
        """Surefire can write a display name, while the suite names the outermost class."""
        name = _RUNS.sub("", case.class_name)
        if (found := self._type_called(name, suite)) is not None:
            return found
        outer = self._type_called(suite.name, suite)
        family = [] if outer is None else self._family(outer)
        fits = _best({each: self._named(each).fit(name) for each in family})
        if not fits and not _CLASS_NAME.fullmatch(name):
            fits = family
        if len(fits) > 1:
            fits = [each for each in fits if self._called(case, self._methods(each))]
        if len(fits) > 1:
            fits = [each for each in fits if self._in_trace(case, self._methods(each))]
        return fits[0] if len(fits) == 1 else None

    def _type_called(self, name: str, suite: Suite) -> int | None:
        """Of namesakes in several modules, the one that lies nearest to the results."""
        namesakes = self._types.get(name) or self._types.get(name.replace("$", "."), [])
        if len(namesakes) > 1:
            here = suite.file.resolve().parts
            files = {each: self._root / self._catalogue.path_at(each) for each in namesakes}
            namesakes = _best({n: len(commonprefix([here, f.parts])) for n, f in files.items()})
        return namesakes[0] if len(namesakes) == 1 else None

    def _add(self, ran: int | None, cases: Sequence[Case]) -> None:
        self.total += len(cases)
        if ran is None:
            self.unmatched += len(cases)
            self.failures += [Failure(each, None) for each in cases if each.outcome == "failed"]
            return
        methods = self._methods(ran)
        called = [self._called(case, methods) for case in cases]
        named = {number for found in called for number in found}
        nameless = [n for n in methods if n not in named and not self._named(n).is_disabled]
        called = [
            found or self._may_be(case, nameless) for case, found in zip(cases, called, strict=True)
        ]
        # Where as many runs begin as there are tests of such a name, each of them has run.
        begun = Counter(
            found
            for case, found in zip(cases, called, strict=True)
            if found and self._begins(case, found[0])
        )
        tests = [each for each in methods if self._named(each).is_test]
        for case, found in zip(cases, called, strict=True):
            meant = self._in_trace(case, found or tests) or found
            have_run = case.outcome == "passed" and begun[found] >= len(found)
            self._record(case, ran, meant, is_clear=len(meant) == 1 or have_run)

    def _record(self, case: Case, ran: int, meant: Sequence[int], is_clear: bool) -> None:
        self._outcomes[ran].append(case.outcome)
        if self._is_around_tests(case, meant):
            meant = [ran]
            if case.outcome == "failed":
                self._fail_all(ran, only_unstarted=case.name == _BEFORE_TESTS)
        else:
            for number in meant:
                self._outcomes[number].append(case.outcome if is_clear else "unclear")
        self.unmatched += not meant
        if case.outcome == "failed":
            test = self._catalogue.end_at(meant[0]) if len(meant) == 1 else None
            self.failures.append(Failure(case, test))

    def _called(self, case: Case, methods: Sequence[int]) -> tuple[int, ...]:
        return tuple(_best({each: self._named(each).fit(case.name) for each in methods}))

    def _may_be(self, case: Case, methods: Sequence[int]) -> tuple[int, ...]:
        """The tests that can have a run of this name."""
        if case.name in _AROUND_TESTS:
            return ()
        runs = [n for n in methods if self._named(n).invocation_number(case.name) is not None]
        any_name = [n for n in methods if self._named(n).has_unknown_names]
        return tuple(runs or [n for n in any_name if self._named(n).quotes(case.name)] or any_name)

    def _begins(self, case: Case, test: int) -> bool:
        named = self._named(test)
        return named.fit(case.name) == 3 or named.invocation_number(case.name) == "1"

    def _in_trace(self, case: Case, methods: Iterable[int]) -> tuple[int, ...]:
        names = self._catalogue.names
        return tuple(each for each in methods if names[each].partition("(")[0] in case.frames)

    def _is_around_tests(self, case: Case, meant: Sequence[int]) -> bool:
        """TestNG names the fixture that failed."""
        if meant:
            return all(self._named(each).is_fixture for each in meant)
        return case.name in _AROUND_TESTS

    def _fail_all(self, ran: int, only_unstarted: bool) -> None:
        """Gradle has one name for a class that could not start, and for one test that could not."""
        for each in self._family(ran):
            tests = [n for n in self._methods(each) if self._named(n).is_test or self._own(n)]
            self._not_started.update(tests)
            for number in () if only_unstarted else (each, *tests):
                self._outcomes[number].append("failed")

    def _methods(self, ran: int) -> list[int]:
        """Its own, and those that it inherits."""
        by_signature: dict[str, int] = {}
        for number in self._inherited(ran):
            if self._names[number].kind == "method":
                by_signature.setdefault(self._names[number].full_name.partition("#")[2], number)
        return [*by_signature.values()]

    def _family(self, outer: int) -> list[int]:
        """A class, and the nested ones that run with it."""
        family = [outer]
        for each in family:
            inner = (n for n in self._inherited(each) if self._names[n].kind == "class")
            family += [n for n in inner if n not in family and not self._names[n].is_static]
        return family

    def _inherited(self, ran: int) -> Iterator[int]:
        return (number for each in self._resolver.lineage(ran) for number in self._members[each])

    def _read_named(self, number: int) -> Named:
        annotations = self._annotations(self._catalogue.path_at(number))
        return Named(self._names[number], annotations.get(self._catalogue.names[number], {}))


def _best(fits: dict[int, int]) -> list[int]:
    most = max(fits.values(), default=0)
    return [number for number, fit in fits.items() if fit == most > 0]
