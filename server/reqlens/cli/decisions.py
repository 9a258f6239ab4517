"""What the verbs that write to the ledger share."""

import argparse

from reqlens.cli.workspace import insist_on_requirements, read_sources
from reqlens.engine.sources import Sources
from reqlens.features.decisions.ledger import insist_on_ledger
from reqlens.features.links import Link, pair_name
from reqlens.runtime.cache import Cache, cache_folder

PLACE = "PATH[:LINE]"
PLACE_HELP = "the method around that line, or the file's main type; or a name like Type#method"
OTHER_SIDE_HELP = f"{PLACE_HELP}; or the id of a lower-level requirement"


def add_author(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--by", default="", metavar="NAME", help="who decides (default: git's user.name)"
    )


def sources_to_decide_on(arguments: argparse.Namespace) -> Sources:
    sources = read_sources(arguments, Cache(cache_folder()))
    insist_on_ledger(sources)
    insist_on_requirements(sources)
    return sources


def described(link: Link) -> str:
    """Both sides, and where the code is."""
    return pair_name(link.requirement, link.subject) + _place(link)


def described_code(link: Link) -> str:
    return link.subject.short_name + _place(link)


def _place(link: Link) -> str:
    if link.is_refinement or not link.place.at:
        return ""
    return f" at {link.place.path}:{link.place.line}"
