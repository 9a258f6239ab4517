"""Opens the workspace that a command's arguments name, with a progress bar."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from reqlens.base.cancellation import observed_by
from reqlens.base.problems import InputError
from reqlens.cli.output import warn
from reqlens.engine.reader import SourceReader, open_reader
from reqlens.engine.snapshot import Snapshot
from reqlens.engine.sources import Sources
from reqlens.features.audit.gate import unaccepted
from reqlens.features.requirements import no_requirements
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Workers

if TYPE_CHECKING:
    from reqlens.engine.refresh import Refresh


def read_sources(arguments: argparse.Namespace, cache: Cache | None = None) -> Sources:
    """The saved text, with no model. Without a cache, nothing is written anywhere."""
    with open_sources(arguments, cache or Cache(None)) as reader:
        return reader.read()


def read_ranked(arguments: argparse.Namespace) -> Snapshot:
    """A ready snapshot of a workspace that has requirements."""
    with open_refresh(arguments, needs_requirements=True) as refresh:
        snapshot = refresh.ready()
    report_problems(snapshot.sources)
    return snapshot


@contextmanager
def open_refresh(
    arguments: argparse.Namespace, workers: Workers | None = None, needs_requirements: bool = False
) -> Iterator["Refresh"]:
    """What is worked out inside is saved for the next command."""
    from reqlens.engine.refresh import Refresh

    with open_sources(arguments, Cache(cache_folder()), workers) as reader:
        if needs_requirements:
            insist_on_requirements(reader.read_quickly())
        yield Refresh(reader.memo, reader.read())
        reader.memo.save()


@contextmanager
def open_sources(
    arguments: argparse.Namespace, cache: Cache, workers: Workers | None = None
) -> Iterator[SourceReader]:
    workers = workers or Workers()
    try:
        with closing(cache), progress_bar():
            yield open_reader(arguments.root, arguments.requirements, cache, workers)
    finally:
        workers.stop()


def insist_on_requirements(sources: Sources) -> None:
    requirements = sources.requirements
    if not requirements.requirements:
        causes = [problem for problem in requirements.problems if problem.severity == "error"]
        for problem in causes[1:]:
            warn(problem)
        raise InputError(str(causes[0]) if causes else no_requirements(sources))


def report_problems(sources: Sources) -> None:
    unknown_ids = sources.evidence.unknown_ids if sources.requirements.requirements else ()
    for problem in unaccepted((*sources.problems, *unknown_ids), sources):
        warn(problem)
    if not sources.codebase.java_paths:
        warn(f"no Java files under {sources.root}")


@contextmanager
def progress_bar() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich import progress as bars
    from rich.console import Console

    columns = ("{task.description}", bars.BarColumn(), bars.TaskProgressColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True) as display:
        tasks: dict[tuple[str, int], bars.TaskID] = {}

        def show(stage: str, done: int, total: int) -> None:
            if not stage:
                return
            if (stage, total) not in tasks:
                for task in tasks.values():
                    display.remove_task(task)
                tasks.clear()
                tasks[stage, total] = display.add_task(stage, total=total or None)
            display.update(tasks[stage, total], completed=done)

        with observed_by(show):
            yield
