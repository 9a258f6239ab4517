"""`reqlens-encoder mine`"""

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens_encoder.commands import options
from reqlens_encoder.mining.corpus import distinct, mine, write_split
from reqlens_encoder.mining.links import link_pairs
from reqlens_encoder.pairs import Pair
from reqlens_encoder.progress import note
from reqlens_encoder.project import Project


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        type=Path,
        nargs="*",
        metavar="SOURCE",
        help="a git repository, or a .jsonl or .jsonl.gz file of CodeSearchNet",
    )
    parser.add_argument(
        "--links",
        type=Path,
        action="append",
        default=[],
        metavar="ROOT",
        help="a project whose confirmed links become pairs, repeatable",
    )
    parser.add_argument("--out", type=Path, required=True, help="folder for the pairs")
    parser.add_argument(
        "--validation",
        action="append",
        default=[],
        metavar="PROJECT",
        help="a project to validate on, by its folder's name, repeatable (default: a tenth)",
    )
    options.add_number(parser, "commits", 30_000, "most commits to read of each repository")


def run(arguments: Namespace) -> None:
    if not arguments.sources and not arguments.links:
        raise InputError("name a source, or a project with --links")
    # Mining takes minutes, so a slip in the last path should not wait for the others.
    for path in [*arguments.sources, *arguments.links]:
        path.stat()
    pairs = list(distinct(_all_pairs(arguments)))
    write_split(arguments.out, pairs, arguments.validation)
    origins = Counter(pair.origin for pair in pairs if pair.origin != "code")
    shares = ", ".join(f"{number:,} {origin}" for origin, number in origins.most_common())
    note(f"Wrote {count(origins.total(), 'pair')} to {arguments.out}: {shares}")


def _all_pairs(arguments: Namespace) -> Iterator[Pair]:
    for root in arguments.links:
        yield from link_pairs(Project(root))
    for source in arguments.sources:
        yield from mine(source, arguments.commits)
