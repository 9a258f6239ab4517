"""Works out which decisions stand, from all that were ever made."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from reqlens.links.records import Decision, Record, Renaming, Update


class LinkHistory(NamedTuple):
    """The decisions on one link, oldest first, whatever names its code has had."""

    everything: list[Decision]
    # Those that none replaces. Only a merge or a revert leaves more than one.
    standing: list[Decision]

    @property
    def is_disputed(self) -> bool:
        return len({each.stance for each in self.standing}) > 1

    def ended_by(self, decision: Decision) -> list[str]:
        """The ids that a new decision lists as replaced.

        A revert or a cherry-pick can leave out any decision in between. So it names the first,
        which tells the link, and all that contradict it. Among the others the latest stands.
        """
        return [
            each.id
            for each in self.everything
            if each in self.standing or not each.replaces or each.stance != decision.stance
        ]


def histories_of(records: Sequence[Record]) -> list[LinkHistory]:
    """`records` are in the order in which they were written."""
    decisions = _updated(records)
    replaced = {name for each in decisions for name in each.replaces}
    groups = _Groups()
    for each in decisions:
        for name in each.replaces:
            groups.join(each.id, name)
        # Branches can decide on one link without knowing of each other. A withdrawal, though,
        # is only about the decisions that it names.
        if each.id not in replaced and not (each.verdict == "withdrawn" and each.replaces):
            groups.join(each.id, each.key)
    histories: dict[Hashable, LinkHistory] = {}
    for each in decisions:
        history = histories.setdefault(groups.leader_of(each.id), LinkHistory([], []))
        history.everything.append(each)
        if each.id not in replaced:
            history.standing.append(each)
    return [history for history in histories.values() if history.standing]


def _updated(records: Sequence[Record]) -> list[Decision]:
    decisions = list(dict.fromkeys(each for each in records if isinstance(each, Decision)))
    updates = defaultdict(list)
    renamings = {each.renames: each for each in records if isinstance(each, Renaming)}
    for each in records:
        if isinstance(each, Update):
            updates[each.updates].append(each)
    for index, decision in enumerate(decisions):
        if renaming := renamings.get(decision.id):
            decisions[index] = renaming.applied_to(decision)
        for update in updates.get(decision.id, ()):
            if not decision.child:
                decisions[index] = update.applied_to(decisions[index])
    return sorted(decisions, key=lambda each: each.at)


class _Groups:
    """Sets of things that were joined, directly or through others."""

    def __init__(self) -> None:
        self._next: dict[Hashable, Hashable] = {}

    def join(self, one: Hashable, other: Hashable) -> None:
        if (first := self.leader_of(one)) != (second := self.leader_of(other)):
            self._next[first] = second

    def leader_of(self, member: Hashable) -> Hashable:
        while member in self._next:
            member = self._next[member]
        return member
