"""What the verbs that write to the ledger share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from reqlens.base.problems import InputError
from reqlens.cli.workspace import insist_on_requirements, read_sources
from reqlens.engine.sources import Sources
from reqlens.features.deciding import start_deciding
from reqlens.links.decisions import Decisions
from reqlens.links.ends import End, RequirementEnd
from reqlens.links.model import pair_name
from reqlens.runtime.cache import Cache, cache_folder

PLACE = "PATH[:LINE]"
PLACE_HELP = "the method around that line, or the file's main type; or a name like Type#method"
OTHER_SIDE_HELP = f"{PLACE_HELP}; or the id of a lower-level requirement"


def add_author(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by", default="", metavar="NAME", help="who decides (default: git's user.name)"
    )


@contextmanager
def deciding(arguments: argparse.Namespace) -> Iterator[tuple[Sources, Decisions]]:
    """Writes the decisions when the block ends, unless it raises."""
    sources = read_sources(arguments, Cache(cache_folder()))
    insist_on_ledger(sources)
    insist_on_requirements(sources)
    decisions = start_deciding(sources, arguments.by)
    yield sources, decisions
    decisions.write(sources.root)


def insist_on_ledger(sources: Sources) -> None:
    if sources.ledger.problems:
        raise InputError(f"{sources.ledger.problems[0]}. Nothing was written.")


def described_link(sources: Sources, requirement: str, end: End) -> str:
    return pair_name(requirement, end) + _place(sources, end)


def described(sources: Sources, end: End) -> str:
    return end.short_name + _place(sources, end)


def _place(sources: Sources, end: End) -> str:
    if isinstance(end, RequirementEnd):
        return ""
    exists = sources.codebase.fingerprint_of(end) is not None
    return f" at {end.path}:{sources.codebase.line_of(end)}" if exists else ""
