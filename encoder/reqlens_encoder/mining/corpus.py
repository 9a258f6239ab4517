"""Gathers the pairs of many projects into a training file and a validation file."""

import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens_encoder.mining.comments import SearchNetRow, search_net_pairs
from reqlens_encoder.mining.repositories import repository_pairs
from reqlens_encoder.pairs import TRAINING_FILE, VALIDATION_FILE, Pair, read_rows, write_rows

# Prose that is pasted onto more code than this describes none of it.
_MOST_TARGETS_PER_QUERY = 6
_FEWEST_QUERY_WORDS = 3


def mine(source: Path, most_commits: int) -> Iterator[Pair]:
    """The pairs of a git repository, or of a JSON Lines file of CodeSearchNet."""
    if source.is_dir():
        yield from repository_pairs(source, most_commits)
    else:
        for row in read_rows(source, SearchNetRow):
            yield from search_net_pairs(row)


def distinct(pairs: Iterable[Pair]) -> Iterator[Pair]:
    """Drop repeats, within and across projects, and prose too short to say anything."""
    seen: set[tuple[str, str]] = set()
    owners: dict[str, str] = {}
    uses: Counter[tuple[str, str]] = Counter()
    for pair in pairs:
        query = pair.query
        # A person's decision counts however short or widely linked the requirement.
        is_telling = pair.origin in ("link", "translation", "code") or (
            query.count(" ") + 1 >= _FEWEST_QUERY_WORDS
            and uses[pair.origin, query] < _MOST_TARGETS_PER_QUERY
        )
        # Code copied between projects would otherwise end up on both sides of the split.
        is_copy = owners.setdefault(pair.target, pair.project) != pair.project
        if is_telling and not is_copy and (query, pair.target) not in seen:
            seen.add((query, pair.target))
            uses[pair.origin, query] += 1
            yield pair


def write_split(folder: Path, pairs: list[Pair], held_out: Collection[str]) -> None:
    """Whole projects go to validation: those named, or else a tenth of them."""
    names = {pair.project for pair in pairs if pair.origin != "code"}
    projects = sorted(names, key=lambda name: zlib.crc32(name.encode()))
    if not projects:
        raise InputError("found no pairs: the sources have no Java with comments or commits")
    if unknown := set(held_out) - set(projects):
        raise InputError(f"no pairs come from a project named {min(unknown)}")
    # A tenth, rounded up; but a lone project is needed for training.
    held_out = set(held_out or projects[: (len(projects) + 8) // 10])
    folder.mkdir(parents=True, exist_ok=True)
    write_rows(folder / TRAINING_FILE, (pair for pair in pairs if pair.project not in held_out))
    write_rows(folder / VALIDATION_FILE, (pair for pair in pairs if pair.project in held_out))
