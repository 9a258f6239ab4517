"""`reqlens index`"""

import argparse

from reqlens.base.settings import load_settings
from reqlens.base.text import count
from reqlens.cli.output import say, warn
from reqlens.cli.workspace import open_refresh, report_problems
from reqlens.engine.embedder import METHODS_EMBEDDED
from reqlens.engine.models import model_folder
from reqlens.features.requirements import no_requirements
from reqlens.runtime.workers import Workers


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="parse and embed on the Dask cluster with this scheduler, such as tcp://host:8786",
    )


def run(arguments: argparse.Namespace) -> None:
    with open_refresh(arguments, _cluster(arguments)) as refresh:
        snapshot = refresh.ready()
    sources = snapshot.sources
    report_problems(sources)
    if not sources.requirements.requirements:
        warn(no_requirements(sources))
    say(
        f"Indexed {count(snapshot.method_count, 'method')} "
        f"in {count(len(sources.codebase.java_paths), 'file')} "
        f"against {count(len(sources.requirements.requirements), 'requirement')}; "
        f"embedded {count(refresh.memo.runs[METHODS_EMBEDDED], 'method')}."
    )


def _cluster(arguments: argparse.Namespace) -> Workers | None:
    if not arguments.cluster:
        return None
    from reqlens.runtime.cluster import ClusterWorkers

    model = model_folder(arguments.root, load_settings(arguments.root))
    return ClusterWorkers(arguments.cluster, model)
