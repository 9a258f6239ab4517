"""Times `check` on made-up projects in which thousands of things are wrong at once.

    python benchmarks/check_scale.py [--reqlens PROGRAM]

--reqlens names another installation to time. It exits with 1 if a case takes 2 s.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

METHODS_PER_FILE = 10

Run = Callable[..., str]


def main() -> int:
    parser = argparse.ArgumentParser(description="Time `check` with many findings.")
    parser.add_argument("--reqlens", metavar="PROGRAM")
    other = parser.parse_args().reqlens
    program = [other] if other else [sys.executable, "-m", "reqlens"]
    cases = {
        "2,000 unknown ids": unknown_ids,
        "1,000 broken links": broken_links,
        "2,500 children of one parent": many_children,
        "1,000 moved and changed links": moved_and_changed,
    }
    seconds = [timed(name, prepare, program) for name, prepare in cases.items()]
    return 0 if max(seconds) < 2 else 1


def timed(name: str, prepare: Callable[[Path, Run], None], program: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        environment = {**os.environ, "REQLENS_CACHE_DIR": str(root / ".cache")}

        def run(*arguments: str) -> str:
            command = [*program, *arguments]
            done = subprocess.run(
                command, cwd=root, env=environment, capture_output=True, text=True
            )
            if done.returncode > 1:
                raise RuntimeError(done.stderr)
            return done.stdout

        prepare(root, run)
        start = time.perf_counter()
        verdict = run("check").splitlines()[-1]
        seconds = time.perf_counter() - start
    print(f"{name}: {seconds:.2f} s. {verdict}")
    return seconds


def unknown_ids(root: Path, _: Run) -> None:
    write_requirements(root, 2000)
    write_code(root, 2000, marker="RQ")


def broken_links(root: Path, run: Run) -> None:
    write_requirements(root, 1000)
    rows = [f"REQ-{n},{path},{line}" for n, (path, line) in enumerate(write_code(root, 1000))]
    (root / "matrix.csv").write_text("\n".join(["requirement,path,line", *rows]))
    run("confirm", "--from", "matrix.csv")
    write_code(root, 1000, verb="check", operator="-")


def many_children(root: Path, run: Run) -> None:
    rows = ["id,title,parent", "TOP-1,Everything,"]
    rows += [f"REQ-{n},Rule {n},TOP-1" for n in range(2500)]
    (root / "requirements.csv").write_text("\n".join(rows))
    write_code(root, 2500, marker="REQ")
    run("watch")


def moved_and_changed(root: Path, run: Run) -> None:
    """All are links of one requirement, so that each could be taken for any other."""
    write_requirements(root, 1)
    write_code(root, 1000, marker="REQ", requirements=1)
    run("watch")
    write_code(root, 1000, marker="REQ", requirements=1, package="moved", operator="-")


def write_requirements(root: Path, number: int) -> None:
    rows = ({"id": f"REQ-{n}", "title": f"Rule {n}"} for n in range(number))
    (root / "requirements.jsonl").write_text("\n".join(map(json.dumps, rows)))


def write_code(
    root: Path,
    methods: int,
    marker: str = "",
    requirements: int = 0,
    package: str = "rules",
    verb: str = "apply",
    operator: str = "+",
) -> list[tuple[str, int]]:
    """Replaces all code, and returns each method's path and line."""
    shutil.rmtree(root / "src", ignore_errors=True)
    (root / "src" / package).mkdir(parents=True)
    places = []
    for first in range(0, methods, METHODS_PER_FILE):
        path = f"src/{package}/Rules{first}.java"
        lines = [f"package {package};", f"class Rules{first} {{"]
        for n in range(first, first + METHODS_PER_FILE):
            if marker:
                lines.append(f"// @req {marker}-{n % (requirements or methods)}")
            lines.append(f"int {verb}Rule{n}(int x) {{ return x > 0 ? x {operator} {n} : 0; }}")
            places.append((path, len(lines)))
        (root / path).write_text("\n".join([*lines, "}"]))
    return places


if __name__ == "__main__":
    sys.exit(main())
