"""Edits a copy of the example through the real server, and prints its memory along the way.

Each edit gives a method words that no edit before had, so each is parsed, embedded and scored.
"""

import argparse
import importlib
import random
import string
import sys
import tempfile
from pathlib import Path

import psutil

EDITS_BETWEEN_PAUSES = 50
ROWS = 10

sys.path.append(str(Path(__file__).parent.parent / "tests"))
# The tests carry no type annotations, so they are kept out of the type checker's sight.
support = importlib.import_module("support.client")
projects = importlib.import_module("support.projects")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=10_000)
    edits, chance = parser.parse_args().edits, random.Random(0)
    with tempfile.TemporaryDirectory() as folder:
        root, path = projects.copy_example(Path(folder, "library")), projects.LOANS
        with support.Client(root, environment={"REQLENS_CACHE_DIR": f"{folder}/cache"}) as client:
            server, text = psutil.Process(client.process.pid), client.open(path)
            print(f"{'edits':>7} {'embedded':>9} {'MB':>7} {'threads':>8} {'files':>6}")
            for number in range(edits + 1):
                word = "".join(chance.choices(string.ascii_lowercase, k=8))
                client.change(path, text.replace("loan.renewals++;", f"loan.renewals += {word};"))
                # Code actions wait for the edit to be read, so no two edits are taken as one.
                client.actions(path, projects.place_of(text, "renew(")[0])
                client.lenses(path)
                if number % EDITS_BETWEEN_PAUSES == 0:
                    client.ready()
                if number % max(edits // ROWS, 1) == 0:
                    embedded, megabytes = client.ready()["embedded"], server.memory_info().rss / 1e6
                    handles = f"{server.num_threads():8} {server.num_fds():6}"
                    print(f"{number:7,} {embedded:9,} {megabytes:7.1f} {handles}", flush=True)


if __name__ == "__main__":
    main()
