"""Which of the ranker's parents are worth a person's time."""

from pathlib import Path

import pytest

from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.levels import chains, descendants, links_to_parents
from reqlens.links.ends import RequirementEnd
from reqlens.ranking.suggestions import Suggestion, Suggestions
from reqlens.requirements.model import Requirement, RequirementSet


def snapshot_of(requirements, *suggested):
    """`requirements` has each one's fields by its id."""
    found = [Requirement(name, name, "", "a.md", 1, **more) for name, more in requirements.items()]
    children = [Suggestion(up, RequirementEnd(down), score) for up, down, score in suggested]
    sources = Sources(Path("/project"), requirements=RequirementSet(found))
    return Snapshot(sources, children=Suggestions.of(children))


@pytest.mark.parametrize(
    ("parent", "child", "score", "is_shown"),
    [
        ({}, {}, 0.5, True),
        ({}, {"parents": ("other",)}, 0.5, False),
        ({}, {"parents": ("other",)}, 0.9, True),
        ({"parents": ("child",)}, {}, 0.9, False),
        ({"expects_code": False}, {}, 0.9, False),
        ({"needs": ("uman",)}, {"kind": "dsn"}, 0.9, False),
        ({"needs": ("dsn",)}, {"kind": "dsn"}, 0.9, True),
    ],
)
def test_what_is_suggested(parent, child, score, is_shown):
    snapshot = snapshot_of(
        {"parent": parent, "child": child, "other": {}}, ("parent", "child", score)
    )
    shown = [each.requirement for each in links_to_parents(snapshot, "child")]
    assert ("parent" in shown) == is_shown


def test_chains_fork_end_in_circles_and_take_one_suggestion():
    parents = {"A": ("B", "C"), "B": ("A",), "C": (), "D": (), "E": ()}
    requirements = {name: {"parents": each} for name, each in parents.items()}
    snapshot = snapshot_of(requirements, ("D", "C", 0.5), ("E", "C", 0.6))
    found = [[step.requirement for step in chain] for chain in chains(snapshot, "A")]
    assert found == [["B"], ["C", "E"]]
    assert list(descendants(snapshot, "E")) == ["C", "A", "B"]
