"""A project with known links, read from a folder.

The folder holds `code/`, `requirements.jsonl` and `links.csv`. `test-links.csv` and
`method_links.csv` may add to it.
"""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.code.ends import CodeEnd, code_end
from reqlens.engine.index import Counted, Index
from reqlens.engine.sources import Sources, open_reader
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Workers, no_progress
from reqlens_encoder.gold_links import code_links, read_gold


@dataclass(frozen=True)
class GoldSet:
    name: str
    # Sets of one family share authors or code, so they are left out of a fit together.
    family: str
    index: Index
    sources: Sources
    counted: Counted
    # For each requirement, in order: its methods, and the main types of their files.
    links: list[set[CodeEnd]]


def read_gold_set(folder: Path, family: str, model: Path | None) -> GoldSet:
    if not (folder / "links.csv").is_file():
        raise InputError(f"{folder} has no links.csv")
    cache = Cache(cache_folder())
    workers = Workers(slots=1)
    sources = open_reader(folder / "code", [folder / "requirements.jsonl"], cache, workers).read()
    index = Index(model, cache, workers)
    counted = index.count(sources, no_progress)
    index.embed_all(counted, no_progress)
    return GoldSet(folder.name, family, index, sources, counted, _linked_ends(folder, sources))


def _linked_ends(folder: Path, sources: Sources) -> list[set[CodeEnd]]:
    codebase = sources.codebase
    root = folder / "code"
    ends: dict[str, set[CodeEnd]] = defaultdict(set)
    for name in ("links.csv", "test-links.csv", "method_links.csv"):
        if not (folder / name).exists():
            continue
        rows = read_gold(folder / name, root)
        for link in code_links(rows, root, sources.requirements.by_id, codebase.files):
            if link.path in codebase.files:
                methods = [code_end(link.path, method.full_name) for method in link.methods]
                ends[link.requirement].update([codebase.main_end(link.path), *methods])
    return [ends[each.id] for each in sources.requirements.requirements]
