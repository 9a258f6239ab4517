"""A project with known links, read from a folder.

The folder holds `code/`, `requirements.jsonl` and `links.csv`. `test-links.csv` and
`method_links.csv` may add to it.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.code.ends import CodeEnd, code_end
from reqlens.engine.reader import open_reader
from reqlens.engine.refresh import Refresh
from reqlens.engine.sources import Sources
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Workers
from reqlens_encoder.gold_links import code_links, read_gold


@dataclass(frozen=True)
class GoldSet:
    name: str
    # Sets of one family share authors or code, so they are left out of a fit together.
    family: str
    refresh: Refresh
    # By requirement: its methods, and the main types of their files.
    links: dict[str, set[CodeEnd]]


def folders_and_families(sets: Iterable[str]) -> list[tuple[Path, str]]:
    """From arguments that read `FAMILY=FOLDER`. A folder with no family is one by itself."""
    parts = (each.rpartition("=") for each in sets)
    return [(Path(folder).absolute(), family or Path(folder).name) for family, _, folder in parts]


def read_gold_set(folder: Path, family: str, model: Path | None) -> GoldSet:
    if not (folder / "links.csv").is_file():
        raise InputError(f"{folder} has no links.csv")
    cache = Cache(cache_folder())
    workers = Workers(slots=1)
    reader = open_reader(folder / "code", [folder / "requirements.jsonl"], cache, workers)
    if model:
        reader.configure({"model": str(model.absolute())})
    refresh = Refresh(reader.memo, reader.read())
    # The folder may be a temporary one, so all of it is read now.
    _ = refresh.files
    return GoldSet(folder.name, family, refresh, _linked_ends(folder, refresh.sources))


def _linked_ends(folder: Path, sources: Sources) -> dict[str, set[CodeEnd]]:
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
    return {each.id: ends[each.id] for each in sources.requirements.requirements}
