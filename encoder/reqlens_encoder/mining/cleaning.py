"""Takes out of prose what says nothing about behaviour: people, tickets and addresses."""

import re
from collections.abc import Iterable

_TRAILER = re.compile(
    r"^\W*(?:[\w-]+-(?:by|id)|cc|(?:original )?(?:author|committer|reviewer)s?"
    r"|(?:submitted|reviewed|contributed|reported|provided|suggested) by|obtained from)\s*:.*$"
    r"|^\W*(?:cherry picked from|this closes|conflicts:).*$",
    re.IGNORECASE | re.MULTILINE,
)
_CREDIT = re.compile(
    r"\b(?:(?:many )?thanks|thank you|thx|kudos|courtesy of|patch(?:es)? (?:\w+ )?(?:by|from)"
    r"|(?:submitted|contributed|reviewed|reported|suggested|proposed|spotted) by)\b.*?(?:\.\s|$)",
    re.IGNORECASE | re.MULTILINE,
)
_ADDRESS = re.compile(r"\b\w+://\S+|[\w.+-]{1,64}@[\w-]+\.[\w.-]+|(?<![\w{])@[a-z][\w-]*")
_TICKET = re.compile(
    r"(?:\b(?i:fix(?:e[sd])?|close[sd]?|resolves?|see|issue|bug(?:zilla)?(?: id)?|pr)\b[: ]*)?"
    r"(?:\b(?!UTF|SHA|ISO|RFC)(?:[A-Z]{2,}|gh)-\d+|#\d+|\b(?=[a-f]*\d)[0-9a-f]{5,40}\b)"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")
_NAME = re.compile(r"[^\W\d_]+")

_MOST_DESCRIPTION_WORDS = 60


class Cleaner:
    """Knows a project's people by the authors of its commits."""

    def __init__(self, authors: Iterable[str] = ()) -> None:
        names = (_NAME.findall(author.lower()) for author in set(authors))
        # One word alone is as likely to be "root" or "jenkins" as a person.
        self._names = {tuple(name) for name in names if len(name) > 1}
        self._first_names = {name[0] for name in self._names}

    def split(self, text: str) -> tuple[str, str]:
        """The first line or sentence, and the start of the rest."""
        for noise in (_TRAILER, _ADDRESS, _CREDIT, _TICKET):
            text = noise.sub(" ", text)
        text = self._without_names(text).lstrip(" \n:-[](),.")
        summary, *rest = _SENTENCE_END.split(text, maxsplit=1)
        return " ".join(summary.split()), " ".join("".join(rest).split()[:_MOST_DESCRIPTION_WORDS])

    def _without_names(self, text: str) -> str:
        words = list(_NAME.finditer(text))
        for index, word in enumerate(words):
            if word[0].lower() not in self._first_names:
                continue
            for length in range(2, 5):
                run = words[index : index + length]
                if tuple(each[0].lower() for each in run) in self._names:
                    start, end = word.start(), run[-1].end()
                    text = text[:start] + " " * (end - start) + text[end:]
        return text
