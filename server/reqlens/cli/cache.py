"""`reqlens cache`"""

import argparse

from reqlens.cli.output import say
from reqlens.runtime.cache import MOST_BYTES, Cache, cache_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clear", action="store_true", help="delete it; no decision is lost")


def run(arguments: argparse.Namespace) -> None:
    cache = Cache(cache_folder())
    if arguments.clear:
        cache.clear()
    say(f"{cache.file}: {cache.size() / 2**20:,.0f} MB of at most {MOST_BYTES / 2**20:,.0f} MB")
