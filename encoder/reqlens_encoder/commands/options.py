"""Options that several verbs share."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import msgspec

_Struct = TypeVar("_Struct", bound=msgspec.Struct)

# Zero switches these off. Every other number must be above it.
_MAY_BE_ZERO = frozenset(
    {
        "commits",
        "distillation",
        "dropout",
        "layers",
        "negatives",
        "seed",
        "taught_pairs",
        "word_rate",
    }
)


def add_number(parser: ArgumentParser, name: str, default: float, help_: str) -> None:
    parser.add_argument(
        f"--{name.replace('_', '-')}",
        type=number(type(default), may_be_zero=name in _MAY_BE_ZERO),
        default=default,
        metavar="N",
        help=f"{help_} (default: {default})",
    )


def add_settings(
    parser: ArgumentParser, defaults: msgspec.Struct, helps: Mapping[str, str]
) -> None:
    """An option for each of the named numbers of a struct."""
    for name, help_ in helps.items():
        add_number(parser, name, getattr(defaults, name), help_)


def settings_from(arguments: Namespace, defaults: _Struct) -> _Struct:
    given = {name: getattr(arguments, name, None) for name in defaults.__struct_fields__}
    return msgspec.structs.replace(defaults, **{k: v for k, v in given.items() if v is not None})


def add_training_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, required=True, help="folder for the model and the checkpoint"
    )
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")


def add_project_options(parser: ArgumentParser) -> None:
    parser.add_argument("--root", type=Path, default=Path(), help="the project (default: .)")
    parser.add_argument(
        "--requirements",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a file or folder of requirements, repeatable (default: what reqlens finds)",
    )


def number(kind: type[float], *, may_be_zero: bool = False) -> Callable[[str], float]:
    def parse(text: str) -> float:
        try:
            value = kind(text)
        except ValueError:
            value = math.nan
        if not (0 < value < 2**63 or (may_be_zero and value == 0)):
            noun = "a whole number" if kind is int else "a number"
            raise ArgumentTypeError(f"{text} is not {noun} {'from' if may_be_zero else 'above'} 0")
        return value

    return parse
