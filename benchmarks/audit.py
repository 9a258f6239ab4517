"""Markers and `check` on OpenFastTrace, and `check` and the report on a large made-up project.

    python benchmarks/audit.py --clone DIR --gold DIR

--clone is a checkout of itsallcode/openfasttrace at the commit of the `openfasttrace` set, and
--gold that set's folder. It exits with 1 if the links differ, or `check` fails or takes 1 s.
"""

import argparse
import csv
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from reqlens.code.ends import MethodEnd
from reqlens.engine.reader import open_reader
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers

REQUIREMENTS, FILES, METHODS_PER_FILE, MARKED_PER_FILE = 2000, 2500, 20, 4
RUNS = 5
# Each ends once the page has been laid out again.
ACTIONS = {
    "search": "part('search').value = 'rule 1999'; find()",
    "switch to Code": "history.replaceState(0, '', '#tab=code'); openTab()",
    "search code": "part('search').value = 'class2499'; find()",
    "switch to Unconfirmed": "history.replaceState(0, '', '#tab=unconfirmed'); openTab()",
    "search 40,000 methods": "part('search').value = 'class2499'; find()",
    "show all requirements": "history.replaceState(0, '', '#'); openTab(); showMore(Infinity)",
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Measure the gate and the report.")
    for name in ("--clone", "--gold"):
        parser.add_argument(name, type=Path, required=True, metavar="DIR")
    arguments = parser.parse_args()
    clone = arguments.clone.absolute()
    found, gold = marked_links(clone), gold_links(arguments.gold)
    print(f"OpenFastTrace: {len(found & gold)} of {len(gold)} links, {len(found - gold)} others")
    for link in sorted(found ^ gold):
        print("  differs:", *link)
    with tempfile.TemporaryDirectory() as name:
        copy = Path(shutil.copytree(clone, Path(name, "copy"), symlinks=True))
        timed(copy, 1, "watch")
        seconds = timed(copy, RUNS, "check")
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        os.environ["REQLENS_CACHE_DIR"] = str(root / ".cache")
        write_large_project(root)
        print(f"{REQUIREMENTS:,} requirements and {FILES * METHODS_PER_FILE:,} methods:")
        timed(root, 1, "watch")
        timed(root, 1, "check")
        timed(root, 1, "report", "--no-suggestions")
        time_page(root / "reqlens-report.html")
    return 0 if found == gold and seconds < 1 else 1


def marked_links(clone: Path) -> set[tuple[str, str, str]]:
    """As the set has them: by the method's name, and by the file alone for a type."""
    sources = open_reader(clone, [], Cache(None), Workers()).read()
    codebase = sources.codebase
    return {
        (link.requirement, link.end.path, link.end.name if isinstance(link.end, MethodEnd) else "")
        for link in sources.evidence.links
        if "impl" in link.roles and not codebase.is_test(link.end.path)
    }


def gold_links(folder: Path) -> set[tuple[str, str, str]]:
    """Its lines count in the set's own copy of the code, from which the tags were taken out."""
    files = (
        open_reader(folder.absolute() / "code", [], Cache(None), Workers()).read().codebase.files
    )
    with (folder / "ids.csv").open() as ids, (folder / "links.csv").open() as rows:
        original = {row["id"]: row["original"] for row in csv.DictReader(ids)}
        links = set()
        for row in csv.DictReader(rows):
            method = files[row["target"]].around(int(row["line"])) if row["line"] else None
            links.add((original[row["source"]], row["target"], method.full_name if method else ""))
    return links


def timed(root: Path, runs: int, *arguments: str) -> float:
    """The median wall time of a whole process, which must succeed."""
    walls, processor = [], []
    for _ in range(runs):
        start, used = time.perf_counter(), _processor_time()
        command = [sys.executable, "-m", "reqlens", *arguments]
        subprocess.run(command, cwd=root, check=True, capture_output=True)
        walls.append(time.perf_counter() - start)
        processor.append(_processor_time() - used)
    wall = statistics.median(walls)
    print(f"  {' '.join(arguments)}: {wall:.2f} s, {statistics.median(processor):.2f} s of CPU")
    return wall


def write_large_project(root: Path) -> None:
    text = "The system shall apply this rule to every account at the end of each day. " * 3
    rows = ({"id": f"R-{n}", "title": f"Rule {n}", "text": text} for n in range(REQUIREMENTS))
    (root / "requirements.jsonl").write_text("\n".join(map(json.dumps, rows)))
    for number in range(FILES):
        package = f"org.example.part{number // 10}"
        lines = [f"package {package};", f"class Class{number} {{"]
        for method in range(METHODS_PER_FILE):
            if method < MARKED_PER_FILE:
                lines.append(f"// @req R-{(number * MARKED_PER_FILE + method) % REQUIREMENTS}")
            lines.append(f"int applyRule{method}(int n) {{ return n * {number} + {method}; }}")
        file = root / "src/main/java" / package.replace(".", "/") / f"Class{number}.java"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join([*lines, "}"]))


def time_page(file: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(file.as_uri())
        loaded = page.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")
        print(f"  the page, {file.stat().st_size / 1e6:.1f} MB, opens in {loaded:.0f} ms")
        for name, action in ACTIONS.items():
            script = f"""() => {{
                const start = performance.now();
                {action};
                document.body.offsetHeight;
                return performance.now() - start;
            }}"""
            print(f"  {name}: {page.evaluate(script):.0f} ms")


def _processor_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    sys.exit(main())
