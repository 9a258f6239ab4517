"""What watching costs: replays a tagged project's commits, confirming every link after each.

    python benchmarks/gate_replay.py --clone DIR [--commits 200] [--reqlens PROGRAM]

It counts the suspect and broken findings of `check` at each commit. --reqlens names another
installation to measure.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description="Count the gate's findings for each commit.")
    parser.add_argument("--clone", type=Path, required=True, metavar="DIR")
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--reqlens", metavar="PROGRAM")
    arguments = parser.parse_args()
    program = [arguments.reqlens] if arguments.reqlens else [sys.executable, "-m", "reqlens"]
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder, "clone")
        os.environ["REQLENS_CACHE_DIR"] = str(Path(folder, "cache"))
        subprocess.run(["git", "clone", "--quiet", "--shared", arguments.clone, root], check=True)
        totals = replay(root, arguments.commits, program)
    judged = totals.pop("judged")
    print(f"{judged} of {arguments.commits} commits got a verdict. For each of them:")
    for name, number in totals.items():
        print(f"  {name}: {number / judged:.2f} ({number} in all)")


def replay(root: Path, commits: int, program: list[str]) -> Counter[str]:
    def run(*command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=root, capture_output=True, text=True)

    history = run("git", "rev-list", "--first-parent", f"--max-count={commits + 1}", "HEAD")
    first, *later = reversed(history.stdout.split())
    run("git", "checkout", "--quiet", first)
    totals = Counter[str]()
    for commit in later:
        # A new ledger is the same as one in which every link was confirmed again.
        shutil.rmtree(root / ".reqlens", ignore_errors=True)
        watched = run(*program, "watch")
        run("git", "checkout", "--quiet", commit)
        checked = run(*program, "check", "--format", "jsonl")
        if watched.returncode or checked.returncode > 1:
            continue
        rows = [json.loads(line) for line in checked.stdout.splitlines()]
        findings = [row for row in rows if row["rule"] in ("suspect", "broken")]
        totals["judged"] += 1
        totals["findings"] += len(findings)
        totals["links in them"] += sum(len(row.get("links") or [row]) for row in findings)
        totals["commits with a finding"] += bool(findings)
        totals["commits with an unwatched marker"] += any(
            row["rule"] == "unwatched" for row in rows
        )
    return totals


if __name__ == "__main__":
    main()
