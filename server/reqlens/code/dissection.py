"""Takes files apart on demand, and keeps them for as long as one piece of work lasts."""

from functools import cached_property

from reqlens.base.cancellation import checkpoint
from reqlens.base.problems import InputError
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, FileEnd, TypeEnd
from reqlens.code.java.anatomy import CONTENTS, Anatomy, Member
from reqlens.code.java.implicit import Implicit
from reqlens.code.java.lookup import Lookup
from reqlens.code.java.shapes import Shape
from reqlens.code.java.uses import Invocation, uses_of
from reqlens.code.texts import Texts
from reqlens.code.usage import Usage

_MOST_FILES = 500


class _Files:
    def __init__(self, texts: Texts) -> None:
        self._texts = texts
        self.known: dict[str, Anatomy] = {}

    def get(self, path: str) -> Anatomy:
        if path not in self.known:
            checkpoint()
            marker = self._texts.settings.java.marker
            try:
                self.known[path] = Anatomy(path, self._texts.read(path), marker)
            except InputError:
                self.known[path] = Anatomy(path, "", "")
        return self.known[path]

    def __del__(self) -> None:
        for file in self.known.values():
            file.release()


class Dissection:
    """The members that it gives are good for as long as it lives, and is not trimmed."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._files = _Files(self.codebase.texts)
        self._lookup: Lookup | None = None
        self._implicit = Implicit()
        self._shapes: dict[Member, Shape] = {}

    def file(self, path: str) -> Anatomy:
        """One that cannot be read declares nothing."""
        return self._files.get(path)

    def trim(self) -> None:
        """Between two pieces of linked code. A syntax tree takes many times its file's size."""
        if len(self._files.known) > _MOST_FILES:
            self._start_afresh()

    def member_at(self, end: CodeEnd) -> Member | None:
        """None for a file, and for code that is gone."""
        if isinstance(end, FileEnd):
            return None
        file = self.file(end.path)
        name = file.without_package(end.name)
        return file.members.get(name + CONTENTS if isinstance(end, TypeEnd) else name)

    def shape(self, member: Member) -> Shape:
        if member not in self._shapes:
            self._shapes[member] = Shape(member, self._implicit)
        return self._shapes[member]

    def uses(self, member: Member) -> tuple[list[Member], list[Invocation]]:
        """This looks into every file."""
        self._lookup = self._lookup or Lookup(self.usage, self._files.get)
        return uses_of(member, self._lookup, self._implicit)

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.codebase.files)
