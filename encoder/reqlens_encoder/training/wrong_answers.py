"""Code drawn evenly from a whole project.

Among the targets of pairs alone, a network never learns that most code answers nothing.
"""

import random
from collections import defaultdict
from collections.abc import Iterable

from reqlens.embedding.text import FIELD_SEPARATOR
from reqlens_encoder.pairs import Pair


class WrongAnswers:
    def __init__(self, rows: Iterable[Pair]) -> None:
        # By project, and by whether comments are hidden.
        self._code: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for row in rows:
            if row.origin == "code":
                self._code[row.project, False].append(row.target)
            if row.origin == "javadoc" or (row.origin == "code" and not _has_comment(row.target)):
                self._code[row.project, True].append(row.target)

    def for_pairs(self, pairs: list[Pair], most: int, rng: random.Random) -> list[str]:
        """The pairs are of one project and one origin."""
        first = pairs[0]
        if first.origin in ("prose", "translation"):
            return []
        # Javadoc's code has its comment hidden. Among other code, that would give it away.
        code = self._code[first.project, first.origin == "javadoc"]
        answers = {pair.target for pair in pairs}
        return [text for text in rng.sample(code, min(most, len(code))) if text not in answers]


def _has_comment(text: str) -> bool:
    return bool(text.split(FIELD_SEPARATOR)[2].strip())
