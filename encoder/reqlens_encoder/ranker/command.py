"""`reqlens-encoder fit-ranker`"""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from reqlens.base.problems import InputError
from reqlens.ranking.weights import Weights
from reqlens_encoder.evaluation.metrics import mean_figures
from reqlens_encoder.progress import tracked
from reqlens_encoder.ranker.commit_sets import lay_out_commits
from reqlens_encoder.ranker.examples import Examples, examples_of
from reqlens_encoder.ranker.fitting import Fitter
from reqlens_encoder.ranker.gold import GoldSet, folders_and_families, read_gold_set
from reqlens_encoder.ranker.level_sets import fit_levels, has_levels, read_level_set
from reqlens_encoder.ranker.measuring import PoolResult, plot_calibration, pool_results

_ABLATIONS = {
    "nothing": (),
    "the encoder": ("first.meaning", "whole."),
    "fields": ("fields.",),
    "neighbours": ("graph.",),
    "traits": ("traits.",),
    "rivals": ("rivals.",),
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sets", nargs="+", metavar="[FAMILY=]FOLDER", help="a project with known links"
    )
    parser.add_argument(
        "--commits",
        type=Path,
        action="append",
        default=[],
        metavar="CLONE",
        help="also learn from a git repository's commits; repeatable",
    )
    parser.add_argument("--model", type=Path, help="default: the shipped one")
    parser.add_argument("--out", type=Path, required=True, help="folder for weights.json")
    parser.add_argument(
        "--leave-out",
        nargs="+",
        default=[],
        metavar="FAMILY",
        help="also fit without each of these, score it with that fit, and plot the calibration",
    )
    parser.add_argument("--ablate", action="store_true", help="repeat that without each signal")


def run(arguments: Namespace) -> None:
    folders = folders_and_families(arguments.sets)
    level_sets = [
        read_level_set(folder, family, arguments.model)
        for folder, family in folders
        if has_levels(folder)
    ]
    with_code = [(folder, family) for folder, family in folders if not has_levels(folder)]
    golds = list(_gold_sets(with_code, arguments))
    if unknown := set(arguments.leave_out) - {family for _, family in folders}:
        raise InputError(f"no set is of the family {min(unknown)}")
    fewest_families = 3 if arguments.leave_out else 2
    if len({gold.family for gold in golds}) < fewest_families:
        raise InputError("too few families: each is taught to say no with another's requirements")
    examples = [each for gold in tracked(golds, "Signals") for each in examples_of(gold, golds)]
    arguments.out.mkdir(parents=True, exist_ok=True)
    _write(Fitter(examples).fit(fit_levels(level_sets)), arguments.out / "weights.json")
    if not arguments.leave_out:
        return
    ablations = _ABLATIONS if arguments.ablate else {"nothing": ()}
    for name, without in ablations.items():
        held_out: list[PoolResult] = []
        for family in tracked(arguments.leave_out, f"Without {name}"):
            weights = Fitter(examples, family, without).fit(fit_levels(level_sets, family))
            held_out += _results(examples, family, weights)
            if not without:
                _write(weights, arguments.out / f"without-{family}.json")
        if not without:
            plot_calibration(held_out, arguments.out / "calibration.png")
        sys.stdout.write(f"without {name}: {_summary(held_out)}\n")


def _gold_sets(folders: list[tuple[Path, str]], arguments: Namespace) -> Iterator[GoldSet]:
    for folder, family in tracked(folders, "Indexing"):
        yield read_gold_set(folder, family, arguments.model)
    for clone in tracked(arguments.commits, "Reading commits"):
        with tempfile.TemporaryDirectory() as scratch:
            folder = lay_out_commits(clone, Path(scratch))
            yield read_gold_set(folder, folder.name, arguments.model)


def _results(examples: Sequence[Examples], family: str, weights: Weights) -> list[PoolResult]:
    chosen = (each for each in examples if each.gold.family == family and each.kind == "mixed")
    return [
        found for each in chosen for found in pool_results(each, weights) if found.link_counts.any()
    ]


def _summary(held_out: Sequence[PoolResult]) -> str:
    by_pool: dict[str, list[PoolResult]] = {}
    for result in held_out:
        by_pool.setdefault(result.pool, []).append(result)
    parts = []
    for pool, results in by_pool.items():
        means = mean_figures([each.figures for each in results])
        parts.append(f"{pool} MRR {means['mrr']:.3f} MAP {means['map']:.3f} ({len(results)} sets)")
    return "; ".join(parts)


def _write(weights: Weights, file: Path) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(weights), indent=1) + b"\n")
