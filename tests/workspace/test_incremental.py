"""However a workspace came to its state, its links are those of a fresh start."""

import random
from contextlib import suppress

import pytest

from reqlens.workspace.cache import Cache
from reqlens.workspace.sources import SourceReader
from reqlens.workspace.workers import Workers, no_progress
from reqlens.workspace.workspace import Workspace
from support.edits import random_edit


class InterruptionError(Exception):
    pass


def workspace_of(root, cache):
    return Workspace(SourceReader(root, [], cache, Workers()), cache, Workers())


def interrupting(after):
    steps = iter(range(after, -1, -1))

    def progress(*_):
        if not next(steps):
            raise InterruptionError

    return progress


@pytest.mark.parametrize("seed", range(3))
def test_edits_and_interrupted_passes_end_as_a_fresh_start(library, cache_folder, seed):
    chance, workspace = random.Random(seed), workspace_of(library, Cache(cache_folder))
    for _ in range(25):
        for path in random_edit(library, chance):
            workspace.reader.touch(path)
            is_open = (library / path).exists() and chance.random() < 0.5
            workspace.reader.set_buffer(path, (library / path).read_text() if is_open else None)
        workspace.glance()
        with suppress(InterruptionError):
            list(workspace.settle(interrupting(chance.randrange(80))))
    *_, settled = workspace.settle(no_progress)
    *_, fresh = workspace_of(library, Cache(None)).settle(no_progress)
    assert settled.sources.codebase.files == fresh.sources.codebase.files
    assert settled.suggestions.items == fresh.suggestions.items
    assert len(fresh.suggestions.items) > 10
    assert settled.sources.problems == fresh.sources.problems
