"""Finds the untraced types and methods of a snapshot."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec import Struct, structs

from reqlens.code.catalogue import Catalogue
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, code_end
from reqlens.code.model import Declaration
from reqlens.engine.snapshot import Snapshot
from reqlens.features.unconfirmed import unconfirmed_flags
from reqlens.features.untraced.grouping import Group, grouped
from reqlens.links.ends import End, RequirementEnd
from reqlens.ranking.arrays import Floats, Ints
from reqlens.ranking.terms import matchable_words
from reqlens.ranking.untraced.claims import Claims
from reqlens.ranking.untraced.finding import Finder
from reqlens.ranking.untraced.foreign_words import foreign_terms, named_by_foreign_deeds
from reqlens.ranking.untraced.formulas import shipped_formulas
from reqlens.ranking.untraced.naming import Naming
from reqlens.ranking.untraced.types import Types
from reqlens.ranking.vocabulary import Vocabulary

CANNOT_TELL = (
    "Untraced code cannot be told yet: most requirements fit no code. Confirm some links first"
)
_MOST_WORDS = 3


class UntracedCode(Struct, frozen=True, gc=False):
    """A top-level type, or a method that is an entry point. It may stand for more code."""

    path: str
    declaration: Declaration
    # How many methods with logic that is, and how many tokens.
    methods: int
    weight: int
    # Those that no requirement speaks of and that it was found by, as its names spell them.
    words: Sequence[str]
    # How many other types and methods it stands for.
    others: int = 0
    # The package that it stands for, with those inside it.
    package: str = ""
    # The first of those others, if they were asked for.
    members: Sequence["UntracedCode"] = ()
    # For a single type or method: the name of its feature's entry point or package.
    feature: str = ""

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
    vocabulary: Vocabulary | None = None
    # As `foreign_terms` gives them.
    foreign: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    # False where requirements are in another language than the code.
    judges_endpoints: bool = True

    @property
    def methods(self) -> int:
        return sum(part.methods for group in self.groups for part in group.parts)

    def each(self) -> Iterator[UntracedCode]:
        """Every type and method by itself, the weightiest first."""
        parts = ((part, group) for group in self.groups for part in group.parts)
        for part, group in sorted(parts, key=lambda pair: (-pair[0].weight, pair[0].number)):
            feature = group.package or self.catalogue.names[group.parts[0].number]
            yield structs.replace(self._spelt_out(Group([part], part.weight)), feature=feature)

    def features(
        self, paths: Iterable[str] | None = None, members: int = 0
    ) -> Iterator[UntracedCode]:
        """One for each feature or package, on its entry point. Those in these files, or all."""
        wanted = None if paths is None else set(self.catalogue.numbers_in(paths).tolist())
        for group in self.groups:
            if wanted is None or group.parts[0].number in wanted:
                yield self._spelt_out(group, members)

    def _spelt_out(self, group: Group, members: int = 0) -> UntracedCode:
        assert self.vocabulary
        first, *others = group.parts
        path = self.catalogue.path_at(first.number)
        place = self.catalogue.numbers[path].index(first.number)
        declaration = self.codebase.files[path].declarations[place]
        words = {} if group.package else self._foreign_words(declaration.name)
        for part in group.parts:
            if part.term >= 0 and part.term not in words and len(words) < _MOST_WORDS:
                name = self.catalogue.names[part.number].partition("(")[0]
                spelt = self._foreign_words(name)
                words[part.term] = spelt.get(part.term) or self.vocabulary.words[part.term]
        return UntracedCode(
            path,
            declaration,
            sum(part.methods for part in group.parts),
            group.weight,
            [*words.values()][:_MOST_WORDS],
            len(others),
            group.package,
            [self._spelt_out(Group([part], part.weight)) for part in others[:members]],
        )

    def _foreign_words(self, name: str) -> dict[int, str]:
        """By column, as the name spells them."""
        assert self.vocabulary
        words = matchable_words(name)
        columns = zip(self.vocabulary.columns(words).tolist(), words, strict=True)
        return {column: word for column, word in columns if column >= 0 and self.foreign[column]}


def untraced(snapshot: Snapshot) -> Untraced:
    """Code in doubt is not flagged. With no requirements to rank, nothing is."""
    sources, ranking = snapshot.sources, snapshot.ranking
    if not ranking or not ranking.matches:
        return Untraced()
    corpus, matches, team = ranking.corpus, ranking.matches, ranking.team
    catalogue, facts = corpus.catalogue, corpus.catalogue.facts
    judged = facts["is_significant"] | facts["is_triggered"]
    is_open, judged = unconfirmed_flags(sources, corpus.relations, judged)
    significant = int((judged & facts["is_significant"]).sum())
    naming = Naming(corpus)
    texts = (f"{each.title}\n{each.text}" for each in sources.requirements.requirements)
    foreign = foreign_terms(naming, matches.queries, texts)
    # One decision settles a feature: people know what its name means, and what lies behind it.
    exempt = _numbers(sources.evidence.exempt, catalogue)
    foreign[naming.in_names_of(np.append(exempt, _numbers(sources.evidence.by_end, catalogue)))] = 0
    is_ruled_out = named_by_foreign_deeds(naming, foreign)
    claims = Claims.of(corpus, matches, is_ruled_out, team.confirmed, team.rejected)
    if not claims.are_telling:
        return Untraced(significant, cannot_tell=bool(is_open.any()))
    finder = Finder(naming, Types(corpus), claims, foreign, shipped_formulas(), is_open)
    if len(exempt):
        finder = replace(finder, is_open=is_open & ~finder.behind(exempt))

    def is_suggested(number: int) -> bool:
        """For its words, not for its commit. A finding there would contradict the hover."""
        is_matched = claims.best[number] >= sources.settings.suggestions.cutoff
        return is_matched and catalogue.end_at(number) in snapshot.suggestions.by_end

    return Untraced(
        significant,
        groups=grouped(finder, is_suggested),
        codebase=sources.codebase,
        catalogue=catalogue,
        vocabulary=corpus.vocabulary,
        foreign=foreign,
        judges_endpoints=not claims.are_translated,
    )


def _numbers(ends: Iterable[End], catalogue: Catalogue) -> Ints:
    """Of production code."""
    found = (catalogue.number_of(end) for end in ends if not isinstance(end, RequirementEnd))
    numbers = np.array([number for number in found if number is not None], np.int64)
    return np.asarray(numbers[~catalogue.facts["is_test"][numbers]])
