"""However a workspace came to its state, its links are those of a fresh start."""

import random
from contextlib import suppress

import pytest

from reqlens.code.ends import code_end
from reqlens.engine.sources import SourceReader
from reqlens.engine.workspace import Workspace
from reqlens.features.links import links_of_code
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers, no_progress
from support.edits import random_edit
from support.projects import LOANS, RENEW, made_up_code, write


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


def best_for(snapshot, name):
    return [trace.requirement for trace in links_of_code(snapshot, code_end(LOANS, name))][:1]


def test_an_edit_and_a_restart_show_links_before_any_full_pass(library, cache_folder):
    text, workspace = (library / LOANS).read_text(), workspace_of(library, Cache(cache_folder))
    list(workspace.settle(no_progress))
    embedded = workspace.embedded
    workspace.reader.set_buffer(LOANS, text.replace("renew(", "renewLoan("))
    assert best_for(workspace.glance(), RENEW.replace("renew", "renewLoan")) == ["REQ-11"]
    assert workspace.embedded == embedded + 1

    restarted = workspace_of(library, Cache(cache_folder))
    restarted.reader.set_buffer(LOANS, text)
    assert best_for(restarted.glance(), RENEW) == ["REQ-11"]
    restarted.reader.set_buffer(LOANS, text.replace("loan.renewals++;", ""))
    assert best_for(restarted.glance(), RENEW) == []


def test_in_a_large_workspace_the_open_file_goes_first(library, monkeypatch):
    monkeypatch.setattr("reqlens.engine.workspace._LONG_WAIT", 200)
    monkeypatch.setattr("reqlens.engine.workspace._SAMPLE", 100)
    workspace = workspace_of(write(library, made_up_code(40, methods=8)), Cache(None))
    workspace.reader.set_buffer(LOANS, (library / LOANS).read_text())
    steps = [(each, workspace.embedded) for each in workspace.settle(no_progress)]
    first, embedded = next(step for step in steps if best_for(step[0], RENEW) == ["REQ-11"])
    assert (first.stage, embedded < workspace.embedded / 2) == ("searchable", True)
    *_, fresh = workspace_of(library, Cache(None)).settle(no_progress, is_watched=False)
    assert steps[-1][0].suggestions.items == fresh.suggestions.items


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


def ready(workspace):
    return [*workspace.settle(no_progress)][-1]


def test_opening_and_closing_a_file_ranks_nothing_again(library):
    workspace = workspace_of(library, Cache(None))
    first = ready(workspace)
    for text in ((library / LOANS).read_text(), None):
        workspace.reader.set_buffer(LOANS, text)
        assert workspace.glance() is first
        assert ready(workspace) is first


@pytest.mark.parametrize("piece_bytes", [100, 2**21])
def test_a_restart_takes_the_stored_pass_and_goes_on_from_it(
    library, cache_folder, monkeypatch, piece_bytes
):
    monkeypatch.setattr("reqlens.engine.stored._PIECE_BYTES", piece_bytes)
    first = ready(workspace_of(library, Cache(cache_folder)))
    restarted = workspace_of(library, Cache(cache_folder))
    with monkeypatch.context() as patch:
        for step in ("build_corpus", "relate", "match"):
            patch.delattr(f"reqlens.engine.index.{step}")
        second = ready(restarted)
    assert second.suggestions.items == first.suggestions.items
    assert second.relations == first.relations
    assert second.search("late fees", 5) == first.search("late fees", 5)

    fresh = workspace_of(library, Cache(None))
    for each in (restarted, fresh):
        edited = (library / LOANS).read_text().replace("loan.renewals++;", "pay(loan);")
        each.reader.set_buffer(LOANS, edited)
    assert best_for(restarted.glance(), RENEW) == ["REQ-11"]
    assert ready(restarted).suggestions.items == ready(fresh).suggestions.items


def test_a_pass_that_was_stored_halfway_is_not_mixed_with_the_one_before(library, cache_folder):
    ready(workspace_of(library, Cache(cache_folder)))
    text = (library / LOANS).read_text()
    (library / LOANS).write_text(text.replace("renew", "prolong"))
    interrupt = interrupting(20)
    with pytest.raises(InterruptionError):
        list(
            workspace_of(library, Cache(cache_folder)).settle(
                lambda stage, *_: stage == "Storing the index" and interrupt()
            )
        )
    (library / LOANS).write_text(text)
    again, fresh = (ready(workspace_of(library, Cache(each))) for each in (cache_folder, None))
    assert again.suggestions.items == fresh.suggestions.items
