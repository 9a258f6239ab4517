"""A link also traces what overrides a traced method, and what only traced code calls."""

import numpy as np

from reqlens.base.cancellation import checkpoint
from reqlens.code.catalogue import Flags
from reqlens.code.relations import Edges, Relations


def spread(is_linked: Flags, relations: Relations) -> Flags:
    """By number, what is traced. Calls from tests vouch for nothing, and count against nothing."""
    catalogue = relations.catalogue
    is_test, is_method = catalogue.facts["is_test"].copy(), catalogue.facts["is_method"]
    calls = relations.calls.where(~is_test.take(relations.calls.sources))
    overrides = relations.overrides.where(is_method[relations.overrides.sources])
    # Built up from the links, methods that call each other would wait for each other. So this
    # starts from all code, and takes away what does not hold.
    is_traced = np.ones(len(catalogue), np.bool_)
    while True:
        checkpoint()
        calls = calls.where((is_traced & ~is_linked).take(calls.targets))
        overrides = overrides.where(is_traced[overrides.sources] & is_traced[overrides.targets])
        is_called = catalogue.flags(calls.targets)
        has_untraced_caller = catalogue.flags(calls.targets[~is_traced.take(calls.sources)])
        holds = is_linked | (is_called & ~has_untraced_caller) | catalogue.flags(overrides.sources)
        if np.array_equal(holds, is_traced):
            # What is left may include circles that no link leads into.
            sources = np.append(calls.sources, overrides.targets)
            steps = Edges(sources, np.append(calls.targets, overrides.sources))
            holds = _reached(is_linked, steps)
            if np.array_equal(holds, is_traced):
                return is_traced
        is_traced = holds


def _reached(is_start: Flags, steps: Edges) -> Flags:
    is_reached = is_start.copy()
    while (is_taken := is_reached[steps.sources]).any():
        checkpoint()
        is_reached[steps.targets[is_taken]] = True
        steps = steps.where(~is_taken)
    return is_reached
