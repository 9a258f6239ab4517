"""Gathers untraced code into features, and into packages that no requirement reaches."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from reqlens.base.cancellation import checkpoint
from reqlens.code.ends import enclosing_names
from reqlens.ranking.arrays import Flags, counts
from reqlens.ranking.untraced.candidates import SERVED, Candidates

_LEAST_FEATURES_OF_A_PACKAGE = 3


class Part(NamedTuple):
    """An untraced type or method."""

    number: int
    methods: int
    weight: int


class Group(NamedTuple):
    # The entry point first, and then the weightiest.
    parts: Sequence[Part]
    package: str = ""

    @property
    def weight(self) -> int:
        return sum(part.weight for part in self.parts)


def grouped(parts: Sequence[Part], is_flagged: Flags, candidates: Candidates) -> list[Group]:
    """The weightiest first."""
    if not parts:
        return []
    features = sorted(_features(parts, is_flagged, candidates), key=_weightiest_first)
    return sorted(_with_packages(features, candidates), key=_weightiest_first)


def _features(parts: Sequence[Part], is_flagged: Flags, candidates: Candidates) -> Iterator[Group]:
    """A type goes with its only user, and with a user whose name has the same foreign word."""
    checkpoint()
    shape = (len(is_flagged), len(is_flagged))
    uses = candidates.uses.where(is_flagged[candidates.uses.targets])
    users, used = counts(uses.sources, uses.targets, shape).nonzero()
    has_one_user = np.bincount(used, minlength=len(is_flagged))[used] == 1
    words = candidates.words
    shares_a_word = (words.in_names(users) * words.in_names(used)).sum(axis=1) > 0
    is_joined = is_flagged[users] & (has_one_user | shares_a_word)
    _, labels = connected_components(
        counts(users[is_joined], used[is_joined], shape), directed=False
    )
    members: dict[int, list[Part]] = defaultdict(list)
    for part in sorted(parts, key=lambda part: -part.weight):
        members[labels[part.number]].append(part)
    behind = set(used[is_joined].tolist())
    for found in members.values():
        entry = next((part for part in found if part.number not in behind), found[0])
        yield Group([entry, *(part for part in found if part is not entry)])


def _with_packages(features: Sequence[Group], candidates: Candidates) -> Iterator[Group]:
    """Several features in a package where nothing is served are one finding."""
    checkpoint()
    catalogue = candidates.corpus.catalogue
    is_top = catalogue.facts["top"] == np.arange(len(catalogue))

    def package_of(number: int) -> str:
        return catalogue.names[number].partition("#")[0].rpartition(".")[0]

    served = np.flatnonzero(is_top & (candidates.claims.in_type >= SERVED)).tolist()
    reached = {name for each in set(map(package_of, served)) for name in enclosing_names(each)}
    outermost = {}
    for package in {package_of(each.parts[0].number) for each in features}:
        unreached = [name for name in enclosing_names(package) if name not in reached]
        outermost[package] = unreached[-1] if unreached and reached else ""
    packages = [outermost[package_of(each.parts[0].number)] for each in features]
    sizes = Counter(packages)
    by_package: dict[str, list[Part]] = defaultdict(list)
    for feature, package in zip(features, packages, strict=True):
        if package and sizes[package] >= _LEAST_FEATURES_OF_A_PACKAGE:
            by_package[package] += feature.parts
        else:
            yield feature
    for package, parts in by_package.items():
        yield Group(parts, package)


def _weightiest_first(group: Group) -> tuple[int, int]:
    return -group.weight, group.parts[0].number
