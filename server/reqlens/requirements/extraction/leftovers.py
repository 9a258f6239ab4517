"""Reports the lines that look like their neighbours with ids, and were not read."""

import re
from collections.abc import Iterator, Mapping, Sequence

from reqlens.base.text import shorten
from reqlens.requirements.documents.blocks import DocumentBlock
from reqlens.requirements.extraction.account import Account
from reqlens.requirements.extraction.outline import Purpose, purpose_of, title_position
from reqlens.requirements.ids import IdFinder, Label, series_of, with_hyphens
from reqlens.requirements.sentences import id_from_words

# An id counts as a label among this many characters from the start of a line.
_REACH = 60
_MOST_SERIES = 50


def report_lookalikes(account: Account, finder: IdFinder) -> None:
    ids = account.ids
    stems = {re.split(r"[-_. ]", series_of(name))[0] for name in ids} - {""}
    choices = "|".join(map(re.escape, sorted(stems, key=lambda s: (-len(s), s))[:_MOST_SERIES]))
    # Also a prefix whose number is missing or mistyped.
    of_series = re.compile(
        rf"(?<![\w-])(?:{choices or '(?!)'})(?:[-_]+[\w?]*(?:[-_.]\w+)*|[ .]?\d\w*(?:[-.]\w+)*)"
    )
    title = title_position(account.blocks)
    neighbours = set(_neighbours(account.blocks, account.labels)) if ids else set()
    for position, block in enumerate(account.blocks):
        is_free = position in account.free
        is_inner_heading = block.kind == "heading" and position not in account.labels
        is_aside = position == title or account.sections[position].purpose.is_aside
        if is_aside or not (is_free or is_inner_heading):
            continue
        names = [pair for pair in _ids_near_starts(block, of_series, finder) if pair[1] not in ids]
        if not names and is_free and position in neighbours and not of_series.search(block.text):
            names = [(block, "")]
        for part, name in names:
            fix = f'write "{name}:" at its start' if finder.is_id(name) else "give it an id"
            quoted = shorten(part.text, 50)
            message = f'"{quoted}" looks like the requirements around it, but is not read; {fix}'
            key = name or id_from_words(part.text)
            # An id that any file defines is only mentioned here.
            account.file.report_unread(part.line or part.place, "unread-line", message, key, name)
            account.leave_out([position], "it looks like its neighbours, but defines no id")


def _ids_near_starts(
    block: DocumentBlock, of_series: re.Pattern[str], finder: IdFinder
) -> Iterator[tuple[DocumentBlock, str]]:
    for part in _lines_of(block):
        text = with_hyphens(part.text.lstrip()[:_REACH])
        if not (match := of_series.search(text)):
            continue
        # In prose, an id after the first words is cited.
        words_before = len(re.findall(r"[^\W\d]+", text[: match.start()]))
        is_label = block.kind == "heading" or words_before <= (block.kind != "paragraph")
        # Unlike "R-value".
        if is_label and (not match[0][-1].islower() or finder.is_id(match[0])):
            yield part, match[0]


def _lines_of(block: DocumentBlock) -> list[DocumentBlock]:
    """The parts of a block that could each be a requirement."""
    if block.style in ("code", "note"):
        return []
    if block.kind == "verbatim":
        lines = enumerate(block.text.split("\n"))
        return [block._replace(text=text, line=block.line and block.line + n) for n, text in lines]
    rows = [
        block._replace(text=" | ".join(r.cells), line=r.line, place=r.place) for r in block.rows
    ]
    return rows or [block]


def _neighbours(blocks: Sequence[DocumentBlock], labels: Mapping[int, Label]) -> Iterator[int]:
    """The items without an id in a list of ids, and the headings between two that have one."""
    for run in _siblings(blocks):
        missing = [n for n, index in enumerate(run) if index not in labels]
        if not missing or len(missing) * 2 > len(run):
            continue
        for n in missing:
            index = run[n]
            end = run[n + 1] if n + 1 < len(run) else index + 2
            if any(inner in labels for inner in range(index, end)):
                continue
            if blocks[index].kind == "item":
                yield index
            elif 0 < n < len(run) - 1 and _are_alike(
                labels.get(run[n - 1]), labels.get(run[n + 1])
            ):
                has_text = any(block.kind == "paragraph" for block in blocks[index + 1 : end])
                if has_text and purpose_of(blocks[index].text) is Purpose.UNKNOWN:
                    yield index


def _are_alike(first: Label | None, second: Label | None) -> bool:
    return bool(first and second and series_of(first.id) == series_of(second.id))


def _siblings(blocks: Sequence[DocumentBlock]) -> list[list[int]]:
    """The items of each list, and the headings that have the same heading above them."""
    runs: list[list[int]] = []
    open_runs: dict[str, dict[int, list[int]]] = {"heading": {}, "item": {}}
    for index, block in enumerate(blocks):
        kind = "heading" if block.kind == "heading" else "item"
        if kind == "heading":
            open_runs["item"].clear()
        by_depth = open_runs[kind]
        for depth in [depth for depth in by_depth if depth > block.depth]:
            del by_depth[depth]
        if block.kind == kind and block.declared is None:
            if block.depth not in by_depth:
                runs.append(by_depth.setdefault(block.depth, []))
            by_depth[block.depth].append(index)
    return runs
