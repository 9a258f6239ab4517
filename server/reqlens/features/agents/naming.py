"""Short names for code, each of which leads back to it when it is given as a place."""

from collections import Counter

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, FileEnd


class PlaceNames:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        types = [each.full_name for _, each in codebase if not each.is_method]
        self._types = Counter(types + [name.rpartition(".")[2] for name in types if "." in name])

    def __call__(self, end: CodeEnd) -> str:
        if isinstance(end, FileEnd):
            return end.path
        for name in (end.short_name, end.name):
            if self._types[name.partition("#")[0]] <= 1:
                return name
        return f"{end.path}:{self._codebase.line_of(end)}"
