"""Gathers untraced code into features, and into packages that no requirement reaches."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue
from reqlens.code.ends import enclosing_names
from reqlens.ranking.arrays import Flags
from reqlens.ranking.terms import stems
from reqlens.ranking.untraced.claims import SERVED, Claims
from reqlens.ranking.untraced.finding import Features
from reqlens.ranking.untraced.plumbing import LAYERS

_LEAST_FEATURES_OF_A_PACKAGE = 3


class Part(NamedTuple):
    """An untraced type or method."""

    number: int
    # With logic. An entry point that only passes its call on has none.
    methods: int
    weight: int
    # As in `Features`.
    term: int


class Group(NamedTuple):
    # The entry point first.
    parts: Sequence[Part]
    weight: int
    package: str = ""


def grouped(found: Features, is_open: Flags, claims: Claims, catalogue: Catalogue) -> list[Group]:
    """The weightiest first."""
    features = sorted(_features(found, is_open, catalogue), key=_weightiest_first)
    return sorted(_with_packages(features, claims, catalogue), key=_weightiest_first)


def _features(found: Features, is_open: Flags, catalogue: Catalogue) -> Iterator[Group]:
    """The entry point is a way in, or else has the feature's word. A type beats a method."""
    checkpoint()
    facts = catalogue.facts
    methods = np.flatnonzero(is_open & (found.labels >= 0))
    tops, has_logic = facts["top"][methods], facts["is_significant"][methods]
    owners = np.where((tops >= 0) & (found.labels[tops] >= 0), tops, methods)
    numbers, places = np.unique(owners, return_inverse=True)
    sizes = np.bincount(places, has_logic).astype(int)
    weights = np.bincount(places, facts["tokens"][methods] * has_logic).astype(int)
    terms, ways_in = np.full(len(numbers), -1), found.ways_in[numbers]
    np.maximum.at(terms, places, found.terms[methods])
    terms = np.where(found.terms[numbers] >= 0, found.terms[numbers], terms)
    np.maximum.at(ways_in, places, found.ways_in[methods])
    order = np.lexsort((-weights, facts["is_method"][numbers], terms < 0, -ways_in))
    table = np.stack([found.labels[numbers], numbers, sizes, weights, terms], axis=1)
    members: dict[int, list[Part]] = defaultdict(list)
    for label, *part in table[order].tolist():
        members[label].append(Part(*part))
    for parts in members.values():
        if weight := sum(part.weight for part in parts):
            yield Group(parts, weight)


def _with_packages(
    features: Sequence[Group], claims: Claims, catalogue: Catalogue
) -> Iterator[Group]:
    """Several features in a package where nothing is served are one finding."""
    checkpoint()
    is_top = catalogue.facts["top"] == np.arange(len(catalogue))

    def package_of(number: int) -> str:
        return catalogue.names[number].partition("#")[0].rpartition(".")[0]

    served = np.flatnonzero(is_top & (claims.best >= SERVED)).tolist()
    reached = {name for each in set(map(package_of, served)) for name in enclosing_names(each)}
    outermost = {}
    for package in {package_of(each.parts[0].number) for each in features}:
        unreached = [n for n in enclosing_names(package) if n not in reached and not _is_layer(n)]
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
        yield Group(parts, sum(part.weight for part in parts), package)


def _is_layer(package: str) -> bool:
    return stems([package.rpartition(".")[2].lower()])[0] in LAYERS


def _weightiest_first(group: Group) -> tuple[int, int]:
    return -group.weight, group.parts[0].number
