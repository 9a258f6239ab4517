"""`reqlens-encoder train`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import torch

from reqlens_encoder.commands import options
from reqlens_encoder.export.folders import write_model
from reqlens_encoder.pairs import read_split
from reqlens_encoder.student.initializer import Initializer
from reqlens_encoder.student.network import HEAD_WIDTH, Shape
from reqlens_encoder.student.task import Recipe, StudentTask
from reqlens_encoder.training.loop import fit, is_leader, training_device

TEACHERS = (
    "ibm-granite/granite-embedding-small-english-r2",
    "ibm-granite/granite-embedding-english-r2",
)
LEXICONS = ("ibm-granite/granite-embedding-30m-english", "sentence-transformers/all-MiniLM-L6-v2")
RECIPE_HELP = {
    "epochs": "passes over the pairs",
    "batch": "pairs per step and process",
    "negatives": "other code of the project that each batch is told apart from",
    "rate": "learning rate of the layers",
    "word_rate": "learning rate of the word table",
    "seed": "seed of every random choice",
}
_SHAPE_HELP = {
    "words": "most entries in the word table",
    "width": "dimensions of a vector",
    "layers": "layers of self-attention",
    "heads": f"heads of a layer, each {HEAD_WIDTH} wide",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--pairs", type=Path, required=True, help="folder that `mine` wrote")
    options.add_training_options(parser)
    parser.add_argument(
        "--teachers",
        nargs="+",
        default=TEACHERS,
        metavar="MODEL",
        help="Hugging Face models or folders: all give the words their first vectors, and the "
        f"first is distilled (default: {' '.join(TEACHERS)})",
    )
    parser.add_argument(
        "--lexicons",
        nargs="*",
        default=LEXICONS,
        metavar="MODEL",
        help=f"more models whose tokenizers' words to know (default: {' '.join(LEXICONS)})",
    )
    options.add_settings(parser, Shape(), _SHAPE_HELP)
    options.add_settings(parser, Recipe(), RECIPE_HELP | {"distillation": "weight of the teacher"})
    options.add_number(parser, "taught_pairs", 30_000, "pairs that the teacher is asked about")


def run(arguments: Namespace) -> None:
    shape = options.settings_from(arguments, Shape())
    recipe = options.settings_from(arguments, Recipe())
    training, validation = read_split(arguments.pairs)
    with training_device(arguments.device) as device:
        initializer = Initializer(
            arguments.teachers, arguments.lexicons, arguments.pairs / "teachers", device
        )
        torch.manual_seed(recipe.seed)
        student, tokenizer = initializer.new_student(shape, training)
        targets = None
        if recipe.distillation:
            targets = initializer.teacher_targets(tokenizer, training, arguments.taught_pairs)
        task = StudentTask(student, tokenizer, recipe, training, validation, targets)
        fit(task, recipe.epochs, recipe.seed, arguments.out, device)
        if is_leader():
            write_model(student, tokenizer, arguments.out)
