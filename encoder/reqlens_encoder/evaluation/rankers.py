"""Rankings by an encoder alone, and by the whole product."""

from reqlens.base.problems import InputError
from reqlens.embedding.encoder import Encoder
from reqlens.embedding.text import code_text, prose_text
from reqlens_encoder.evaluation.plain_enhanced_cosine import PlainEnhancedCosine
from reqlens_encoder.evaluation.task import Candidate, CandidateLink, RankedLists, Task


def encoder_ranking(encoder: Encoder, task: Task) -> RankedLists:
    """By cosine, with no keywords and no other signal."""
    prose = encoder.embed([prose_text(row.whole) for row in task.requirements])
    if task.lower:
        lower = encoder.embed([prose_text(row.whole) for row in task.lower.requirements.values()])
        return task.ranking(lower @ query for query in prose)
    code = encoder.embed([code_text(unit.declaration) for unit in task.units])
    return task.ranking(task.best_per_candidate(task.units, (code @ query for query in prose)))


def enhanced_cosine_of(task: Task) -> PlainEnhancedCosine:
    if not task.lower:
        raise InputError(
            "enhanced-cosine compares requirements; name the lower ones with --targets"
        )
    lower = [row.whole for row in task.lower.requirements.values()]
    return PlainEnhancedCosine([row.whole for row in task.requirements], lower, Encoder())


def product_ranking(task: Task) -> tuple[RankedLists, set[CandidateLink], set[CandidateLink]]:
    """The ranking, the links suggested, and those left out of both for being confirmed."""
    options = [f"--top={task.depth}"]
    if task.lower:
        options += [f"--targets={path}" for path in task.lower.requirement_paths]
    else:
        options.append(f"--level={task.kind}")
    if task.include_tests:
        options.append("--include-tests")
    ranking: RankedLists = {requirement.id: [] for requirement in task.requirements}
    suggested = set()
    confirmed = set()
    for row in task.project.trace(*options):
        # Gold by method cannot judge a link to a type.
        if row.requirement not in ranking or (task.kind == "method" and row.method is None):
            continue
        candidate = Candidate(row.path or row.target, row.line if task.kind == "method" else None)
        if row.status in ("confirmed", "suspect"):
            confirmed.add((row.requirement, candidate))
        elif all(candidate != known for known, _ in ranking[row.requirement]):
            ranking[row.requirement].append((candidate, row.score))
            if row.status == "suggested":
                suggested.add((row.requirement, candidate))
    return ranking, suggested, confirmed
