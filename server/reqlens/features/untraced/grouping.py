"""Gathers untraced code into features, and into packages that no requirement reaches."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Catalogue
from reqlens.ranking.arrays import Flags
from reqlens.ranking.terms import stems
from reqlens.ranking.untraced.claims import SERVED
from reqlens.ranking.untraced.finding import Features, Finder
from reqlens.ranking.untraced.plumbing import LAYERS

_LEAST_TYPES_OF_A_PACKAGE = 3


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


def grouped(finder: Finder, is_suggested: Callable[[int], bool]) -> list[Group]:
    """The weightiest first. A feature whose entry point has a suggestion is left out."""
    found, catalogue = finder.features(), finder.types.corpus.catalogue
    features = sorted(_features(found, finder.is_open, catalogue), key=_weightiest_first)
    features = [each for each in features if not is_suggested(each.parts[0].number)]
    groups = _by_package(features, _uncovered_packages(found, finder), catalogue)
    return sorted(groups, key=_weightiest_first)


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


def _uncovered_packages(found: Features, finder: Finder) -> list[str]:
    """Those in which nothing is served and most is flagged. Outer ones come first."""
    checkpoint()
    facts, best = finder.types.corpus.catalogue.facts, finder.claims.best
    methods = np.flatnonzero(finder.is_open & (facts["top"] >= 0))
    sizes = np.bincount(facts["top"][methods], minlength=len(facts))
    flagged = np.bincount(facts["top"][methods], found.labels[methods] >= 0, len(facts))
    return [
        package
        for package, types in reversed(finder.types.by_package.items())
        if np.count_nonzero(of_types := flagged[types]) >= _LEAST_TYPES_OF_A_PACKAGE
        if 2 * of_types.sum() > sizes[types].sum() and best[types].max() < SERVED
        # One that holds all code is the product itself.
        if len(types) < len(finder.types.numbers) and not _is_layer(package)
    ]


def _by_package(
    features: Sequence[Group], packages: Sequence[str], catalogue: Catalogue
) -> Iterator[Group]:
    """The features that start in one of these packages are one finding."""
    parts: dict[str, list[Part]] = defaultdict(list)
    for feature in features:
        name = catalogue.names[feature.parts[0].number]
        if package := next((each for each in packages if name.startswith(f"{each}.")), ""):
            parts[package] += feature.parts
        else:
            yield feature
    for package, members in parts.items():
        yield Group(members, sum(part.weight for part in members), package)


def _is_layer(package: str) -> bool:
    return stems([package.rpartition(".")[2].lower()])[0] in LAYERS


def _weightiest_first(group: Group) -> tuple[int, int]:
    return -group.weight, group.parts[0].number
