"""Lays out public gold links as sets that `reqlens-encoder evaluate` can read.

    python benchmarks/layout_sets.py --list             # the repositories to clone
    python benchmarks/layout_sets.py --clones DIR --out DIR [SET ...]

Clone each into DIR as `owner+name`. A set becomes a folder with `code/`, `requirements.jsonl` and
`links.csv`. Several sets state no licence, so none of their data is kept in this repository.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import layout_classic
import layout_issues
import layout_tagged
from layout_clones import Clones, GoldSet, Pin

from reqlens_encoder.evaluation.task import Task, load_task
from reqlens_encoder.project import Project

SETS: dict[str, tuple[Callable[[Clones], GoldSet], list[Pin]]] = {
    **{
        name: (partial(layout_tagged.read, project), [project.pin])
        for name, project in layout_tagged.PROJECTS.items()
    },
    **{name: (read, layout_classic.PINS) for name, read in layout_classic.READERS.items()},
    **{
        name: (partial(layout_issues.read, project), project.pins)
        for name, project in layout_issues.PROJECTS.items()
    },
}
SUITES = {
    "methods": [*layout_tagged.PROJECTS, "iTrust-methods"],
    "classic": [name for name in layout_classic.READERS if name != "iTrust-methods"],
    "issues": list(layout_issues.PROJECTS),
}


def load(sets: Path, name: str) -> Task:
    """A laid-out set: by method among production code, or else by file among all code."""
    folder, by_method = sets / name, name in SUITES["methods"]
    return load_task(
        Project(folder / "code", [folder / "requirements.jsonl"]),
        folder / "links.csv",
        "method" if by_method else "file",
        include_tests=not by_method,
        depth=200,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Lay out public gold links.")
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"default: {', '.join(SETS)}")
    parser.add_argument("--list", action="store_true", help="print the repositories to clone")
    parser.add_argument("--clones", type=Path, default=Path("clones"))
    parser.add_argument("--out", type=Path, default=Path("sets"))
    arguments = parser.parse_args()
    names = arguments.sets or list(SETS)
    if unknown := set(names) - set(SETS):
        parser.error(f"no such set: {', '.join(sorted(unknown))}")
    if arguments.list:
        print(*sorted({pin.repository for name in names for pin in SETS[name][1]}), sep="\n")
        return
    for name in names:
        gold = SETS[name][0](Clones(arguments.clones))
        gold.write(arguments.out / name)
        print(f"{name}: {len(gold.requirements)} requirements, {len(gold.links)} links")


if __name__ == "__main__":
    main()
