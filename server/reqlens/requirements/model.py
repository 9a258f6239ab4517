"""A requirement, whichever format it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from reqlens.base.problems import Finding


class CodeReference(Struct, frozen=True):
    """A requirement's own pointer at code, as Doorstop and StrictDoc have them."""

    # Relative to the root, or a bare file name; "" to look for the keyword in every file.
    path: str
    line: int | None = None
    # The name of a method or a type, or other text that stands in it.
    keyword: str = ""


class Requirement(Struct, frozen=True):
    # Without a revision, so that links outlive a new one.
    id: str
    title: str
    # Plain text, with no markup.
    text: str
    # Relative to the root with `/`, or absolute if the file lies outside it.
    path: str
    # From 1. None in a binary file, where `place` says where it is.
    line: int | None
    # The last line that belongs to it, in a text file.
    last_line: int | None = None
    # Such as "sheet Backlog, row 7".
    place: str = ""
    parents: tuple[str, ...] = ()
    revision: int | None = None
    # The revisions of its parents that it was written for, where it names them.
    parent_revisions: tuple[tuple[str, int], ...] = ()
    status: str = ""
    # Its type as the format names it: `dsn`, `Story`.
    kind: str = ""
    # OpenFastTrace's `Needs`. None where the format has no such thing.
    needs: tuple[str, ...] | None = None
    # Where a forward has added to them: each with the name that a tag must cite to meet it.
    needs_by_name: tuple[tuple[str, str], ...] = ()
    # False for drafts, rejected items and items that say that they need no code.
    expects_code: bool = True
    # Other names by which markers may cite it, such as a verification case's id.
    aliases: tuple[str, ...] = ()
    references: tuple[CodeReference, ...] = ()
    # What tells it from the same id in another feature or module, such as "001-login/".
    scope: str = ""
    # The matrix, list of contents or the like that it stands in. It yields to any definition.
    cited_in: str = ""
    # Its id comes from its words or its position, and so may change with them.
    is_unstable: bool = False
    # All cells of its row, where the text has only some. A link may hold their fingerprint.
    whole_row: str = ""
    # A tagged Gherkin scenario or a proposal. Those with one id add up, and yield to a definition.
    is_example: bool = False
    # Rejected, obsolete and the like. No code is suggested for it.
    is_abandoned: bool = False

    def is_other_than(self, cited_revision: int | None) -> bool:
        """Whether something that cites this revision of it is outdated."""
        return None not in (cited_revision, self.revision) and cited_revision != self.revision

    def takes_as_child(self, other: "Requirement") -> bool:
        """Whether it asks for more, and its `Needs`, if it has any, for such as the other."""
        return self.expects_code and (self.needs is None or other.kind in self.needs)

    def qualified(self) -> "Requirement":
        """The same, with the scope as part of its id."""
        full_id = self.scope + self.id
        aliases = (self.id, *(alias for alias in self.aliases if alias != full_id))
        return replace(self, id=full_id, aliases=aliases)


@dataclass(frozen=True)
class Levels:
    # The name of each requirement's level, by id. Some are on none.
    of: Mapping[str, str] = field(default_factory=dict)
    # Each higher level with one that refines it.
    steps: frozenset[tuple[str, str]] = frozenset()

    def above(self, name: str) -> set[str]:
        """The levels on which a requirement's parents belong."""
        return {upper for upper, lower in self.steps if lower == self.of.get(name)}

    def below(self, name: str) -> set[str]:
        return {lower for upper, lower in self.steps if upper == self.of.get(name)}


@dataclass(frozen=True)
class RequirementSet:
    """All requirements of a workspace, with unique ids, in the order of their files."""

    requirements: Sequence[Requirement] = ()
    problems: Sequence[Finding] = ()
    # The files that were read, spelt like `Requirement.path`.
    files: Sequence[str] = ()
    # The ids and aliases that a status or type filter removed. Citing one is no typing error.
    filtered_out: frozenset[str] = frozenset()
    levels: Levels = field(default_factory=Levels)
    # What has an id and is not taken for a requirement, such as a risk, or a heading over
    # several statements. It becomes one if a link names it.
    set_aside: Sequence[Requirement] = ()

    @cached_property
    def by_id(self) -> dict[str, Requirement]:
        return {requirement.id: requirement for requirement in self.requirements}

    @cached_property
    def kinds(self) -> set[str]:
        return {requirement.kind for requirement in self.requirements}

    def cited_as(self, name: str) -> list[Requirement]:
        """The requirements that a marker or a user means by a name: an id, or else an alias."""
        if requirement := self.by_id.get(name) or self.by_id.get(_without_revision(name)):
            return [requirement]
        if ":" in name and (short := self._by_short_tag.get(name.rpartition(":")[0])):
            return short if len(short) == 1 and name.rpartition(":")[2].isdecimal() else []
        return self._by_alias.get(name) or self._by_alias.get(_without_revision(name), [])

    def is_ambiguous(self, name: str) -> bool:
        """Whether a name is the bare end of several ids, such as `FR-001` in two features.

        A verification case that names several requirements means all of them, and is not.
        """
        return sum(cited.id == cited.scope + name for cited in self.cited_as(name)) > 1

    @cached_property
    def _by_short_tag(self) -> dict[str, list[Requirement]]:
        """OpenFastTrace's `name:2` leaves out the type, and perhaps the start of the name."""
        found: dict[str, list[Requirement]] = {}
        for each in self.requirements:
            if each.needs and not self.kinds.issuperset(each.needs):
                parts = each.id.partition("~")[2].split(".")
                for start in range(len(parts)):
                    found.setdefault(".".join(parts[start:]), []).append(each)
        return found

    @cached_property
    def _by_alias(self) -> dict[str, list[Requirement]]:
        by_alias: dict[str, list[Requirement]] = {}
        for requirement in self.requirements:
            scoped = (requirement.scope + requirement.id,) if requirement.scope else ()
            for alias in dict.fromkeys(requirement.aliases + scoped):
                by_alias.setdefault(alias, []).append(requirement)
        return by_alias


def _without_revision(name: str) -> str:
    head, _, tail = name.rpartition("~")
    return head if "~" in head and tail.isdecimal() else name
