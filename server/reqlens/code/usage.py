"""Who declares, extends and mentions each type. This looks into every file, but only at names."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from itertools import islice

from reqlens.code.model import CodeFile, Declaration

_MAKES_A_BEAN = re.compile(r"(?:Bean|Produces|Provides)\b")


class Usage:
    def __init__(self, files: Mapping[str, CodeFile]) -> None:
        self._files = dict(files.items())
        self.paths_of_type: dict[str, list[str]] = {}
        self.type_names: set[str] = set()
        # By a simple name: the path and the declaration of each production type that names it.
        self._subtypes: dict[str, list[tuple[str, Declaration]]] = defaultdict(list)
        for path, file in self._files.items():
            for each in file.declarations:
                if not each.is_method:
                    self.paths_of_type.setdefault(each.full_name, []).append(path)
                    self.type_names.add(each.name)
                    for name in () if file.is_test else each.supertypes:
                        self._subtypes[name].append((path, each))
        # By a simple name: the words of each production file that has it.
        self._mentioning: dict[str, dict[str, str]] = defaultdict(dict)
        for path, file in self._files.items():
            if not file.is_test:
                words = " ".join([each.identifiers for each in file.declarations])
                padded = f" {words} "
                for name in self.type_names.intersection(words.split()):
                    self._mentioning[name][path] = padded
        self._methods: dict[str, dict[str, list[tuple[str, str]]]] = {}

    def mentioning(self, type_name: str) -> list[str]:
        """The production files that name it."""
        return list(self._mentioning.get(type_name, ()))

    @cached_property
    def factories(self) -> Mapping[str, list[tuple[str, str]]]:
        """By each name in it: the path and the full name of a method that makes a bean."""
        found = defaultdict(list)
        for path, file in self._files.items():
            for each in () if file.is_test else file.declarations:
                if each.kind == "method" and _MAKES_A_BEAN.search(each.identifiers):
                    for name in each.identifiers.split():
                        found[name].append((path, each.full_name))
        return found

    def users_of(self, path: str, type_name: str, member: str, most: int) -> list[str]:
        """The other production files that name both a type and its member, up to `most`."""
        word = f" {member} "
        mentioning = self._mentioning.get(type_name, {}).items()
        users = (each for each, words in mentioning if each != path and word in words)
        return list(islice(users, most))

    def overriding(self, type_name: str, method: str) -> list[tuple[str, str]]:
        """The path and the full name of each subtype that has a method of this name."""
        if type_name not in self._methods:
            found = self._methods[type_name] = defaultdict(list)
            for path, subtype in self._all_subtypes(type_name):
                place = (path, subtype.full_name)
                declared = self._files[path].declarations
                for name in {e.name for e in declared if e.owner == place[1] and e.has_body}:
                    found[name].append(place)
        return self._methods[type_name].get(method, [])

    def _all_subtypes(self, type_name: str) -> list[tuple[str, Declaration]]:
        found = list(self._subtypes.get(type_name, ()))
        seen = {type_name}
        for _, each in found:
            if each.name not in seen:
                seen.add(each.name)
                found += self._subtypes.get(each.name, ())
        return found
