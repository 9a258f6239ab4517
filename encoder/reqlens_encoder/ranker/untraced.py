"""`reqlens-encoder fit-untraced`"""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import get_args

import msgspec
import numpy as np
from matplotlib.figure import Figure

from reqlens.base.problems import InputError
from reqlens.ranking.arrays import Floats
from reqlens.ranking.corpus import GRANULARITIES, Granularity
from reqlens.ranking.untraced.formulas import Formulas
from reqlens.ranking.weights import Formula
from reqlens_encoder.progress import tracked
from reqlens_encoder.ranker.gold import folders_and_families, read_gold_set
from reqlens_encoder.ranker.learning import SignalTable, learn_probability
from reqlens_encoder.ranker.withholding import Trial, TrialKind, trials_of

_L2 = 0.05
_KIND_WEIGHTS = {"complete": 0.2, "files": 1, "topics": 1}
# How the false alarms are shared out. A lone method is far more often a variant of a served one.
_ALLOWANCES = {"method": 1 / 6, "type": 5 / 6}
# Added to a formula, these give the points of the curve.
_SHIFTS = np.linspace(-4, 4, 41)
_CUT_OFF = len(_SHIFTS) // 2


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sets", nargs="+", metavar="[FAMILY=]FOLDER", help="a project with known links"
    )
    parser.add_argument("--out", type=Path, required=True, help="folder for formulas.json")
    parser.add_argument(
        "--false-alarms",
        type=float,
        default=0.018,
        metavar="SHARE",
        help="how many methods may be flagged where nothing is withheld (default: 0.018)",
    )
    parser.add_argument(
        "--leave-out",
        nargs="+",
        default=[],
        metavar="FAMILY",
        help="also fit without each of these, score it with that fit, and plot the curve",
    )


def run(arguments: Namespace) -> None:
    trials = [
        trial
        for folder, family in tracked(folders_and_families(arguments.sets), "Withholding")
        for trial in trials_of(read_gold_set(folder, family, None))
    ]
    if unknown := set(arguments.leave_out) - {each.family for each in trials}:
        raise InputError(f"no set of the family {min(unknown)} can be judged")
    arguments.out.mkdir(parents=True, exist_ok=True)
    _write(fit(trials, arguments.false_alarms), arguments.out / "formulas.json")
    held_out = []
    for family in arguments.leave_out:
        formulas = fit([each for each in trials if each.family != family], arguments.false_alarms)
        _write(formulas, arguments.out / f"without-{family}.json")
        held_out += [(each, formulas) for each in trials if each.family == family]
    if held_out:
        rates = {kind: _rates(held_out, kind) for kind in get_args(TrialKind)}
        _plot(rates, arguments.out / "curve.png")
        for kind, (caught, false_alarms) in rates.items():
            figures = f"caught {caught[_CUT_OFF]:.3f}, false alarms {false_alarms[_CUT_OFF]:.3f}"
            sys.stdout.write(f"{kind}: {figures}\n")


def fit(trials: Sequence[Trial], most_false_alarms: float) -> Formulas:
    formulas: dict[str, Formula] = {}
    for granularity in GRANULARITIES:
        formula = _formula(trials, granularity)
        _, false_alarms = _rates([(each, {granularity: formula}) for each in trials], "complete")
        allowed = _SHIFTS[false_alarms <= most_false_alarms * _ALLOWANCES[granularity]]
        bias = formula.bias + float(allowed.max(initial=_SHIFTS[0]))
        formulas[granularity] = Formula(formula.weights, round(bias, 4))
    return formulas


def _rates(scored: Sequence[tuple[Trial, Formulas]], kind: TrialKind) -> Floats:
    """The means of `Trial.rates`, or 0 where no trial has that figure."""
    rates = [trial.rates(formulas, _SHIFTS) for trial, formulas in scored if trial.kind == kind]
    table = np.array(rates).reshape(-1, 2, len(_SHIFTS))
    return np.asarray(np.nansum(table, axis=0) / np.maximum(np.isfinite(table).sum(axis=0), 1))


def _formula(trials: Sequence[Trial], granularity: Granularity) -> Formula:
    sizes = Counter(each.family for each in trials)
    tables = []
    for trial in trials:
        if not (judged := trial.judged.get(granularity)):
            continue
        signals = {name: values[:, None] for name, values in judged.signals.items()}
        labels = judged.is_orphan[:, None]
        weight = _KIND_WEIGHTS[trial.kind] * sizes[trial.family] ** -0.5
        tables.append(SignalTable(signals, labels, judged.is_served, weight))
        tables.append(SignalTable(signals, labels, judged.is_orphan, weight))
    if not all(any(table.rows.any() for table in tables[kind::2]) for kind in (0, 1)):
        raise InputError(f"too few links: no {granularity} shows what sets untraced code apart")
    return learn_probability(tables, dict.fromkeys(tables[0].signals, _L2))


def _plot(rates: Mapping[str, Floats], file: Path) -> None:
    figure = Figure(figsize=(4.6, 3.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for kind in ("files", "topics"):
        caught, false_alarms = 100 * rates[kind]
        axes.plot(false_alarms, caught, marker="o", markevery=[_CUT_OFF], label=f"{kind} withheld")
    axes.set(xlabel="Linked methods flagged, %", ylabel="Caught, %")
    axes.legend(frameon=False)
    figure.savefig(file)


def _write(formulas: Formulas, file: Path) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(formulas), indent=1) + b"\n")
