"""A reach stops at code that has a link of its own to the same requirement.

That link must be suspect for the change itself, or a person must have confirmed it as it is. A
record that `watch` or an import made says nothing of what changed before. This is decided anew each
time, so that a change comes to light again if the other link goes.
"""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from reqlens.links.changes import Change, is_own_text, members_of
from reqlens.links.model import CodeLink

# A member's path, and its name without the package.
_Spot = tuple[str, str]


def without_delegated(links: Sequence[CodeLink]) -> list[CodeLink]:
    """Drops each change that a link nearer to it watches."""
    troubled = {link.requirement for link in links if link.changes}
    # By requirement and member: each link's code that reaches it, and in how many steps.
    watchers: dict[tuple[str, _Spot], list[tuple[_Spot, int]]] = defaultdict(list)
    for link in links:
        if link.requirement in troubled and link.decision and (reach := link.decision.reach):
            start = (reach[0].path, reach[0].members[0].name)
            changed = {(each.path, each.name) for each in link.changes}
            for path, name, way in members_of(reach):
                if not link.decision.vouched and (path, name) not in changed:
                    continue
                steps = 0 if is_own_text(name, way) else len(way)
                watchers[link.requirement, (path, name)].append((start, steps))

    def is_delegated(change: Change, link: CodeLink, reached: set[_Spot]) -> bool:
        if change.is_own or change.how in ("imported", "hidden"):
            return False
        if change.how == "gone":
            # The linked code on the way may have been confirmed again without it.
            passed = (spot for spot in reached if spot[1] in change.way[1:])
            return any(
                steps == 0 for spot in passed for _, steps in watchers[link.requirement, spot]
            )
        return any(
            steps == 0 or (start in reached and steps < len(change.way))
            for start, steps in watchers[link.requirement, (change.path, change.name)]
        )

    def reduced(link: CodeLink) -> CodeLink:
        assert link.decision
        reached = {(path, name) for path, name, _ in members_of(link.decision.reach)}
        kept = (each for each in link.changes if not is_delegated(each, link, reached))
        return replace(link, changes=tuple(kept))

    return [reduced(link) if link.changes and link.requirement else link for link in links]
