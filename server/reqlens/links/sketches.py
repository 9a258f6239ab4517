"""A sample of a method's body, by which it is known again after a new name and a small edit."""

import zlib
from itertools import pairwise

from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, MethodEnd
from reqlens.code.java.tokens import tokenize
from reqlens.code.model import Declaration

_SAMPLES = 10
_LEAST_SHARE = 0.6
_LEAST_SHARE_TO_ASK = 0.5


class Sketches:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._lines: dict[str, list[str]] = {}
        self._pairs: dict[tuple[str, str], list[str]] = {}

    def sketch_of(self, end: CodeEnd) -> str:
        """Empty if it would fit another method too, or if the body says too little."""
        method = self._codebase.find(end)
        if not isinstance(method, Declaration) or not isinstance(end, MethodEnd):
            return ""
        pairs = self._token_pairs(end.path, method)
        sketch = " ".join(pairs[:_SAMPLES])
        return sketch if len(pairs) > 4 and self.fitting(sketch, end) == [end] else ""

    def fitting(self, sketch: str, end: CodeEnd) -> list[CodeEnd]:
        """Among the methods with the type and the parameters of this end."""
        if not (samples := set(sketch.split())) or end.path not in self._codebase.files:
            return []
        owner = end.name.partition("#")[0] + "#"
        parameters = "(" + end.name.partition("(")[2]
        return [
            MethodEnd(end.path, each.full_name)
            for each in self._codebase.files[end.path].declarations
            if each.full_name.startswith(owner) and each.full_name.endswith(parameters)
            if len(samples.intersection(self._token_pairs(end.path, each)))
            >= _LEAST_SHARE * len(samples)
        ]

    def resembles(self, sketch: str, end: CodeEnd) -> bool:
        """Enough to ask a person whether it is the same method."""
        method, samples = self._codebase.find(end), set(sketch.split())
        pairs = self._token_pairs(end.path, method) if isinstance(method, Declaration) else []
        return len(samples.intersection(pairs)) >= _LEAST_SHARE_TO_ASK * len(samples)

    def _token_pairs(self, path: str, method: Declaration) -> list[str]:
        """A hash for each two neighbouring tokens, in an order that is as good as random."""
        if path not in self._lines:
            self._lines[path] = self._codebase.texts.read(path).split("\n")
        if (path, method.full_name) not in self._pairs:
            text = "\n".join(self._lines[path][method.name_at.line - 1 : method.last_line])
            body = tokenize(
                text[method.name_at.column :].partition("{")[2].encode(errors="replace")
            )
            # All bodies end alike.
            pairs = pairwise(body[: max(method.token_count - 3, 0)])
            hashes = sorted({zlib.crc32(b" ".join(pair)) for pair in pairs})
            self._pairs[path, method.full_name] = [f"{each & 0xFFFF:04x}" for each in hashes]
        return self._pairs[path, method.full_name]
