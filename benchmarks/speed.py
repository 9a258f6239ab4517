"""Times every feature over stdio and on the command line, with peak memory, beside semble.

    python benchmarks/speed.py FOLDER... [--semble PYTHON]

Each folder is copied first. One with no requirements gets the first paragraphs of its class
comments. PYTHON is an interpreter that has semble installed.
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from speed_editor import Figure, Subject, editor_figures
from speed_memory import PeakMemory

from reqlens.base.text import decode
from reqlens.code.java.parser import parse_java
from reqlens.engine.reader import open_reader
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

SEARCHES = 40
LINKS = 1000
SEMBLE = """
import json, statistics, sys, time
from semble import SembleIndex
start = time.perf_counter()
index = SembleIndex.from_path(sys.argv[1])
seconds, searches = time.perf_counter() - start, []
for query in sys.argv[2:]:
    start = time.perf_counter()
    index.search(query, top_k=20)
    searches.append(time.perf_counter() - start)
print(json.dumps([seconds, statistics.median(searches)]))
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--semble", metavar="PYTHON")
    parser.add_argument("--requirements", type=int, default=1000, help="how many to make up")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        print(f"\n{folder.name}")
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["REQLENS_CACHE_DIR"] = f"{scratch}/cache"
            os.environ["SEMBLE_CACHE_LOCATION"] = f"{scratch}/semble"
            root = Path(shutil.copytree(folder, Path(scratch, folder.name), symlinks=True))
            subject = prepare(root, arguments.requirements)
            peer = semble_figures(subject, arguments.semble) if arguments.semble else iter(())
            for figures in (editor_figures(subject), command_figures(subject), peer):
                for name, value, unit in figures:
                    print(f"  {name:46} {value:10,.{0 if value > 99 else 2}f} {unit}", flush=True)


def prepare(root: Path, wanted: int) -> Subject:
    """The file to work in is the one that the first requirement is about, or else the longest."""
    chance, files = random.Random(0), sorted(root.rglob("*.java"))
    if not open_reader(root, [], Cache(None), Workers()).read_quickly().requirements.requirements:
        chance.shuffle(files)
        described = dict(class_comments(files, wanted))
        rows = [
            {"id": f"REQ-{n}", "title": "", "text": t} for n, t in enumerate(described.values())
        ]
        (root / "requirements.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        files = list(described)[:20]
    requirements = (
        open_reader(root, [], Cache(None), Workers()).read_quickly().requirements.requirements
    )
    queries = [" ".join(each.text.split()[:8]) for each in chance.choices(requirements, k=SEARCHES)]
    sized = sorted(files, key=lambda file: file.stat().st_size)
    usual = [file for file in sized if file.stat().st_size < 40_000] or sized
    return Subject(root, usual[-1].relative_to(root).as_posix(), queries)


def class_comments(files: list[Path], wanted: int) -> Iterator[tuple[Path, str]]:
    for file in files:
        main_type = parse_java(decode(file.read_bytes())).main_type(file.stem) if wanted else None
        if main_type and len(main_type.doc.split()) > 12:
            wanted -= 1
            yield file, main_type.doc[:400]


def command_figures(subject: Subject) -> Iterator[Figure]:
    """With a full cache, which `check` does not use."""

    def timed(*command: str) -> Figure:
        line = [sys.executable, "-m", "reqlens", *command, "--root", str(subject.root)]
        seconds, megabytes, _ = run(line, allowed=(0, 1))
        return f"reqlens {command[0]} ({megabytes:,.0f} MB)", seconds, "s"

    timed("index")
    yield timed("requirements")
    yield timed("search", subject.queries[0])
    yield timed("trace")
    matrix = subject.root.parent / "matrix.csv"
    yield "confirmed links, each in a file of its own", write_matrix(subject.root, matrix), ""
    timed("confirm", "--from", str(matrix))
    yield timed("check")
    timed("index")
    yield timed("report", "--output", str(subject.root.parent / "report.html"))


def write_matrix(root: Path, file: Path) -> int:
    """Links a method of each of some files, chosen by chance, to a requirement."""
    chance = random.Random(0)
    sources = open_reader(root, [], Cache(None), Workers()).read()
    ids, paths = list(sources.requirements.by_id), list(sources.codebase.java_paths)
    chance.shuffle(paths)
    rows: list[tuple[str, str, int]] = []
    for path in paths:
        methods = [each for each in sources.codebase.files[path].declarations if each.has_logic]
        if methods:
            rows.append((chance.choice(ids), path, chance.choice(methods).name_at.line))
        if len(rows) == LINKS:
            break
    with file.open("w", newline="") as stream:
        csv.writer(stream).writerows([("requirement", "path", "line"), *rows])
    return len(rows)


def semble_figures(subject: Subject, python: str) -> Iterator[Figure]:
    _, megabytes, output = run([python, "-c", SEMBLE, str(subject.root), *subject.queries])
    seconds, search = json.loads(output)
    yield "semble: index", seconds, "s"
    yield "semble: search, median", search * 1000, "ms"
    yield "semble: peak memory", megabytes, "MB"
    command = [
        str(Path(python).with_name("semble")),
        "search",
        subject.queries[0],
        str(subject.root),
    ]
    for cache in ("cold", "warm"):
        yield f"semble search, with a {cache} cache", run(command)[0], "s"


def run(line: list[str], allowed: tuple[int, ...] = (0,)) -> tuple[float, float, bytes]:
    start = time.perf_counter()
    process = subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    with PeakMemory(process.pid) as memory:
        output, errors = process.communicate()
        seconds = time.perf_counter() - start
    if process.returncode not in allowed:
        raise SystemExit(errors.decode()[-2000:])
    return seconds, memory.megabytes, output


if __name__ == "__main__":
    main()
