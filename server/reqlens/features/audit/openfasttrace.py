"""What OpenFastTrace fails among its items, and other formats allow."""

from collections.abc import Iterator, Mapping

from reqlens.base.problems import Finding
from reqlens.requirements.model import Requirement, RequirementSet


def flaws_of_items(requirements: RequirementSet) -> Iterator[Finding]:
    items = {each.id: each for each in requirements.requirements if each.needs is not None}
    for item in items.values():
        for parent in item.parents:
            if parent not in requirements.by_id and parent not in requirements.filtered_out:
                message = f"{item.id} covers {parent}, which is no requirement"
                yield Finding(item.path, item.line, "orphaned", message, "error", item.id, parent)
    for name in _in_cycles(items):
        item = items[name]
        message = f"{name} covers itself through other items"
        yield Finding(item.path, item.line, "cycle", message, "error", name)


def _in_cycles(items: Mapping[str, Requirement]) -> list[str]:
    """What is left when those without a parent or without a child are taken away, over and over."""
    parents = {name: {each for each in items[name].parents if each in items} for name in items}
    children: dict[str, set[str]] = {name: set() for name in items}
    for name, above in parents.items():
        for parent in above:
            children[parent].add(name)
    loose = [name for name in items if not parents[name] or not children[name]]
    gone = set(loose)
    for name in loose:
        for other in parents[name] | children[name]:
            parents[other].discard(name)
            children[other].discard(name)
            if other not in gone and not (parents[other] and children[other]):
                gone.add(other)
                loose.append(other)
    return [name for name in items if name not in gone]
