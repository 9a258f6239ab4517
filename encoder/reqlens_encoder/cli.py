"""The `reqlens-encoder` command."""

import argparse
import importlib
import sys
from collections.abc import Sequence
from typing import NoReturn

from reqlens.problems import InputError

# Each verb's module has `add_arguments(parser)` and `run(arguments)`. It is imported only when
# its verb is used, since torch is slow to import and may not be installed.
_VERBS = {
    "mine": ("commands.mine", "Collect pairs of prose and code from git repositories."),
    "train": ("commands.train", "Train a new encoder on mined pairs."),
    "fine-tune": ("commands.fine_tune", "Adapt a model to one project, if that makes it better."),
    "export": ("commands.export", "Convert a Hugging Face sentence encoder for reqlens."),
    "train-rct": ("commands.train_rct", "Train one of the four networks of the RCT paper."),
    "evaluate": ("commands.evaluate", "Score reqlens, an encoder or a baseline on gold links."),
}
_TRAIN_EXTRA = frozenset({"bm25s", "onnx", "safetensors", "sklearn", "torch", "transformers"})


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _run(sys.argv[1:] if arguments is None else arguments)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _TRAIN_EXTRA:
            raise
        return _fail(f'{error.name} is not installed: run pip install "reqlens[train]"')
    except InputError as error:
        return _fail(str(error))
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except KeyboardInterrupt:
        return 130
    return 0


def _run(arguments: Sequence[str]) -> None:
    parser = _Parser(prog="reqlens-encoder", description="Train and evaluate models for reqlens.")
    verbs = parser.add_subparsers(required=True, metavar="VERB")
    for verb, (module_name, summary) in _VERBS.items():
        verb_parser = verbs.add_parser(verb, help=summary, description=summary)
        if verb in arguments[:1]:
            module = importlib.import_module(f"reqlens_encoder.{module_name}")
            module.add_arguments(verb_parser)
            verb_parser.set_defaults(run=module.run)
    parsed = parser.parse_args(arguments)
    parsed.run(parsed)


def _fail(message: str) -> int:
    sys.stderr.write(f"reqlens-encoder: {message}\n")
    return 2
