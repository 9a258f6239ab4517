"""The `reqlens` command."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from reqlens.problems import InputError

# Each verb's module has `add_arguments(parser)` and `run(arguments)`, which may return an exit
# status. It is imported only when its verb is used, so that `check` loads no model.
_VERBS = {
    "serve": "Run the language server on standard input and output.",
    "init": "Show which requirements are found, and write a reqlens.toml.",
    "requirements": "List the requirements that were read.",
    "index": "Fill the cache, so that the editor starts at once.",
    "search": "Find the methods for a requirement's id or for any text.",
    "trace": "List each requirement's confirmed, suspect and suggested links.",
    "untraced": "List the code that no requirement accounts for.",
    "confirm": "Record that code implements or verifies a requirement.",
    "reject": "Record that a suggestion is wrong, so that it is never made again.",
    "exempt": "Record that code needs no requirement, and why.",
    "undo": "Withdraw a confirmation, a rejection or an exemption.",
    "watch": "Record fingerprints for the links that markers make.",
    "review": "Walk through suspect links and suggestions, one key each.",
    "check": "Fail if links are suspect or broken, or requirements lack code. For CI.",
    "impact": "Show which requirements, methods and tests a change touches.",
    "report": "Write the traceability report as one HTML file.",
    "cache": "Show where the cache is and how large, or clear it.",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def main(arguments: Sequence[str] | None = None) -> int:
    # Ranking multiplies small matrices, for which a pool of threads only spins.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="reqlens: %(message)s", level=logging.WARNING)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return status or 0


def _run(arguments: Sequence[str]) -> int | None:
    parser = _Parser(prog="reqlens", description="Trace requirements to Java code.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    verbs = parser.add_subparsers(metavar="VERB")
    for verb, summary in _VERBS.items():
        verb_parser = verbs.add_parser(verb, help=summary, description=summary)
        if verb in arguments[:1]:
            module = importlib.import_module(f"reqlens.cli.{verb}")
            module.add_arguments(verb_parser)
            _add_common_arguments(verb_parser)
            verb_parser.set_defaults(run=module.run)
    parsed = parser.parse_args(arguments)
    if parsed.version:
        from importlib.metadata import version

        sys.stdout.write(f"reqlens {version('reqlens')}\n")
        return 0
    if "run" not in parsed:
        parser.error("name a verb")
    status: int | None = parsed.run(parsed)
    return status


def _add_common_arguments(parser: argparse.ArgumentParser) -> None:
    from reqlens.cli.output import absolute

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


def _fail(message: str) -> int:
    from reqlens.cli.output import warn

    warn(message)
    return 2
