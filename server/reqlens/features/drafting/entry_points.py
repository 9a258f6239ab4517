"""Finds where a project's behaviour begins, and the tests of each such place."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from reqlens.code.codebase import Codebase
from reqlens.code.ends import MethodEnd
from reqlens.code.java.outward import Outward, Request, outward_sides
from reqlens.code.model import Declaration
from reqlens.code.relations import relate

_VALIDATORS = {"Validator", "ConstraintValidator"}
_TEST_CLASS = re.compile(r"(?:Integration|Unit)?(?:Tests?|IT|TestCase)$")
_PLUMBING = {"toString", "equals", "hashCode", "compareTo", "close", "clone", "supports"}


@dataclass(eq=False)
class Method:
    path: str
    package: str
    declaration: Declaration
    outward: Outward
    tests: list["Method"] = field(default_factory=list)
    # The simple names of the types that inherit it, and that nothing extends.
    heirs: list[str] = field(default_factory=list)

    @property
    def end(self) -> MethodEnd:
        return MethodEnd(self.path, self.declaration.full_name)

    @property
    def request(self) -> Request | None:
        return self.outward.trigger if isinstance(self.outward.trigger, Request) else None


def entry_points(codebase: Codebase) -> list[Method]:
    """What frameworks call. In a project without such, the public methods that nothing calls."""
    methods = [*_methods(codebase)]
    production = [each for each in methods if not codebase.is_test(each.path)]
    if any(each.outward.trigger for each in production):
        found = [each for each in production if each.outward.trigger or _is_rule(each, codebase)]
    else:
        found = _uncalled(production, codebase)
    _add_tests(found, [each for each in methods if each.outward.is_test])
    _add_heirs(found, codebase)
    return found


def _add_heirs(entries: list[Method], codebase: Codebase) -> None:
    subtypes = defaultdict(list)
    for path, each in codebase:
        if each.kind == "class" and not codebase.is_test(path):
            for supertype in each.supertypes:
                subtypes[supertype].append(each.name)
    for entry in entries:
        family = [entry.declaration.owner_name]
        for name in family:
            family += [each for each in subtypes[name] if each not in family]
        entry.heirs = sorted(each for each in family[1:] if not subtypes[each])


def _methods(codebase: Codebase) -> Iterator[Method]:
    for path in codebase.java_paths:
        file, sides = codebase.files[path], outward_sides(codebase.texts.read(path))
        for each in file.declarations:
            if each.kind == "method" and not each.is_generated and each.name_at.line in sides:
                yield Method(path, file.package, each, sides[each.name_at.line])


def _is_rule(method: Method, codebase: Codebase) -> bool:
    owner = codebase.files[method.path].named(method.declaration.owner)
    is_validator = owner and not _VALIDATORS.isdisjoint(owner.supertypes)
    return bool(is_validator) and method.declaration.name in ("validate", "isValid")


def _uncalled(methods: list[Method], codebase: Codebase) -> list[Method]:
    relations = relate(codebase.files)
    catalogue = relations.catalogue
    calls = relations.calls.where(~catalogue.facts["is_test"][relations.calls.sources])
    # A method's overloads and its type's other methods call it too, and it is still the way in.
    calls = calls.where(
        catalogue.facts["file"][calls.sources] != catalogue.facts["file"][calls.targets]
    )
    called = {catalogue.end_at(each) for each in calls.targets.tolist()}
    return [
        each
        for each in methods
        if each.declaration.visibility == "public"
        and each.declaration.has_logic
        and not each.declaration.is_override
        and each.declaration.name not in _PLUMBING
        and each.end not in called
    ]


def _add_tests(entries: list[Method], tests: list[Method]) -> None:
    """A test belongs to the entry point that it is named after, requests last, or alone calls."""
    by_type = defaultdict(list)
    for each in entries:
        by_type[each.declaration.owner_name].append(each)
    routes = [(each, _pattern(each.request.path)) for each in entries if each.request]
    for test in tests:
        subjects = by_type[_TEST_CLASS.sub("", test.path.rpartition("/")[2].removesuffix(".java"))]
        name = test.declaration.name.casefold().removeprefix("test").lstrip("_")
        named = [each for each in subjects if name.startswith(each.declaration.name.casefold())]
        requested = [
            entry
            for sent in test.outward.requests[-1:]
            for entry, pattern in routes
            if entry.request
            and entry.request.verb in ("", sent.verb)
            and pattern.fullmatch(sent.path)
        ]
        calls = test.declaration.calls.split()
        called = [each for each in subjects if f".{each.declaration.name}" in calls]
        if named:
            max(named, key=lambda each: len(each.declaration.name)).tests.append(test)
        elif requested:
            min(requested, key=lambda each: str(each.request).count("{")).tests.append(test)
        elif len({each.declaration.name for each in called}) == 1:
            called[0].tests.append(test)


def _pattern(path: str) -> re.Pattern[str]:
    return re.compile("[^/]+".join(map(re.escape, re.split(r"\{[^}]*\}", path))))
