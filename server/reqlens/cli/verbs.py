"""What `reqlens` and `reqlens-encoder` share: verbs as modules, and failures as one line."""

import argparse
import importlib
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import NoReturn

from reqlens.base.problems import InputError
from reqlens.cli.output import warn


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see {self.prog} --help)")


def add_verbs(
    parser: Parser, verbs: Mapping[str, tuple[str, str]], arguments: Sequence[str]
) -> argparse.ArgumentParser | None:
    """`verbs` has each one's module and summary. Returns the parser of the verb that is used.

    A module has `add_arguments(parser)` and `run(arguments)`, which may return an exit status.
    Only the one in use is imported, so that `check` loads no model and `--help` no torch.
    """
    parser.set_defaults(run=lambda _: parser.error("name a verb"))
    choices = parser.add_subparsers(metavar="VERB")
    used = None
    for verb, (module_name, summary) in verbs.items():
        verb_parser = choices.add_parser(verb, help=summary, description=summary)
        if verb in arguments[:1]:
            module = importlib.import_module(module_name)
            module.add_arguments(verb_parser)
            verb_parser.set_defaults(run=module.run)
            used = verb_parser
    return used


def exit_status(program: str, run: Callable[[], int | None]) -> int:
    try:
        status = run()
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except InputError as error:
        warn(error, program)
        return 2
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else error, program)
        return 2
    except KeyboardInterrupt:
        return 130
    return status or 0
