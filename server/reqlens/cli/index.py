"""`reqlens index`"""

import argparse

from reqlens.cli.opening import open_workspace, report_problems
from reqlens.cli.output import say, warn
from reqlens.features.notices import no_requirements
from reqlens.text import count


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(arguments: argparse.Namespace) -> None:
    with open_workspace(arguments) as (workspace, progress):
        *_, snapshot = workspace.settle(progress, is_watched=False)
    sources = snapshot.sources
    report_problems(sources)
    if not sources.requirements.requirements:
        warn(no_requirements(sources))
    say(
        f"Indexed {count(sources.codebase.method_count, 'method')} "
        f"in {count(len(sources.codebase.files), 'file')} "
        f"against {count(len(sources.requirements.requirements), 'requirement')}; "
        f"embedded {count(workspace.embedded, 'method')}."
    )
