"""The last suggestions for a workspace, so that a restart can show them before it has ranked."""

from collections.abc import Callable

import msgspec

from reqlens.engine.sources import Sources
from reqlens.links.ends import RequirementEnd
from reqlens.links.ledger import text_fingerprint
from reqlens.ranking.suggestions import Suggestion, Suggestions
from reqlens.runtime.cache import Cache, key_for

# Each suggestion with the fingerprints of its requirement and its code.
_Entry = tuple[Suggestion, str, str | None]


class Remembered:
    def __init__(self, sources: Sources, cache: Cache) -> None:
        self._cache = cache
        settings = sources.settings
        self._key = key_for(
            "links", str(sources.root), repr((settings.model, settings.suggestions))
        )
        self._entries: list[_Entry] | None = None

    def still_true(self, sources: Sources) -> Suggestions:
        """Those whose two sides are as they were."""
        if self._entries is None:
            self._entries = self._cache.get_decoded([self._key], list[_Entry]).get(self._key, [])
        texts = _text_fingerprints(sources)
        return Suggestions(
            [
                suggestion
                for suggestion, text, code in self._entries
                if text == texts.get(suggestion.requirement)
                and not isinstance(suggestion.end, RequirementEnd)
                and code == sources.codebase.fingerprint_of(suggestion.end)
            ]
        )

    def store(
        self, sources: Sources, suggestions: Suggestions, checkpoint: Callable[[], None]
    ) -> None:
        texts, entries = _text_fingerprints(sources), list[_Entry]()
        for end, found in suggestions.by_end.items():
            checkpoint()
            # A file's name need not be valid Unicode, which MessagePack insists on.
            if not isinstance(end, RequirementEnd) and end.path.isprintable():
                code = sources.codebase.fingerprint_of(end)
                entries += [(each, texts[each.requirement], code) for each in found]
        self._cache.put({self._key: msgspec.msgpack.encode(entries)})


def _text_fingerprints(sources: Sources) -> dict[str, str]:
    return {each.id: text_fingerprint(each) for each in sources.requirements.requirements}
