"""`reqlens-encoder fit-untraced`"""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec
import numpy as np
from matplotlib.figure import Figure

from reqlens.base.problems import InputError
from reqlens.ranking.arrays import Floats
from reqlens.ranking.untraced.finding import DOUBTFUL
from reqlens.ranking.weights import Formula
from reqlens_encoder.progress import tracked
from reqlens_encoder.ranker.gold import folders_and_families, read_gold_set
from reqlens_encoder.ranker.learning import SignalTable, learn_probability
from reqlens_encoder.ranker.withholding import Withholder

_L2 = 0.02
# The points of the curve: from which probability of a link on code is not flagged.
_LIMITS = sorted({0.03, 0.06, 0.1, 0.15, DOUBTFUL, 0.4, 0.55, 0.7, 1})
_CUT_OFF = _LIMITS.index(DOUBTFUL)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "sets", nargs="+", metavar="[FAMILY=]FOLDER", help="a project with known links"
    )
    parser.add_argument("--out", type=Path, required=True, help="folder for subjects.json")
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
    _write(fit(sets), arguments.out / "subjects.json")
    rates = defaultdict(list)
    for family in tracked(arguments.leave_out, "Withholding"):
        formula = fit([each for each in sets if each.gold.family != family])
        _write(formula, arguments.out / f"without-{family}.json")
        for trial in (t for each in sets if each.gold.family == family for t in each.trials()):
            rates[trial.kind].append([trial.rates(formula, limit) for limit in _LIMITS])
    if means := {str(kind): np.mean(each, axis=0) for kind, each in rates.items()}:
        _plot(means, arguments.out / "curve.png")
    for kind, table in means.items():
        caught, false_alarms = table[_CUT_OFF]
        sys.stdout.write(f"{kind}: caught {caught:.3f}, false alarms {false_alarms:.3f}\n")


def fit(sets: Sequence[Withholder]) -> Formula:
    """What sets the subjects of requirements apart from the terms that none has, as equal halves.

    Some of the latter do name a feature, but most only say how the code is built.
    """
    sizes = Counter(each.gold.family for each in sets)
    tables = []
    for each in sets:
        is_subject = np.isin(np.arange(len(each.naming.worth)), list(each.topics))
        signals = {name: values[:, None] for name, values in each.naming.signals.items()}
        is_named = each.naming.signals["named_types"] + each.naming.signals["named_methods"] > 0
        for rows in (is_subject, is_named & (each.complete.foreign > 0)):
            weight = sizes[each.gold.family] ** -0.5
            tables.append(SignalTable(signals, is_subject[:, None], rows, weight))
    if not all(any(table.rows.any() for table in tables[kind::2]) for kind in (0, 1)):
        raise InputError("too few links: nothing shows what sets a requirement's subject apart")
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


def _write(formula: Formula, file: Path) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(formula), indent=1) + b"\n")
