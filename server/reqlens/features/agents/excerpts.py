"""Cuts methods down to the statements that bear on a requirement and tell them from each other."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from reqlens.ranking.terms import matchable_words, stems

_DECIDING = re.compile(r"\b(?:if|throw|case|catch|return)\b")


def excerpts(methods: Sequence[list[str]], widths: Sequence[int], wording: str) -> list[str]:
    """Each method on one line of about its width, with `…` for what is left out."""
    asked = _terms(wording)
    users = Counter(term for each in methods for term in _terms(" ".join(each)) & asked)
    copies = Counter(statement for each in methods for statement in set(each))

    def worth(statement: str) -> float:
        # What all of them say cannot tell near-identical siblings apart.
        shared = sum(math.log(1 + len(methods) / users[term]) for term in _terms(statement) & asked)
        if statement.startswith(("/*", "@")):
            # Prose shares more words with a requirement than the code that does the work.
            shared /= 2
        return (shared + 0.5 + bool(_DECIDING.search(statement))) / math.sqrt(copies[statement])

    found = []
    for statements, width in zip(methods, widths, strict=True):
        if sum(map(len, statements)) > width:
            worths = {each: worth(each) for each in statements if each.strip("});")}
            kept = _best(worths, width)
            statements = [kept.pop(each, "…") for each in statements if each in worths]
        found.append(re.sub("…(?: …)+", "…", " ".join(statements)))
    return found


def _best(worths: dict[str, float], width: int) -> dict[str, str]:
    kept: dict[str, str] = {}
    for statement in sorted(worths, key=lambda each: -worths[each]):
        if len(statement) <= width or not kept:
            kept[statement] = statement
            width -= len(statement)
    return kept


def _terms(text: str) -> set[str]:
    return set(stems(matchable_words(text)))
