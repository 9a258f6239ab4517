"""A snapshot with all that requests would otherwise have to work out while a user waits."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field, replace

from reqlens.base.problems import Finding
from reqlens.engine.snapshot import Snapshot
from reqlens.features.editor.diagnostics import (
    flaws,
    gaps_between_levels,
    unimplemented,
    untraced_finding,
    untraced_to_show,
)
from reqlens.features.editor.overview import Overview, Standing, overview
from reqlens.features.untraced.code import Untraced, untraced


@dataclass(frozen=True, eq=False)
class View:
    """After an edit only the snapshot is new. All else waits for the next ranking."""

    snapshot: Snapshot
    methods: int = 0
    findings: Sequence[Finding] = ()
    untraced: Untraced = field(default_factory=Untraced)
    last_overview: Overview | None = None
    # How many requirements are in each state.
    states: Counter[str] = field(default_factory=Counter)

    def shown(self, open_paths: Set[str]) -> list[Finding]:
        return [*self.findings, *untraced_to_show(self.snapshot, self.untraced, open_paths)]

    def all_untraced(self) -> list[Finding]:
        """The weightiest first, whatever the settings say should be shown."""
        return [untraced_finding(self.snapshot.sources, each) for each in self.untraced.features()]

    def standings(self) -> Iterable[Standing]:
        """As of this snapshot, ranked or not."""
        if self.last_overview and self.snapshot.stage == "ready":
            return self.last_overview.standings.values()
        return overview(self.snapshot, self.last_overview).standings.values()


def view_of(snapshot: Snapshot, earlier: View | None = None) -> View:
    """Runs on the indexing thread."""
    sources = snapshot.sources
    # Fills the tables that hovers and lenses look into.
    _ = sources.evidence.by_end, sources.evidence.rejections, snapshot.suggestions.by_end
    _ = sources.proposals_by_end
    if earlier and earlier.snapshot is snapshot:
        return earlier
    if earlier and snapshot.stage == "edited":
        return replace(earlier, snapshot=snapshot)
    if snapshot.stage == "opening":
        return View(snapshot)
    methods = 0 if snapshot.stage == "skimmed" else snapshot.method_count
    findings = list(flaws(sources))
    if snapshot.stage != "ready":
        return View(snapshot, methods, findings)
    current = overview(snapshot, earlier.last_overview if earlier else None)
    standings = current.standings.values()
    if sources.codebase.java_paths:
        findings += unimplemented(standings)
    findings += gaps_between_levels(standings)
    states = Counter[str](standing.state for standing in standings)
    return View(snapshot, methods, findings, untraced(snapshot), current, states)
