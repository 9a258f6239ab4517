"""Lays out public gold links between two levels of requirements.

    python benchmarks/levels_sets.py --list             # the repositories to clone
    python benchmarks/levels_sets.py --clones DIR --out DIR

A set becomes a folder with `requirements.jsonl`, `targets.jsonl` and `links.csv`. MODIS, WARC, CM1
and GANNT are by Hayes, Dekhtyar and their colleagues, and are read from the REFSQ 2025 replication
package of ArDoCo. In `NAME-levels` the links are a tagged project's own `Covers` lists, and the
ids are those of its set of code links.
"""

import argparse
import csv
from pathlib import Path
from tempfile import TemporaryDirectory

import layout_tagged
from layout_clones import Clones, Pin

from reqlens.base.settings import Settings
from reqlens.requirements.formats import natural_order
from reqlens.requirements.loading import read_requirements
from reqlens_encoder.pairs import write_rows
from reqlens_encoder.project import RequirementRow

REFSQ = Pin(
    "ArDoCo/ReplicationPackage-REFSQ25_Requirements-TLR-via-RAG",
    "4c4e34bb1b94f1fefee02b197a7ea8e5c7344acc",
)
# Each with its folder, and the start of its higher requirements' ids.
CLASSIC = {
    "MODIS": ("ModisDataset", ""),
    "WARC": ("WARC", ""),
    "WARC-NFR": ("WARC", "NFR"),
    "WARC-FRS": ("WARC", "FR"),
    "CM1-NASA": ("CM1-NASA", ""),
    "GANNT": ("GANNT", ""),
}
# The higher requirements, the lower ones, and the links.
LevelSet = tuple[list[RequirementRow], list[RequirementRow], set[tuple[str, str]]]


def main() -> None:
    parser = argparse.ArgumentParser(description="Lay out gold links between requirements.")
    parser.add_argument("--list", action="store_true", help="print the repositories to clone")
    parser.add_argument("--clones", type=Path, default=Path("clones"))
    parser.add_argument("--out", type=Path, default=Path("sets"))
    arguments = parser.parse_args()
    if arguments.list:
        pins = [REFSQ, *(each.pin for each in layout_tagged.PROJECTS.values())]
        print(*(pin.repository for pin in pins), sep="\n")
        return
    clones = Clones(arguments.clones)
    for name, (folder, prefix) in CLASSIC.items():
        write(arguments.out / name, *classic(clones, folder, prefix))
    for name, project in layout_tagged.PROJECTS.items():
        write(arguments.out / f"{name}-levels", *tagged(clones, project))


def classic(clones: Clones, folder: str, prefix: str) -> LevelSet:
    base = f"datasets/req2req/{folder}/"
    upper, lower = (
        [
            RequirementRow(name.removesuffix(".txt"), "", text.strip())
            for name, text in clones.texts(REFSQ, pattern, under=base + side).items()
        ]
        for side, pattern in (("high/", prefix + "*"), ("low/", "*"))
    )
    for side in (upper, lower):
        side.sort(key=lambda row: natural_order(Path(row.id)))
    rows = csv.DictReader(clones.texts(REFSQ, "answer.csv", under=base)["answer.csv"].split("\n"))
    return upper, lower, {(row["high"], row["low"]) for row in rows}


def tagged(clones: Clones, project: layout_tagged.Project) -> LevelSet:
    """The design items, and the items of other types that they cover."""
    documents = clones.texts(project.pin, *project.specification)
    rows: dict[str, RequirementRow] = {}
    for document in documents.values():
        for key, *wording in layout_tagged.items_in(document):
            title, text = map(layout_tagged.plain_text, wording)
            rows.setdefault(key, RequirementRow(f"ITEM-{len(rows) + 1}", title, text))
    with TemporaryDirectory() as name:
        root = Path(name)
        files = [root / path for path in documents]
        items = read_requirements(root, files, (), Settings(), documents).requirements
    designs = [each for each in items if each.kind == "dsn" and each.id in rows]
    pairs = {(up, each.id) for each in designs for up in each.parents if not up.startswith("dsn~")}
    covered = {up for up, _ in pairs}
    return (
        [row for key, row in rows.items() if key in covered],
        [rows[each.id] for each in designs],
        {(rows[up].id, rows[down].id) for up, down in pairs if up in rows},
    )


def write(
    folder: Path,
    upper: list[RequirementRow],
    lower: list[RequirementRow],
    links: set[tuple[str, str]],
) -> None:
    above, below = ({row.id for row in side} for side in (upper, lower))
    kept = sorted((up, down) for up, down in links if up in above and down in below)
    folder.mkdir(parents=True, exist_ok=True)
    write_rows(folder / "requirements.jsonl", upper)
    write_rows(folder / "targets.jsonl", lower)
    with (folder / "links.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("source", "target"), *kept])
    print(f"{folder.name}: {len(upper)} by {len(lower)} requirements, {len(kept)} links")


if __name__ == "__main__":
    main()
