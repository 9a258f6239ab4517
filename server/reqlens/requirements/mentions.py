"""Drops what one file only repeats of another: a matrix, an index or an exported copy."""

from collections.abc import Sequence

from reqlens.base.problems import Finding
from reqlens.requirements.file import Reading
from reqlens.requirements.formats import DOCUMENTS
from reqlens.requirements.ids import adds_nothing, series_of
from reqlens.requirements.model import Requirement


def without_mentions(reading: Reading, found: Sequence[Requirement]) -> list[Requirement]:
    by_id: dict[str, list[Requirement]] = {}
    for each in found:
        if not each.is_example and not each.is_unstable:
            by_id.setdefault(each.id, []).append(each)
            if each.scope and each.id.startswith(each.scope):
                by_id.setdefault(each.id.removeprefix(each.scope), []).append(each)
    dropped = {
        id(each) for rivals in by_id.values() if len(rivals) > 1 for each in _repeats(rivals)
    }
    # A list that cites some ids of a series cites the others too.
    citing = {(each.cited_in, series_of(each.id)) for each in found if id(each) in dropped}
    # Its own demands and numbers are a test plan's or a design's.
    companions = {group for group, _ in citing}
    reading.problems = [
        each
        for each in reading.problems
        if each.path not in companions or "unread-" not in each.code
    ]
    kept = []
    for each in found:
        if id(each) in dropped:
            continue
        if each.cited_in and (each.cited_in, series_of(each.id)) in citing:
            place = "" if each.line else f"{each.place}: "
            message = f"{place}{each.id} is listed here among requirements, but is defined nowhere"
            problem = Finding(each.path, each.line, "unread-line", message, "warning", each.id)
            reading.problems.append(problem)
            reading.set_aside.append(each)
        else:
            kept.append(each)
    return kept


def _repeats(rivals: Sequence[Requirement]) -> list[Requirement]:
    """Of several with one id. Two that are left are duplicates, unless their scopes differ."""
    best = max(rivals, key=lambda each: (not each.cited_in, len(each.title) + len(each.text)))
    repeats = []
    for rival in rivals:
        if rival is best:
            continue
        words, whole = f"{rival.title} {rival.text}", f"{best.title} {best.text}"
        is_same = adds_nothing(words, whole)
        if rival.cited_in:
            is_repeat = is_same or rival.cited_in != best.cited_in
        else:
            is_prose = rival.path.lower().endswith(tuple(DOCUMENTS)) and rival.revision is None
            # One that lacks a sentence may be the newer, so only a copy or a title is a repeat.
            is_copy = is_same and adds_nothing(whole, words)
            is_copy = is_copy or adds_nothing(words, best.title)
            is_repeat = is_copy and is_prose and rival.path != best.path and not rival.scope
        if is_repeat:
            repeats.append(rival)
    return repeats
