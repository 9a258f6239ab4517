"""`reqlens-encoder train-rct`"""

import random
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import get_args

from reqlens.base.problems import InputError
from reqlens_encoder.commands import options
from reqlens_encoder.pairs import Pair, read_split
from reqlens_encoder.rct.networks import HEADS
from reqlens_encoder.rct.settings import PRESETS, Fusion, Network, Similarity
from reqlens_encoder.rct.task import RctTask
from reqlens_encoder.training.loop import fit, is_leader, training_device

_NUMBERS = {
    "words": "entries in the word table",
    "width": f"dimensions of a vector, a multiple of {HEADS}",
    "code_tokens": "most tokens in a field of code",
    "query_tokens": "most tokens in a field of a requirement",
    "margin": "lead that the right description should have",
    "dropout": "share of activations dropped",
    "rate": "learning rate",
    "decay": "factor on the rate after each epoch",
    "batch": "triples per step and process",
    "epochs": "passes over the pairs",
    "seed": "seed of every random choice",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pairs", type=Path, required=True, help="folder that `mine` wrote")
    options.add_training_options(parser)
    parser.add_argument("--network", choices=get_args(Network), required=True)
    parser.add_argument(
        "--preset", choices=PRESETS, default="small", help="defaults of the options below"
    )
    parser.add_argument("--fusion", choices=get_args(Fusion))
    parser.add_argument("--similarity", choices=get_args(Similarity))
    parser.add_argument("--api-sequence", action=BooleanOptionalAction, help="read the calls too")
    parser.add_argument(
        "--preprocessing", action=BooleanOptionalAction, help="split words and drop stop words"
    )
    options.add_settings(parser, PRESETS["small"], _NUMBERS)
    # Only what the user gives may override the preset.
    parser.set_defaults(**dict.fromkeys(_NUMBERS))
    options.add_number(parser, "most_pairs", 1_000_000, "size of the sample to train on")


def run(arguments: Namespace) -> None:
    settings = options.settings_from(arguments, PRESETS[arguments.preset])
    if settings.width % HEADS or settings.dropout >= 1:
        raise InputError(f"--width must be a multiple of {HEADS}, and --dropout below 1")
    training, validation = map(_documented_functions, read_split(arguments.pairs))
    if not training:
        raise InputError(f"{arguments.pairs} has no pairs of Javadoc and a method")
    sample = random.Random(settings.seed).sample(training, min(len(training), arguments.most_pairs))
    with training_device(arguments.device) as device:
        task = RctTask(settings, sample, validation)
        fit(task, settings.epochs, settings.seed, arguments.out, device)
        if is_leader():
            task.export(arguments.out)


def _documented_functions(pairs: list[Pair]) -> list[Pair]:
    """What the paper trains on: Javadoc and its function, each function once, no constructors."""
    return list(
        {pair.body: pair for pair in pairs if pair.origin == "javadoc" and pair.name}.values()
    )
