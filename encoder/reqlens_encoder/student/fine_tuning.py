"""Adapts a trained student to one project, and judges it on links that it has not seen."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from tokenizers import Tokenizer

from reqlens.base.problems import InputError
from reqlens.embedding.encoder import GRAPH_FILE, TOKENIZER_FILE, Encoder
from reqlens_encoder.export.int8 import float_weights
from reqlens_encoder.pairs import Pair
from reqlens_encoder.student.network import HEAD_WIDTH, Shape, Student
from reqlens_encoder.training.validation import mean_reciprocal_rank

# With fewer questions than this, which model does better is chance.
FEWEST_QUERIES = 10

_SHARE_SET_ASIDE = 0.25
_MOST_QUERIES = 500
_MOST_DISTRACTORS = 5000


def load_student(folder: Path) -> tuple[Student, Tokenizer]:
    """Read a student back from its int8 graph, so that no second copy of it has to ship."""
    # Fails in one line if the folder is no model at all.
    Encoder(folder).embed([""])
    weights = float_weights(onnx.load(folder / GRAPH_FILE, load_external_data=False))
    if "repeat_discount" not in weights:
        raise InputError(f"{folder} was not made by `train`, so it cannot be fine-tuned")
    layers = sum(name.endswith(".ask") for name in weights)
    words, width = weights["words.weight"].shape
    student = Student(Shape(words, width, layers, weights["entry"].shape[1] // HEAD_WIDTH))
    student.load_state_dict({name: torch.tensor(weights[name]) for name in student.state_dict()})
    return student.eval(), Tokenizer.from_file(str(folder / TOKENIZER_FILE))


def set_aside(pairs: Sequence[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Pairs to train on, and links to judge by: confirmed ones if there are enough, else commits.

    A requirement or a commit goes to one side whole, or training would give its answer away.
    """
    for origin in ("link", "commit"):
        queries = {pair.query for pair in pairs if pair.origin == origin}
        wanted = min(_MOST_QUERIES, int(len(queries) * _SHARE_SET_ASIDE))
        if wanted >= FEWEST_QUERIES:
            order = sorted(queries, key=lambda query: (zlib.crc32(query.encode()), query))
            hidden = set(order[:wanted])
            return (
                [pair for pair in pairs if pair.query not in hidden],
                [pair for pair in pairs if pair.query in hidden and pair.origin == origin],
            )
    raise InputError(
        f"too little to judge a model by: it takes {FEWEST_QUERIES / _SHARE_SET_ASIDE:.0f} "
        "requirements with confirmed links, or as many commits that describe a change"
    )


def held_out_mrr(folder: Path, links: list[Pair], others: Sequence[Pair]) -> float:
    """The MRR of an exported model on the links, among the project's other code."""
    encoder = Encoder(folder)
    answers = [link.target for link in links]
    code = {
        pair.target for pair in others if pair.origin not in ("prose", "translation", "javadoc")
    }
    distractors = sorted(code - set(answers), key=lambda text: zlib.crc32(text.encode()))
    targets = torch.from_numpy(encoder.embed(answers + distractors[:_MOST_DISTRACTORS]))
    queries = torch.from_numpy(encoder.embed([link.query for link in links]))
    return mean_reciprocal_rank([links], lambda _: queries @ targets.T) or 0.0
