"""Finds code for high-level requirements directly, and through their children.

    python benchmarks/levels_children.py --sets DIR [--rankers DIR] [PROJECT ...]

--sets holds what layout_sets.py and levels_sets.py wrote. A high-level requirement's right methods
are those tagged for its children. The tags are hidden, so the children's code is only suggested.
--rankers holds `without-itsallcode.json` and `without-exasol.json`: weights whose fit left out
those owners' projects. The shipped weights have seen them.
"""

import argparse
import csv
import os
from contextlib import closing
from pathlib import Path
from shutil import copy, copytree
from tempfile import TemporaryDirectory

import layout_sets
import layout_tagged
import levels_paper

from reqlens.code.ends import MethodEnd
from reqlens.engine.reader import open_reader
from reqlens.engine.refresh import Refresh
from reqlens.features.search import find_code
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from reqlens_encoder.evaluation.metrics import Figures, mean_figures, ranking_figures
from reqlens_encoder.evaluation.task import Candidate, RankedLists, Task

DEPTH = 50
WAYS = ("directly", "through suggested children", "through declared children")


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure finding code through children.")
    parser.add_argument("projects", nargs="*", metavar="PROJECT")
    parser.add_argument("--sets", type=Path, required=True)
    parser.add_argument("--rankers", type=Path)
    arguments = parser.parse_args()
    table = []
    for name in arguments.projects or layout_tagged.PROJECTS:
        if arguments.rankers:
            owner = layout_tagged.PROJECTS[name].pin.repository.partition("/")[0]
            os.environ["REQLENS_RANKER"] = str(arguments.rankers / f"without-{owner}.json")
        table.append(measure(arguments.sets.absolute(), name))
        show(name, table[-1])
    show("Mean", {way: mean_figures([row[way] for row in table]) for way in WAYS})


def measure(sets: Path, name: str) -> dict[str, Figures]:
    code = layout_sets.load(sets, name)
    levels = levels_paper.load(sets / f"{name}-levels")
    gold = {
        (parent, method)
        for parent, child in levels.gold
        for requirement, method in code.gold
        if requirement == child.path
    }
    figures = {}
    with TemporaryDirectory() as folder, closing(Cache(Path(folder, "cache"))) as cache:
        root = copytree(code.project.root, Path(folder, "project"))
        for way in WAYS:
            write_requirements(root, levels, way)
            ranking = search(root, cache, {parent for parent, _ in gold})
            figures[way] = ranking_figures(ranking, gold, [10])
    return figures


def write_requirements(root: Path, levels: Task, way: str) -> None:
    assert levels.lower
    copy(levels.project.requirement_paths[0], root / "upper.jsonl")
    with (root / "lower.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(["id", "title", "text", "parent"])
        for row in levels.lower.requirements.values():
            parents = sorted(up for up, down in levels.gold if down.path == row.id)
            declared = ", ".join(parents) if way == WAYS[2] else ""
            writer.writerow([row.id, row.title, row.text, declared])
    files = ["upper.jsonl"] if way == WAYS[0] else ["upper.jsonl", "lower.csv"]
    settings = f"requirements = {files}\n"
    if way != WAYS[0]:
        settings += f"levels = {files}\n"
    (root / "reqlens.toml").write_text(settings)


def search(root: Path, cache: Cache, names: set[str]) -> RankedLists:
    workers = Workers()
    try:
        reader = open_reader(root, [], cache, workers)
        snapshot = Refresh(reader.memo, reader.read()).ready()
    finally:
        workers.stop()
    line_of = snapshot.sources.codebase.line_of
    return {
        name: [
            (Candidate(each.end.path, line_of(each.end)), each.score)
            for each in find_code(snapshot, name, DEPTH)
            if isinstance(each.end, MethodEnd)
        ]
        for name in names
    }


def show(name: str, figures: dict[str, Figures]) -> None:
    print(name)
    for way, row in figures.items():
        print(f"  {way:28}", *(f"{key} {value:.3f}" for key, value in row.items()), flush=True)


if __name__ == "__main__":
    main()
