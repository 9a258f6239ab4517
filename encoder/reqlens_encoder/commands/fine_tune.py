"""`reqlens-encoder fine-tune`"""

import shutil
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens.embedding.encoder import SHIPPED_MODEL
from reqlens.history.git import GitError
from reqlens_encoder.commands import options
from reqlens_encoder.commands.train import RECIPE_HELP
from reqlens_encoder.export.folders import write_model
from reqlens_encoder.mining.corpus import distinct
from reqlens_encoder.mining.links import link_pairs
from reqlens_encoder.mining.repositories import repository_pairs
from reqlens_encoder.pairs import Pair
from reqlens_encoder.progress import note
from reqlens_encoder.project import Project
from reqlens_encoder.student.fine_tuning import held_out_mrr, load_student, set_aside
from reqlens_encoder.student.task import Recipe, StudentTask
from reqlens_encoder.training.loop import CHECKPOINT_FILE, fit, is_leader, training_device

_RECIPE = Recipe(epochs=2, batch=128, rate=2e-4, word_rate=2e-3, distillation=0.0)


def add_arguments(parser: ArgumentParser) -> None:
    options.add_project_options(parser)
    options.add_training_options(parser)
    parser.add_argument(
        "--model", type=Path, default=SHIPPED_MODEL, help="model to start from (default: shipped)"
    )
    options.add_number(parser, "commits", 5000, "most commits to read")
    options.add_settings(parser, _RECIPE, RECIPE_HELP)


def run(arguments: Namespace) -> None:
    recipe = options.settings_from(arguments, _RECIPE)
    student, tokenizer = load_student(arguments.model)
    training, links = set_aside(_project_pairs(arguments))
    with training_device(arguments.device) as device:
        task = StudentTask(student, tokenizer, recipe, training, [])
        fit(task, recipe.epochs, recipe.seed, arguments.out, device)
        if not is_leader():
            return
    # Both are judged as the server would run them, in int8.
    with tempfile.TemporaryDirectory() as trial:
        write_model(student, tokenizer, Path(trial))
        before = held_out_mrr(arguments.model, links, training)
        after = held_out_mrr(Path(trial), links, training)
        verdict = "The result is no better, and was not kept."
        if after > before:
            for file in Path(trial).iterdir():
                shutil.copyfile(file, arguments.out / file.name)
            verdict = f'Kept. To use it, set model = "{arguments.out.resolve().as_posix()}".'
    (arguments.out / CHECKPOINT_FILE).unlink()
    evidence = count(len(links), "confirmed link" if links[0].origin == "link" else "commit link")
    sys.stdout.write(f"MRR on {evidence} set aside: {before:.3f} before, {after:.3f} after.\n")
    sys.stdout.write(verdict + "\n")


def _project_pairs(arguments: Namespace) -> list[Pair]:
    arguments.root.stat()
    pairs: list[Pair] = []
    try:
        pairs += link_pairs(Project(arguments.root, arguments.requirements))
    except InputError as error:
        # A project without requirements can still learn from its history.
        if arguments.requirements:
            raise
        note(f"Using no confirmed links. {error}")
    try:
        pairs += repository_pairs(arguments.root, arguments.commits)
    except GitError as error:
        note(f"Using no history. {error}")
    return list(distinct(pairs))
