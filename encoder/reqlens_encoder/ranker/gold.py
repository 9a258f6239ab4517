"""A project with known links, read from a folder.

The folder holds `code/`, `requirements.jsonl` and `links.csv`, whose columns are a requirement's
id, a path and, optionally, the line or the name of a method. `test-links.csv` and
`method_links.csv` may add to it.
"""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.text import decode
from reqlens.code.codebase import Codebase
from reqlens.code.ends import CodeEnd, code_end
from reqlens.engine.index import Counted, Index
from reqlens.engine.sources import Sources, open_reader
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Workers, no_progress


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
    cache, workers = Cache(cache_folder()), Workers(slots=1)
    sources = open_reader(folder / "code", [folder / "requirements.jsonl"], cache, workers).read()
    index = Index(model, cache, workers)
    counted = index.count(sources, no_progress)
    index.embed_all(counted, no_progress)
    links: dict[str, set[CodeEnd]] = defaultdict(set)
    for name in ("links.csv", "test-links.csv", "method_links.csv"):
        for requirement, path, place in read_rows(folder / name):
            links[requirement].update(_ends(path, place, sources.codebase))
    ordered = [links[each.id] for each in sources.requirements.requirements]
    return GoldSet(folder.name, family, index, sources, counted, ordered)


def read_rows(file: Path) -> list[list[str]]:
    """The three cells of each row below the header."""
    rows = csv.reader(decode(file.read_bytes()).split("\n")[1:]) if file.exists() else ()
    return [[*row, "", ""][:3] for row in rows if row]


def _ends(path: str, place: str, codebase: Codebase) -> Iterator[CodeEnd]:
    if path in codebase.files:
        yield codebase.main_end(path)
        for each in codebase.files[path].declarations:
            if each.is_method and place in (str(each.name_at.line), each.name):
                yield code_end(path, each.full_name)
