"""One ranker's figures on one task."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.text import count
from reqlens.embedding.encoder import Encoder
from reqlens_encoder.evaluation import metrics
from reqlens_encoder.evaluation.baselines import BASELINES, baseline_ranking
from reqlens_encoder.evaluation.metrics import Figures
from reqlens_encoder.evaluation.plain_enhanced_cosine import Thresholds
from reqlens_encoder.evaluation.rankers import encoder_ranking, enhanced_cosine_of, product_ranking
from reqlens_encoder.evaluation.task import RankedLists, Task
from reqlens_encoder.progress import note
from reqlens_encoder.rct.ranking import rct_ranking
from reqlens_encoder.rct.settings import SETTINGS_FILE

RANKERS = ("product", "encoder", *BASELINES, "lsi", "enhanced-cosine")


@dataclass(frozen=True)
class RankerResult:
    figures: Figures
    # `own` or `hindsight`.
    cut_off: str
    curve: list[Figures]

    @property
    def grade(self) -> str:
        return metrics.hayes_grade(self.figures)


def evaluate_ranker(
    name: str, task: Task, depths: Sequence[int], thresholds: Thresholds
) -> RankerResult:
    """`name` is one of `RANKERS`, or a model's folder."""
    gold = task.gold
    if name == "product":
        ranking, chosen, confirmed = product_ranking(task)
        gold = gold - confirmed
        if not gold:
            raise InputError("every gold link is confirmed, which leaves nothing to find")
        if known := len(task.gold - gold):
            note(f"The product's figures leave out {count(known, 'confirmed link')}")
    else:
        ranking = _ranking(name, task, thresholds)
        # Between requirements the literature weighs recall higher.
        chosen = metrics.best_choice(ranking, gold, "f2" if task.lower else "f1")
    figures = metrics.ranking_figures(ranking, gold, depths) | metrics.choice_figures(chosen, gold)
    curve = [point for _, point in metrics.curve(ranking, gold)]
    if task.lower:
        figures["best_f1"] = max((point["f1"] for point in curve), default=0)
        figures["best_f2"] = max((point["f2"] for point in curve), default=0)
    return RankerResult(figures, "own" if name == "product" else "hindsight", curve)


def _ranking(name: str, task: Task, thresholds: Thresholds) -> RankedLists:
    if name in (*BASELINES, "lsi"):
        return baseline_ranking("lsa" if name == "lsi" else name, task)
    if name == "enhanced-cosine":
        return task.ranking(enhanced_cosine_of(task).scores(thresholds))
    if name != "encoder" and (Path(name) / SETTINGS_FILE).exists():
        if task.lower:
            raise InputError(f"{name} is an RCT model, which ranks only code")
        return rct_ranking(Path(name), task)
    return encoder_ranking(Encoder(None if name == "encoder" else Path(name)), task)
