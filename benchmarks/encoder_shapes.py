"""Compares depths, widths and vocabularies of the encoder in short runs of training.

    python benchmarks/encoder_shapes.py --pairs DIR [--sample N]

Each run sees the same sample of pairs once, and is judged on the validation projects.
"""

import argparse
import random
import tempfile
from pathlib import Path

import torch
from encoder_quality import speeds

from reqlens.embedding.encoder import Encoder
from reqlens_encoder.commands.train import LEXICONS, TEACHER
from reqlens_encoder.export.folders import write_model
from reqlens_encoder.pairs import read_split
from reqlens_encoder.student.lesson import Recipe, StudentLesson
from reqlens_encoder.student.network import Shape
from reqlens_encoder.student.schooling import School
from reqlens_encoder.training.loop import fit

SHAPES = (
    Shape(layers=0), Shape(), Shape(layers=4), Shape(width=128), Shape(width=384), Shape(12_000)
)  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare shapes of the encoder.")
    parser.add_argument("--pairs", type=Path, required=True, help="folder that `mine` wrote")
    parser.add_argument("--sample", type=int, default=12_000, help="pairs to train each on")
    arguments = parser.parse_args()
    training, validation = read_split(arguments.pairs)
    sample = random.Random(0).sample(training, min(len(training), arguments.sample))
    school = School(TEACHER, LEXICONS, arguments.pairs / "teachers", torch.device("cpu"))
    texts = [pair.target for pair in validation[::20]]
    print("| Layers | Width | Words | Validation MRR | MB | Texts a second on one core |")
    print("|---" * 6 + "|")
    for shape in SHAPES:
        torch.manual_seed(0)
        student, tokenizer = school.new_student(shape, sample)
        lesson = StudentLesson(student, tokenizer, Recipe(), (sample, validation))
        with tempfile.TemporaryDirectory() as checkpoints, tempfile.TemporaryDirectory() as model:
            [epoch] = fit(lesson, 1, 0, Path(checkpoints), school.device)
            write_model(student, tokenizer, Path(model))
            megabytes = sum(file.stat().st_size for file in Path(model).iterdir()) / 1e6
            [speed] = speeds([Encoder(Path(model))], texts)
        size = f"{shape.layers} | {shape.width} | {tokenizer.get_vocab_size():,}"
        print(f"| {size} | {epoch.mrr:.3f} | {megabytes:.1f} | {speed:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
