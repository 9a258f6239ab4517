"""Rankings by an encoder alone, and by the whole product."""

from reqlens.base.problems import InputError
from reqlens.embedding.encoder import Encoder
from reqlens.embedding.text import code_text, prose_text
from reqlens_encoder.evaluation.plain_enhanced_cosine import PlainEnhancedCosine
from reqlens_encoder.evaluation.task import Link, Ranking, Target, Task


def encoder_ranking(encoder: Encoder, task: Task) -> Ranking:
    """By cosine, with no keywords and no other signal."""
    prose = encoder.embed([prose_text(row.whole) for row in task.requirements])
    if task.lower:
        lower = encoder.embed([prose_text(row.whole) for row in task.lower.requirements.values()])
        return task.ranking(lower @ query for query in prose)
    code = encoder.embed([code_text(unit.declaration) for unit in task.units])
    return task.ranking(task.best_per_target(task.units, (code @ query for query in prose)))


def enhanced_cosine_of(task: Task) -> PlainEnhancedCosine:
    if not task.lower:
        raise InputError(
            "enhanced-cosine compares requirements; name the lower ones with --targets"
        )
    lower = [row.whole for row in task.lower.requirements.values()]
    return PlainEnhancedCosine([row.whole for row in task.requirements], lower, Encoder())


def product_ranking(task: Task) -> tuple[Ranking, set[Link], set[Link]]:
    """The ranking, the links suggested, and those left out of both for being confirmed."""
    targets = [f"--targets={path}" for path in task.lower.requirement_paths] if task.lower else []
    options = [*(targets or [f"--level={task.level}"]), f"--top={task.depth}"]
    ranking: Ranking = {requirement.id: [] for requirement in task.requirements}
    suggested, confirmed = set(), set()
    for row in task.project.trace(*options, *["--include-tests"] * task.include_tests):
        # Gold by method cannot judge a link to a type.
        if row.requirement not in ranking or (task.level == "method" and row.method is None):
            continue
        target = Target(row.path or row.target, row.line if task.level == "method" else None)
        if row.status in ("confirmed", "suspect"):
            confirmed.add((row.requirement, target))
        elif all(target != known for known, _ in ranking[row.requirement]):
            ranking[row.requirement].append((target, row.score))
            if row.status == "suggested":
                suggested.add((row.requirement, target))
    return ranking, suggested, confirmed
