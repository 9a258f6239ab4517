"""`reqlens-encoder fit-untraced`"""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np
from matplotlib.figure import Figure

from reqlens.base.problems import InputError
from reqlens.ranking.arrays import Flags, Floats, Ints
from reqlens.ranking.signals import Signals
from reqlens.ranking.untraced.claims import DOUBTFUL
from reqlens.ranking.untraced.finding import LEAST_LOG_ODDS
from reqlens.ranking.untraced.formulas import Formulas
from reqlens.ranking.weights import Formula
from reqlens_encoder.progress import tracked
from reqlens_encoder.ranker.gold import folders_and_families, read_gold_set
from reqlens_encoder.ranker.learning import SignalTable, learn_probability
from reqlens_encoder.ranker.withholding import Withholder

_L2 = 0.02
# The points of the curve, as `Trial.rates` takes them.
_SHIPPED = DOUBTFUL, LEAST_LOG_ODDS
_LIMITS = [(0.03, 2), (0.08, 1), (0.15, 0), _SHIPPED, (0.35, -1), (0.5, -1.5), (0.7, -2), (1, -9)]
_CUT_OFF = _LIMITS.index(_SHIPPED)


class _Examples(NamedTuple):
    signals: Signals
    is_yes: Flags
    is_no: Flags


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sets", nargs="+", metavar="[FAMILY=]FOLDER", help="a project with known links"
    )
    parser.add_argument("--out", type=Path, required=True, help="folder for formulas.json")
    parser.add_argument(
        "--leave-out",
        nargs="+",
        default=[],
        metavar="FAMILY",
        help="also fit without each of these, score it with that fit, and plot the curve",
    )


def run(arguments: Namespace) -> None:
    sets = [
        Withholder(read_gold_set(folder, family, None))
        for folder, family in tracked(folders_and_families(arguments.sets), "Reading")
    ]
    if unknown := set(arguments.leave_out) - {each.gold.family for each in sets}:
        raise InputError(f"no set is of the family {min(unknown)}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    _write(fit(sets), arguments.out / "formulas.json")
    rates = defaultdict(list)
    for family in tracked(arguments.leave_out, "Withholding"):
        formulas = fit([each for each in sets if each.gold.family != family])
        _write(formulas, arguments.out / f"without-{family}.json")
        for trial in (t for each in sets if each.gold.family == family for t in each.trials):
            rates[trial.kind].append([trial.rates(formulas, *limits) for limits in _LIMITS])
    if means := {str(kind): np.mean(each, axis=0) for kind, each in rates.items()}:
        _plot(means, arguments.out / "curve.png")
    for kind, table in means.items():
        caught, false_alarms = table[_CUT_OFF]
        sys.stdout.write(f"{kind}: caught {caught:.3f}, false alarms {false_alarms:.3f}\n")


def fit(sets: Sequence[Withholder]) -> Formulas:
    return Formulas(*(_learn(sets, examples) for examples in (_subjects, _features, _unasked)))


def _subjects(each: Withholder) -> _Examples:
    """Against terms that no requirement has. Some of those do name a feature, but few."""
    signals = each.naming.signals
    is_subject = np.isin(np.arange(len(each.naming.worth)), list(each.topics))
    is_named = signals["named_types"] + signals["named_methods"] > 0
    return _Examples(signals, is_subject, is_named & (each.complete.foreign > 0))


def _features(each: Withholder) -> _Examples:
    is_linked = _holding(each, each.linked)
    return _Examples(each.types.feature_signals, is_linked, ~is_linked)


def _unasked(each: Withholder) -> _Examples:
    if not each.trials:
        raise InputError(f"{each.gold.name} has too few links to withhold any")
    tables = [each.types.claim_signals(trial.finder.claims) for trial in each.trials]
    is_served = np.concatenate([_holding(each, trial.served) for trial in each.trials])
    is_orphan = np.concatenate([_holding(each, trial.orphans) for trial in each.trials])
    signals = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    return _Examples(signals, is_orphan & ~is_served, is_served)


def _holding(each: Withholder, numbers: Ints) -> Flags:
    """Which of its types hold any of these."""
    return np.isin(each.types.numbers, each.types.corpus.catalogue.facts["top"][numbers])


def _learn(sets: Sequence[Withholder], examples_of: Callable[[Withholder], _Examples]) -> Formula:
    """Yes and no weigh the same in each set."""
    sizes = Counter(each.gold.family for each in sets)
    tables = []
    for each in sets:
        signals, is_yes, is_no = examples_of(each)
        columns = {name: values[:, None] for name, values in signals.items()}
        weight = sizes[each.gold.family] ** -0.5
        tables += [SignalTable(columns, is_yes[:, None], rows, weight) for rows in (is_yes, is_no)]
    if not all(any(table.rows.any() for table in tables[kind::2]) for kind in (0, 1)):
        raise InputError("the fit needs both linked code and code without links")
    return learn_probability(tables, dict.fromkeys(tables[0].signals, _L2))


def _plot(rates: Mapping[str, Floats], file: Path) -> None:
    figure = Figure(figsize=(4.6, 3.4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for kind, table in rates.items():
        caught, false_alarms = 100 * table.T
        axes.plot(false_alarms, caught, marker="o", markevery=[_CUT_OFF], label=f"{kind} withheld")
    axes.set(xlabel="Linked methods flagged, %", ylabel="Caught, %")
    axes.legend(frameon=False)
    figure.savefig(file)


def _write(formulas: Formulas, file: Path) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(formulas), indent=1) + b"\n")
