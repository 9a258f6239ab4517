"""The `reqlens` command."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Sequence

from reqlens.cli.output import absolute, plain
from reqlens.cli.verbs import Parser, add_verbs, exit_status
from reqlens.runtime.memory import collect_rarely

_VERBS = {
    "serve": "Run the language server on standard input and output.",
    "mcp": "Run the MCP server for coding agents on standard input and output.",
    "init": "Show which requirements are found, and write a reqlens.toml.",
    "requirements": "List the requirements that were read.",
    "index": "Fill the cache, so that the editor starts at once.",
    "search": "Find the methods for a requirement's id or for any text.",
    "trace": "List each requirement's confirmed, suspect, proposed and suggested links.",
    "untraced": "List the features that very likely no requirement asked for.",
    "confirm": "Record that code implements or verifies a requirement.",
    "reject": "Record that a suggestion is wrong, so that it is never made again.",
    "assess": "Record that a requirement does not apply, is met elsewhere, in part or not at all.",
    "exempt": "Record that code needs no requirement, and why.",
    "undo": "Withdraw a confirmation, a rejection or an exemption.",
    "watch": "Record fingerprints for the links that markers make, so that changes are noticed.",
    "review": "Go through the requirements one at a time, and tick their code.",
    "check": "Fail if links are suspect or broken, or requirements lack code. For CI.",
    "impact": "Show which requirements, methods and tests a change touches.",
    "report": "Write the traceability report as one HTML file.",
    "cache": "Show where the cache is and how large, or clear it.",
}


def main(arguments: Sequence[str] | None = None) -> int:
    # Ranking multiplies small matrices, for which a pool of threads only spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each worker has one core, and the tokenizer would start a pool of threads in all of them.
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    # With huge pages, a table of which few rows are filled would take all its memory.
    os.environ.setdefault("NUMPY_MADVISE_HUGEPAGE", "0")
    # Given arguments, it runs in somebody else's process.
    if arguments is None:
        collect_rarely()
        # Else Python would take a large workspace apart object by object, as it ends.
        atexit.register(gc.freeze)
    handler = logging.StreamHandler()
    handler.setFormatter(_PlainFormatter("reqlens: %(message)s"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    return exit_status("reqlens", lambda: _run(sys.argv[1:] if arguments is None else arguments))


class _PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return plain(super().format(record))


def _run(arguments: Sequence[str]) -> int | None:
    parser = Parser(prog="reqlens", description="Trace requirements to Java code.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    verbs = {verb: (f"reqlens.cli.{verb}", summary) for verb, summary in _VERBS.items()}
    if verb_parser := add_verbs(parser, verbs, arguments):
        _add_common_arguments(verb_parser)
    parsed = parser.parse_args(arguments)
    if parsed.version:
        from importlib.metadata import version

        sys.stdout.write(f"reqlens {version('reqlens')}\n")
        return 0
    status: int | None = parsed.run(parsed)
    return status


def _add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--root",
        type=absolute,
        default=".",
        metavar="DIR",
        help="the project's folder (default: the current one)",
    )
    parser.add_argument(
        "--requirements",
        type=absolute,
        action="append",
        default=[],
        metavar="PATH",
        help="a file or folder of requirements; repeatable (default: reqlens.toml, else discovery)",
    )
