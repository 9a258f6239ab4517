"""Finds the names that are spelt most like another."""

from collections.abc import Sequence

from polyleven import levenshtein


def nearest_spelt(name: str, choices: Sequence[str], most_edits: int = -1) -> list[int]:
    """The indices of those that tie for the fewest edits. -1 allows any number."""
    found: list[int] = []
    for index, each in enumerate(choices):
        # With a bound, the library gives up early.
        edits = levenshtein(name, each, most_edits)
        if edits < most_edits or most_edits < 0:
            found, most_edits = [index], edits
        elif edits == most_edits:
            found.append(index)
    return found
