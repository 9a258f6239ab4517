"""How far scores drift in seeded edits with no refresh, and that a refresh ends the drift.

    python benchmarks/drift.py FOLDER [--edits N] [--files N]

The folder is copied first, and gets requirements as in `speed.py`. The edits fall in a few files,
as a day's work does: they add a statement, rename a method, or add or delete one.
"""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

import numpy as np
from speed import prepare

from reqlens.base.text import decode
from reqlens.code.java.parser import parse_java
from reqlens.engine.reader import SourceReader
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.workspace import Workspace
from reqlens.links.ends import as_code
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--files", type=int, default=20)
    arguments = parser.parse_args()
    chance, workers = random.Random(0), Workers()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(arguments.folder, Path(scratch, "project"), symlinks=True))
        prepare(root, 1000)
        workspace = Workspace(SourceReader(root, [], Cache(Path(scratch)), workers))
        first = workspace.settle()
        # Code that has suggestions, where an edit can move the most.
        suggested = sorted({as_code(end).path for end in first.suggestions.by_end})
        paths = chance.sample(suggested, arguments.files)
        words = sorted({each.name for _, each in first.sources.codebase if each.is_method})
        for _ in range(arguments.edits):
            path = chance.choice(paths)
            (root / path).write_text(edited(decode((root / path).read_bytes()), words, chance))
            workspace.reader.touch(path)
            workspace.update()
            workspace.finish()
        drifted = workspace.snapshot
        workspace.refresh()
        refreshed = workspace.settle()
        fresh = Workspace(SourceReader(root, [], Cache(None), workers)).settle()
        workers.stop()
    print(f"{arguments.edits:,} edits in {len(paths)} of {len(first.sources.java_keys):,} files")
    print("Without following them:", compared(first, fresh))
    print("Following them:", compared(drifted, fresh))
    print("After a refresh, equal to a fresh start:", refreshed.suggestions == fresh.suggestions)


def edited(text: str, words: list[str], chance: random.Random) -> str:
    lines = text.split("\n")
    methods = [e for e in parse_java(text).declarations if e.kind == "method" and e.has_body]
    methods = [each for each in methods if lines[each.last_line - 1].strip() == "}"]
    if not methods:
        return text
    method, (one, other) = chance.choice(methods), chance.sample(words, 2)
    kind = chance.choices(["statement", "rename", "add", "delete"], [7, 1, 1, 1])[0]
    if kind == "statement":
        lines.insert(method.last_line - 1, f"{one}({other});")
    elif kind == "rename":
        at = method.name_at.line - 1
        lines[at] = lines[at].replace(f" {method.name}(", f" {method.name}{one.title()}(")
    elif kind == "add":
        lines.insert(method.last_line, f"void {one}Too(int n) {{\nif (n > 0) {other}(n);\n}}")
    else:
        del lines[method.first_line - 1 : method.last_line]
    return "\n".join(lines)


def compared(snapshot: Snapshot, fresh: Snapshot) -> str:
    ours, theirs = (
        {(each.requirement, each.end): each.score for each in one.suggestions.items}
        for one in (snapshot, fresh)
    )
    moves = [abs(ours[link] - theirs[link]) for link in ours.keys() & theirs.keys()]
    median, high, most = np.quantile(moves, [0.5, 0.99, 1])
    missing = [theirs[link] for link in theirs.keys() - ours.keys()]
    return (
        f"of {len(theirs):,} suggestions {len(missing)} are missing, the likeliest of them at "
        f"{max(missing, default=0):.2f}, and {len(ours.keys() - theirs.keys())} are extra. "
        f"The others' scores differ by {median:.4f} (median), {high:.4f} (99%), {most:.3f} (most)"
    )


if __name__ == "__main__":
    main()
