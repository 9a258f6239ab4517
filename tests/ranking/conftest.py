import json

import pytest


@pytest.fixture
def trace(command):
    """The rows of `reqlens trace`, each with a short `code` name."""

    def run(root, *options):
        outcome = command("trace", "--root", root, "--format", "jsonl", *options)
        assert outcome.status == 0, outcome.err
        rows = [json.loads(line) for line in outcome.out.splitlines()]
        for row in rows:
            name = row.get("method") or row.get("type") or ""
            row["code"] = name.partition("(")[0].rpartition(".")[2]
        return rows

    return run
