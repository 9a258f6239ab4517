"""Finds the untraced types and methods of a snapshot."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec import Struct

from reqlens.base.settings import SuggestionSettings
from reqlens.code.catalogue import Catalogue
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, code_end
from reqlens.code.model import Declaration
from reqlens.engine.snapshot import Snapshot
from reqlens.features.unconfirmed import unconfirmed_flags
from reqlens.features.untraced.grouping import Group, Part, grouped
from reqlens.ranking.untraced.candidates import Candidates
from reqlens.ranking.untraced.claims import Claims
from reqlens.ranking.untraced.foreign_words import ForeignWords
from reqlens.ranking.untraced.formulas import likely_untraced, shipped_formulas

CANNOT_TELL = (
    "Untraced code cannot be told yet: most requirements fit no code. Confirm some links first"
)
_MOST_WORDS = 3
_PARTS_ASKED_FOR_WORDS = 8


class UntracedCode(Struct, frozen=True, gc=False):
    """A top-level type, or a method that is an entry point. It may stand for more code."""

    path: str
    declaration: Declaration
    # How many methods with logic that is, and how many tokens.
    methods: int
    weight: int
    # Those in its names that no requirement speaks of, the most telling first.
    words: Sequence[str]
    # How many other types and methods it stands for.
    others: int = 0
    # The package that it stands for, with those inside it.
    package: str = ""

    @property
    def end(self) -> CodeEnd:
        return code_end(self.path, self.declaration.full_name)


@dataclass(frozen=True, eq=False)
class Untraced:
    """A large workspace has too many to spell out after each edit, so they are kept as numbers."""

    # How many significant methods are not exempt.
    significant: int = 0
    # True if so few requirements fit the code that nothing is flagged.
    cannot_tell: bool = False
    # The weightiest first.
    groups: Sequence[Group] = ()
    codebase: Codebase = field(default_factory=Codebase)
    catalogue: Catalogue = field(default_factory=Catalogue)
    words: ForeignWords | None = None

    @property
    def methods(self) -> int:
        return sum(part.methods for group in self.groups for part in group.parts)

    def each(self) -> Iterator[UntracedCode]:
        """Every type and method by itself, the weightiest first."""
        parts = (part for group in self.groups for part in group.parts)
        for part in sorted(parts, key=lambda part: (-part.weight, part.number)):
            yield self._spelt_out(Group([part]))

    def features(self, paths: Iterable[str] | None = None) -> Iterator[UntracedCode]:
        """One for each feature or package, on its entry point. Those in these files, or all."""
        wanted = None if paths is None else set(self.catalogue.numbers_in(paths).tolist())
        for group in self.groups:
            if wanted is None or group.parts[0].number in wanted:
                yield self._spelt_out(group)

    def _spelt_out(self, group: Group) -> UntracedCode:
        assert self.words
        number = group.parts[0].number
        path = self.catalogue.path_at(number)
        place = self.catalogue.numbers[path].index(number)
        numbers = [part.number for part in group.parts[:_PARTS_ASKED_FOR_WORDS]]
        return UntracedCode(
            path,
            self.codebase.files[path].declarations[place],
            sum(part.methods for part in group.parts),
            group.weight,
            self.words.of(numbers)[:_MOST_WORDS],
            len(group.parts) - 1,
            group.package,
        )


def untraced(snapshot: Snapshot) -> Untraced:
    """Code in doubt is not flagged. With no requirements to rank, nothing is."""
    sources, ranking = snapshot.sources, snapshot.ranking
    if not ranking or not ranking.matches:
        return Untraced()
    corpus, matches, team = ranking.corpus, ranking.matches, ranking.team
    is_unconfirmed, is_significant = unconfirmed_flags(sources, corpus.relations)
    texts = (f"{each.title}\n{each.text}" for each in sources.requirements.requirements)
    words = ForeignWords(corpus, matches.queries, texts)
    claims = Claims.of(corpus, matches, team.confirmed, team.rejected)
    # A higher cut-off hides suggestions, but makes their code no less served.
    cutoff = min(team.cutoff, SuggestionSettings().cutoff)
    candidates = Candidates(corpus, claims, words, cutoff)
    significant = int(is_significant.sum())
    if not candidates.can_be_judged:
        return Untraced(significant, cannot_tell=bool(is_unconfirmed.any()))
    facts = corpus.catalogue.facts
    methods = np.flatnonzero(is_unconfirmed)
    tops = facts["top"][methods]
    is_open = is_unconfirmed | corpus.catalogue.flags(tops[tops >= 0])
    # A confirmed link that reaches one of a type's methods speaks for the whole type.
    is_open[facts["top"][is_significant & ~is_unconfirmed & (facts["top"] >= 0)]] = False
    is_flagged = likely_untraced(candidates, shipped_formulas(), is_open)
    owners = np.where((tops >= 0) & is_flagged[tops] & is_open[tops], tops, methods)
    methods, owners = methods[is_flagged[owners]], owners[is_flagged[owners]]
    sizes, weights = np.bincount(owners), np.bincount(owners, facts["tokens"][methods])
    parts = [Part(n, int(sizes[n]), int(weights[n])) for n in np.flatnonzero(sizes).tolist()]
    groups = grouped(parts, is_flagged, candidates)
    return Untraced(significant, False, groups, sources.codebase, corpus.catalogue, words)
