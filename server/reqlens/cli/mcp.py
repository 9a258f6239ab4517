"""`reqlens mcp`"""

import argparse

from reqlens.mcp.server import serve


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "No tool confirms a link. What an agent proposes waits for `reqlens review`."


def run(arguments: argparse.Namespace) -> None:
    serve(arguments.root, arguments.requirements)
