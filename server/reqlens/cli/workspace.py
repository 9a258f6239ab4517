"""Opens the workspace that a command's arguments name, with a progress bar."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from reqlens.base.problems import InputError
from reqlens.cli.output import warn
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources, open_reader
from reqlens.features.requirements import no_requirements
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Progress, Workers, no_progress

if TYPE_CHECKING:
    from reqlens.engine.workspace import Workspace


def read_sources(arguments: argparse.Namespace, cache: Cache | None = None) -> Sources:
    """The saved text, with no model. Without a cache, nothing is written anywhere."""
    with _workers() as workers, progress_bar() as progress:
        reader = open_reader(arguments.root, arguments.requirements, cache or Cache(None), workers)
        return reader.read(progress)


def read_ranked(arguments: argparse.Namespace) -> Snapshot:
    """A ready snapshot of a workspace that has requirements."""
    with open_workspace(arguments) as (workspace, progress):
        insist_on_requirements(workspace.reader.sources())
        *_, snapshot = workspace.settle(progress, is_watched=False)
    report_problems(snapshot.sources)
    return snapshot


@contextmanager
def open_workspace(
    arguments: argparse.Namespace, workers: Workers | None = None
) -> Iterator[tuple["Workspace", Progress]]:
    from reqlens.engine.workspace import Workspace

    with (
        closing(Cache(cache_folder())) as cache,
        _workers(workers) as started,
        progress_bar() as progress,
    ):
        reader = open_reader(arguments.root, arguments.requirements, cache, started)
        yield Workspace(reader, cache, started), progress


def insist_on_requirements(sources: Sources) -> None:
    requirements = sources.requirements
    if not requirements.requirements:
        causes = [problem for problem in requirements.problems if problem.severity == "error"]
        for problem in causes[1:]:
            warn(problem)
        raise InputError(str(causes[0]) if causes else no_requirements(sources))


def report_problems(sources: Sources) -> None:
    unknown_ids = sources.evidence.unknown_ids if sources.requirements.requirements else ()
    for problem in (*sources.problems, *unknown_ids):
        warn(problem)
    if not sources.codebase.java_paths:
        warn(f"no Java files under {sources.root}")


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress as bars
    from rich.console import Console

    columns = ("{task.description}", bars.BarColumn(), bars.TaskProgressColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        tasks: dict[str, bars.TaskID] = {}

        def show(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                for task in tasks.values():
                    display.remove_task(task)
                tasks.clear()
                tasks[stage] = display.add_task(stage, total=total or None)
            display.update(tasks[stage], completed=done)

        yield show


@contextmanager
def _workers(given: Workers | None = None) -> Iterator[Workers]:
    workers = given or Workers()
    try:
        yield workers
    finally:
        workers.stop()
