"""Which private methods are only parts of one other method."""

from collections import Counter
from collections.abc import Sequence

from reqlens.code.model import Declaration

# About seventy lines. What a longer method hands out are jobs of their own, as a dispatcher does.
_MOST_TOKENS = 600
_MOST_DEPTH = 6


def entry_points(declarations: Sequence[Declaration]) -> list[int]:
    """For each of a file's declarations: the index of the method that alone uses it, or its own."""
    users = _users_of_private_methods(declarations)
    entries = list(range(len(declarations)))
    for _ in range(_MOST_DEPTH if users else 0):
        for helper, its_users in users.items():
            above = {entries[user] for user in its_users if user != helper} - {helper}
            if len(above) == 1 and declarations[entry := above.pop()].is_method:
                entries[helper] = entry
    sizes = Counter[int]()
    for entry, declaration in zip(entries, declarations, strict=True):
        sizes[entry] += declaration.token_count
    return [
        entry if entries[entry] == entry and sizes[entry] <= _MOST_TOKENS else index
        for index, entry in enumerate(entries)
    ]


def _users_of_private_methods(declarations: Sequence[Declaration]) -> dict[int, list[int]]:
    """By index. Overloads count as one, which can only keep a helper apart."""
    private = {
        index: each.name
        for index, each in enumerate(declarations)
        if each.kind == "method" and each.visibility == "private"
    }
    by_name: dict[str, list[int]] = {name: [] for name in private.values()}
    for index, each in enumerate(declarations if private else ()):
        for name in by_name.keys() & each.calls.replace(".", "").split():
            by_name[name].append(index)
    return {index: by_name[name] for index, name in private.items() if by_name[name]}
