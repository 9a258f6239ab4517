"""What is known about a workspace at one moment. It never changes, so any thread may read it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from reqlens.engine.sources import Sources
from reqlens.ranking.suggestions import Suggestion, Suggestions

# Verdicts use snapshots too, and must not wait for numpy and scipy to load.
if TYPE_CHECKING:
    from reqlens.code.catalogue import Catalogue
    from reqlens.code.relations import Relations
    from reqlens.ranking.ranking import Ranking

# `opening`: only the open files have been read. `skimmed`: all have, but few are parsed.
# `searchable`: all are, but not yet ranked. `edited`: a change is still being taken in.
# `ready`: all of it has been.
Stage = Literal["opening", "skimmed", "searchable", "edited", "ready"]


@dataclass(frozen=True, eq=False)
class Snapshot:
    sources: Sources
    stage: Stage = "opening"
    suggestions: Suggestions = field(default_factory=Suggestions)
    # It belongs to `sources.codebase` only when the stage is `ready`.
    ranking: "Ranking | None" = None
    # The methods that best fit a text, at most so many.
    search: Callable[[str, int], list[Suggestion]] | None = None
    # From requirements to lower-level ones. `suggestions` has only those to code.
    children: Suggestions = field(default_factory=Suggestions)
    # Of all code, while there is no ranking.
    catalogue: "Catalogue | None" = None

    @property
    def relations(self) -> "Relations | None":
        return self.ranking.corpus.relations if self.ranking else None

    @property
    def method_count(self) -> int:
        if not (catalogue := self.relations.catalogue if self.relations else self.catalogue):
            return sum(declaration.is_method for _, declaration in self.sources.codebase)
        facts = catalogue.facts
        return int((facts["is_method"] & facts["is_live"]).sum())
