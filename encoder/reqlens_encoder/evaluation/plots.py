"""Precision against recall, as the cut-off falls."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from reqlens.base.problems import InputError
from reqlens_encoder.evaluation.metrics import HAYES_GRADES, Figures

# By ranker: the figures at each of its cut-offs.
Curves = Mapping[str, Sequence[Figures]]

_FORMATS = (".png", ".svg", ".pdf")


def insist_on_image(file: Path) -> None:
    if file.suffix.lower() not in _FORMATS:
        raise InputError(f"the name of {file} must end in {', '.join(_FORMATS)}")


def plot_curves(by_title: Mapping[str, Curves], file: Path) -> None:
    """A panel for each title, over the areas that Hayes et al. accept."""
    figure = Figure(figsize=(3.6 * len(by_title) + 1.6, 3.6), dpi=100, layout="constrained")
    panels = figure.subplots(ncols=len(by_title), sharey=True, squeeze=False)[0]
    for axes, (title, curves) in zip(panels, by_title.items(), strict=True):
        _shade_grades(axes)
        for points in curves.values():
            axes.plot([each["recall"] for each in points], [each["precision"] for each in points])
        axes.set(title=_literal(title), xlabel="Recall", xlim=(0, 1), ylim=(0, 1.02))
    panels[0].set(ylabel="Precision")
    # Every panel has the same rankers.
    names = [_literal(name) for name in next(iter(by_title.values()))]
    figure.legend(panels[0].lines, names, loc="outside right upper", frameon=False)
    figure.savefig(file)


def _shade_grades(axes: Axes) -> None:
    for name, (recall, precision) in HAYES_GRADES.items():
        axes.fill_between([recall, 1], precision, 1.02, color="black", alpha=0.05, linewidth=0)
        axes.text(0.99, precision + 0.01, name, ha="right", fontsize=8, color="0.4")


def _literal(text: str) -> str:
    """Between dollar signs, matplotlib would read a formula."""
    return text.replace("$", r"\$")
