"""Trains the encoder in several shapes, and without parts of its recipe, and compares them.

    python benchmarks/encoder_shapes.py --pairs DIR --out DIR

A run that is finished in the output folder is not repeated.
"""

import argparse
from pathlib import Path

from encoder_quality import speeds

from reqlens.embedding.encoder import FACTS_FILE, GRAPH_FILE, TOKENIZER_FILE, Encoder
from reqlens_encoder.cli import main as reqlens_encoder
from reqlens_encoder.pairs import VALIDATION_FILE, Pair, read_rows
from reqlens_encoder.training.loop import HISTORY_FILE, Epoch

# The options of `train` for each run.
RUNS = {
    "shipped": "",
    "no-distillation": "--distillation 0",
    "no-negatives": "--negatives 0",
    "no-attention": "--layers 0",
    "two-heads": "--heads 2 --words 37500 --taught-pairs 80000",
    "few-words": "--words 12000",
    "narrow": "--width 256",
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare shapes of the encoder.")
    parser.add_argument("--pairs", type=Path, required=True, help="folder that `mine` wrote")
    parser.add_argument("--out", type=Path, required=True, help="folder for the models")
    arguments = parser.parse_args()
    folders = [arguments.out / name for name in RUNS]
    for folder, options in zip(folders, RUNS.values(), strict=True):
        command = ["train", f"--pairs={arguments.pairs}", f"--out={folder}", *options.split()]
        if not (folder / GRAPH_FILE).exists() and (status := reqlens_encoder(command)):
            raise SystemExit(status)
    rows = read_rows(arguments.pairs / VALIDATION_FILE, Pair)
    texts = [row.target for row in rows if row.origin == "code"]
    rates = speeds([Encoder(folder) for folder in folders], texts)
    print("| Options | Validation MRR | MB | Texts a second on one core |")
    print("|---" * 4 + "|")
    for folder, options, rate in zip(folders, RUNS.values(), rates, strict=True):
        *_, epoch = read_rows(folder / HISTORY_FILE, Epoch)
        size = sum((folder / n).stat().st_size for n in (FACTS_FILE, GRAPH_FILE, TOKENIZER_FILE))
        print(f"| {options or 'None'} | {epoch.mrr:.3f} | {size / 1e6:.1f} | {rate:,.0f} |")


if __name__ == "__main__":
    main()
