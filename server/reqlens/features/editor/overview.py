"""Each requirement with its links, and how far it has got."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct

from reqlens.base.cancellation import checkpoint
from reqlens.base.text import count, shorten
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.coverage import Coverage, LevelGap, level_gaps
from reqlens.features.levels import links_to_children
from reqlens.features.links import Link, broken_links, links_of_requirement
from reqlens.links.ends import as_code
from reqlens.links.model import Assessment, is_test_role
from reqlens.links.records import RequirementVerdict
from reqlens.requirements.model import Requirement

# `refined`: it waits for its children's code. `not-needed`: it is a draft, or asks for no code.
RequirementState = Literal[
    "broken",
    "suspect",
    RequirementVerdict,
    "confirmed",
    "proposed",
    "suggested",
    "missing",
    "refined",
    "not-needed",
]


_VERDICT_WIDTH = 100


class Standing(Struct, frozen=True):
    requirement: Requirement
    state: RequirementState
    # To code.
    links: list[Link]
    # To lower-level requirements.
    children: list[Link]
    # What its `Needs` lacks apart from code and tests, such as `dsn`.
    lacks: list[str]
    gaps: list[LevelGap]
    broken: list[Link]
    assessment: Assessment | None

    @property
    def summary(self) -> str:
        return summary([*self.links, *self.broken], self.assessment)


@dataclass(frozen=True, eq=False)
class Overview:
    sources: Sources
    # By id, in the order of the files. One that an edit left alone stays the same object.
    standings: Mapping[str, Standing] = field(default_factory=dict)
    # All that each one's links to code were made from.
    inputs: Mapping[str, object] = field(default_factory=dict)


def overview(snapshot: Snapshot, earlier: Overview | None = None) -> Overview:
    """The gate's verdicts, with suggestions added. What still holds is taken from `earlier`."""
    sources = snapshot.sources
    if earlier is None or not _judge_alike(earlier.sources, sources):
        earlier = Overview(sources)
    coverage = Coverage(sources)
    standings: dict[str, Standing] = {}
    inputs: dict[str, object] = {}
    for name, requirement in sources.requirements.by_id.items():
        checkpoint()
        inputs[name] = _inputs_of_links(snapshot, name)
        old = earlier.standings.get(name)
        if old and inputs[name] == earlier.inputs[name]:
            links = old.links
        else:
            links = links_of_requirement(snapshot, name)
        new = _standing(requirement, links, snapshot, coverage)
        standings[name] = old if old and old == new else new
    return Overview(sources, standings, inputs)


def summary(links: Sequence[Link], assessment: Assessment | None) -> str:
    """Such as "2 implementations, 1 test, 3 suggested"."""
    evidence = [each for each in links if each.is_evidence]
    parts = []
    if implementations := sum(not each.verifies for each in evidence):
        parts.append(count(implementations, "implementation"))
    if tests := len(evidence) - implementations:
        parts.append(count(tests, "test"))
    for status in ("suspect", "broken", "proposed", "suggested"):
        if number := sum(each.status == status for each in links):
            parts.append(f"{number} {status}")
    verdict = shorten(assessment.summary, _VERDICT_WIDTH) if assessment else ""
    return " · ".join(filter(None, (verdict, ", ".join(parts))))


def _judge_alike(one: Sources, other: Sources) -> bool:
    """Whether the same suggestions would be shown in the same way."""
    return one.settings == other.settings and one.evidence.rejections == other.evidence.rejections


def _inputs_of_links(snapshot: Snapshot, name: str) -> object:
    """Cheap to compare, since untouched suggestions and files stay the same objects."""
    sources = snapshot.sources
    confirmed = sources.evidence.by_requirement.get(name, ())
    suggestions = snapshot.suggestions.by_requirement.get(name, ())
    files = sources.codebase.files
    paths = [each.end.path for each in confirmed] + [as_code(each.end).path for each in suggestions]
    proposals = sources.proposals.get(name, ())
    paths += [each.path for each in proposals]
    said = [sources.evidence.reviews.get((name, step)) for step in ("code", "tests")]
    verdict = sources.evidence.assessments.get(name)
    return confirmed, suggestions, proposals, said, verdict, [files.get(path) for path in paths]


def _standing(
    requirement: Requirement, links: list[Link], snapshot: Snapshot, coverage: Coverage
) -> Standing:
    name = requirement.id
    cover = coverage.cover(name, "implementation")
    unmet = [need for need in coverage.unmet_needs(name) if not is_test_role(need)]
    lacks = [need for need in unmet if need != "impl"]
    children = links_to_children(snapshot, name)
    assessment = snapshot.sources.evidence.assessments.get(name)
    state: RequirementState
    statuses = {each.status for each in links + children}
    if broken := broken_links(snapshot.sources, name):
        state = "broken"
    elif cover == "suspect" or "suspect" in statuses or (assessment and assessment.trouble):
        state = "suspect"
    elif assessment:
        state = assessment.verdict
    elif cover == "covered":
        state = "confirmed"
    elif cover == "not-needed":
        state = "not-needed"
    elif not unmet and coverage.lacking_children(name, "implementation"):
        state = "refined"
    elif lacks or all(each.verifies for each in links):
        state = "missing"
    else:
        state = "proposed" if "proposed" in statuses else "suggested"
    gaps = level_gaps(requirement, snapshot.sources)
    return Standing(requirement, state, links, children, lacks, gaps, broken, assessment)
