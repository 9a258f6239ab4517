"""A snapshot with all that requests would otherwise have to work out on the event loop."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field

from reqlens.features.diagnostics import (
    Finding,
    Untraced,
    flaws,
    gaps_between_levels,
    unimplemented,
    untraced_code,
    worth_showing,
)
from reqlens.features.overview import overview
from reqlens.workspace.snapshot import Snapshot


@dataclass(frozen=True)
class View:
    snapshot: Snapshot
    methods: int = 0
    findings: list[Finding] = field(default_factory=list)
    untraced: Untraced = field(default_factory=Untraced)
    # How many requirements are in each state.
    states: Counter[str] = field(default_factory=Counter)

    def shown(self, open_paths: Set[str]) -> list[Finding]:
        return [*self.findings, *worth_showing(self.untraced, self.snapshot.sources, open_paths)]


def view_of(snapshot: Snapshot, earlier: View | None) -> View:
    """Runs on the indexing thread."""
    sources = snapshot.sources
    # Fills the tables that hovers and lenses look into.
    _ = sources.evidence.by_target, snapshot.suggestions.by_target
    if snapshot.stage == "edited" and earlier:
        return View(snapshot, earlier.methods, earlier.findings, earlier.untraced, earlier.states)
    if snapshot.stage == "opening":
        return View(snapshot)
    methods, findings = sources.codebase.method_count, list(flaws(sources))
    if snapshot.stage != "ready":
        return View(snapshot, methods, findings)
    standings = overview(snapshot)
    states = Counter[str](standing.state for standing in standings)
    findings += unimplemented(standings) if sources.codebase.files else ()
    findings += gaps_between_levels(standings)
    return View(snapshot, methods, findings, untraced_code(snapshot), states)
