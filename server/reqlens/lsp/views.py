"""A snapshot with all that requests would otherwise have to work out on the event loop."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field, replace

from reqlens.engine.snapshot import Snapshot
from reqlens.features.diagnostics import (
    Diagnostic,
    Untraced,
    flaws,
    gaps_between_levels,
    unimplemented,
    untraced_code,
    worth_showing,
)
from reqlens.features.overview import overview


@dataclass(frozen=True)
class View:
    snapshot: Snapshot
    untraced: Untraced
    methods: int = 0
    findings: list[Diagnostic] = field(default_factory=list)
    # How many requirements are in each state.
    states: Counter[str] = field(default_factory=Counter)

    def shown(self, open_paths: Set[str]) -> list[Diagnostic]:
        return [*self.findings, *worth_showing(self.untraced, open_paths)]


def view_of(snapshot: Snapshot, earlier: View | None = None) -> View:
    """Runs on the indexing thread."""
    sources = snapshot.sources
    # Fills the tables that hovers and lenses look into.
    _ = sources.evidence.by_end, snapshot.suggestions.by_end
    if earlier and snapshot.stage == "edited":
        return replace(earlier, snapshot=snapshot)
    if snapshot.stage == "opening":
        return View(snapshot, Untraced(snapshot))
    methods, findings = sources.codebase.method_count, list(flaws(sources))
    if snapshot.stage != "ready":
        return View(snapshot, Untraced(snapshot), methods, findings)
    standings = overview(snapshot)
    states = Counter[str](standing.state for standing in standings)
    findings += unimplemented(standings) if sources.codebase.files else ()
    findings += gaps_between_levels(standings)
    if earlier and earlier.snapshot is snapshot:
        return View(snapshot, earlier.untraced, methods, findings, states)
    return View(snapshot, untraced_code(snapshot), methods, findings, states)
