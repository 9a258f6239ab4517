"""`reqlens serve`"""

import argparse

from reqlens.lsp.server import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default; some clients pass it")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> None:
    serve(arguments.root, arguments.requirements)
