"""Takes files apart on demand, and keeps them for as long as one piece of work lasts."""

from functools import cached_property

from reqlens.base.cancellation import checkpoint
from reqlens.base.problems import InputError
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, FileEnd, TypeEnd
from reqlens.code.java.anatomy import CONTENTS, Anatomy, Member
from reqlens.code.java.lookup import Lookup
from reqlens.code.java.shapes import Shape
from reqlens.code.java.uses import uses_of
from reqlens.code.usage import Usage

_MOST_FILES = 500


class Dissection:
    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._lookup: Lookup | None = None
        self._files: dict[str, Anatomy] = {}
        self._shapes: dict[Member, Shape] = {}
        self._uses: dict[Member, list[Member]] = {}

    def file(self, path: str) -> Anatomy:
        """One that cannot be read declares nothing."""
        if path not in self._files:
            checkpoint()
            texts = self.codebase.texts
            try:
                self._files[path] = Anatomy(path, texts.read(path), texts.settings.java.marker)
            except InputError:
                self._files[path] = Anatomy(path, "", "")
        return self._files[path]

    def trim(self) -> None:
        """Between two pieces of linked code. A syntax tree takes many times its file's size."""
        if len(self._files) > _MOST_FILES:
            for kept in (self._files, self._shapes, self._uses):
                kept.clear()
            self._lookup = None

    def member_at(self, end: CodeEnd) -> Member | None:
        """None for a file, and for code that is gone."""
        if isinstance(end, FileEnd):
            return None
        file = self.file(end.path)
        name = file.without_package(end.name)
        return file.members.get(name + CONTENTS if isinstance(end, TypeEnd) else name)

    def shape(self, member: Member) -> Shape:
        if member not in self._shapes:
            self._shapes[member] = Shape(member)
        return self._shapes[member]

    def uses(self, member: Member) -> list[Member]:
        """This looks into every file."""
        if member not in self._uses:
            self._lookup = self._lookup or Lookup(self.usage, self.file)
            self._uses[member] = uses_of(member, self._lookup, lambda each: self.shape(each).names)
        return self._uses[member]

    @cached_property
    def usage(self) -> Usage:
        return Usage(self.codebase.files)
