"""Spreads the labels of features along the calls. Labels are by number, and -1 is none."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from reqlens.base.cancellation import checkpoint
from reqlens.code.relations import Edges
from reqlens.ranking.arrays import Flags, Ints, counts
from reqlens.ranking.corpus import Corpus
from reqlens.ranking.neighbours import RELATIONS


def with_code_behind(corpus: Corpus, labels: Ints, is_free: Flags) -> Ints:
    """A method's label goes to the free methods that only labelled ones use."""
    labels = labels.copy()
    new = np.flatnonzero((labels >= 0) & corpus.catalogue.facts["is_method"])
    while len(new):
        reached = np.unique(along(corpus, new, "callees", "subs").targets)
        uses = _uses(corpus, reached[(labels[reached] < 0) & is_free[reached]])
        uses = uses.where(~np.isin(uses.sources, uses.sources[labels[uses.targets] < 0]))
        labels[uses.sources] = labels[uses.targets]
        new = np.unique(uses.sources)
    return labels


def merged(corpus: Corpus, labels: Ints, started: Ints) -> Ints:
    """A feature that only others use joins its main user, unless something outside starts it."""
    checkpoint()
    size = int(labels.max(initial=-1)) + 1
    if not size:
        return labels
    uses = _uses(corpus, np.flatnonzero((labels >= 0) & corpus.catalogue.facts["is_method"]))
    used, users = labels[uses.sources], labels[uses.targets]
    is_taken = (used != users) & ~np.isin(used, np.append(used[users < 0], labels[started]))
    calls = counts(used[is_taken], users[is_taken], (size, size))
    taken = np.unique(used[is_taken])
    mains = calls[taken].argmax(axis=1) if len(taken) else taken
    joined = connected_components(counts(taken, mains, (size, size)), directed=False)[1]
    return np.where(labels >= 0, joined[labels], -1)


def along(corpus: Corpus, numbers: Ints, *relations: str) -> Edges:
    """From these to their neighbours."""
    checkpoint()
    rows = numbers[:, None] * len(RELATIONS) + [*map(RELATIONS.index, relations)]
    found = corpus.neighbours[rows.ravel()].tocoo()
    return Edges(numbers[found.row // len(relations)], found.col)


def _uses(corpus: Corpus, methods: Ints) -> Edges:
    """From these to their callers, and to the methods that they override."""
    return along(corpus, methods, "callers", "supers")
