"""The `reqlens-encoder` command."""

import sys
from collections.abc import Sequence

from reqlens.base.problems import InputError
from reqlens.cli.verbs import Parser, add_verbs, exit_status

_PROGRAM = "reqlens-encoder"
_VERBS = {
    "mine": ("commands.mine", "Collect pairs of prose and code from git repositories."),
    "train": ("commands.train", "Train a new encoder on mined pairs."),
    "fine-tune": ("commands.fine_tune", "Adapt a model to one project, if that makes it better."),
    "export": ("commands.export", "Convert a Hugging Face sentence encoder for reqlens."),
    "glossary": ("commands.glossary", "Distil a glossary from other languages to English."),
    "train-rct": ("commands.train_rct", "Train one of the four networks of the RCT paper."),
    "evaluate": ("commands.evaluate", "Score reqlens, an encoder or a baseline on gold links."),
    "fit-ranker": ("ranker.command", "Fit the ranker's weights to projects with known links."),
    "fit-untraced": ("ranker.untraced", "Fit what tells untraced code, to such projects."),
}
_TRAIN_EXTRA = frozenset(
    {"bm25s", "matplotlib", "onnx", "safetensors", "simplemma", "sklearn", "torch", "transformers"}
)


def main(arguments: Sequence[str] | None = None) -> int:
    return exit_status(_PROGRAM, lambda: _run(sys.argv[1:] if arguments is None else arguments))


def _run(arguments: Sequence[str]) -> None:
    parser = Parser(prog=_PROGRAM, description="Train and evaluate models for reqlens.")
    verbs = {verb: (f"reqlens_encoder.{name}", summary) for verb, (name, summary) in _VERBS.items()}
    try:
        add_verbs(parser, verbs, arguments)
        parsed = parser.parse_args(arguments)
        parsed.run(parsed)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in _TRAIN_EXTRA:
            raise
        advice = 'run pip install ".[train]" in a clone of reqlens'
        raise InputError(f"{error.name} is not installed: {advice}") from error
