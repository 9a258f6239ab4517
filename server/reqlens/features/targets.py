"""Traces a workspace's requirements to those of other files, whose ids may be the same."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from reqlens.engine.sources import Sources
from reqlens.features.links import Link, from_confirmed, from_suggestion
from reqlens.links.refinements import gather_refinements
from reqlens.ranking.suggestions import Suggestion
from reqlens.requirements.loading import read_requirements
from reqlens.requirements.model import Requirement, RequirementSet

# Higher requirements, lower ones, the cut-off, and the least number of results for each.
SuggestChildren = Callable[
    [Sequence[Requirement], Sequence[Requirement], float, int], list[Suggestion]
]


def read_both_levels(
    sources: Sources, targets: Sequence[Path]
) -> tuple[RequirementSet, RequirementSet]:
    """The workspace's requirements that are not among the targets, and the targets."""
    lower = read_requirements(sources.root, targets, (), sources.settings)
    whole = sources.requirements
    clashing = [each.path for each in whole.problems if each.code == "duplicate-id"]
    paths = {*(each.path for each in whole.requirements), *clashing}.difference(lower.files)
    if paths and clashing and not set(whole.files).isdisjoint(lower.files):
        files = [sources.root / each for each in whole.files if each not in lower.files]
        whole = read_requirements(sources.root, files, (), sources.settings)
    others = [each for each in whole.requirements if each.path in paths]
    # Where the targets are all there is, a file is traced to itself.
    upper = replace(whole, requirements=others or whole.requirements)
    # The targets were read alone, and missed their parents and the other levels.
    strays = {name for each in lower.requirements for name in each.parents}
    strays -= {*upper.by_id, *lower.by_id, *upper.filtered_out, *lower.filtered_out}
    expected = ("empty-level",) if strays else ("empty-level", "unknown-parent")
    problems = [each for each in lower.problems if each.code not in expected]
    own = [e for e in upper.problems if e.path not in lower.files and e.code != "empty-level"]
    return replace(upper, problems=own), replace(lower, problems=problems)


def trace_targets(
    sources: Sources,
    upper: RequirementSet,
    lower: RequirementSet,
    suggest: SuggestChildren,
    top: int = 0,
) -> list[Link]:
    """Each higher requirement's links in descending score, filled up to `top` with candidates."""
    evidence = gather_refinements(upper, lower, sources.ledger)
    decided = Counter(link.requirement for link in evidence.refinements)
    decided.update(parent for parent, _ in evidence.rejections)
    # Each decided link, and a requirement itself, may take the place of a candidate.
    most = top + max(decided.values(), default=0) + 1 if top else 0
    # An end's place is among the targets.
    among_targets = replace(sources, requirements=lower)
    found = {
        name: [from_confirmed(among_targets, each) for each in evidence.children.get(name, ())]
        for name in upper.by_id
    }
    cutoff = sources.settings.suggestions.cutoff
    for each in suggest(upper.requirements, lower.requirements, cutoff, most):
        link = from_suggestion(among_targets, each)
        links = found[link.requirement]
        is_itself = upper.by_id[link.requirement] == lower.by_id[link.name]
        is_open = not is_itself and not evidence.has_decided(link.requirement, link.end)
        if is_open and (link.status == "suggested" or len(links) < top):
            links.append(link)
    return [link for links in found.values() for link in links]
