"""Brings matches up to date with an edit, against the statistics of the last refresh.

Each function also gives the requirements whose probabilities it changed.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from reqlens.ranking.arrays import Embed, Ints, as_matrix, best_columns, pick
from reqlens.ranking.calibration import SIMILAR, Calibrator, Rivals
from reqlens.ranking.corpus import POOLS, Corpus, Pool
from reqlens.ranking.matches import Matches
from reqlens.ranking.neighbours import around
from reqlens.ranking.queries import Queries, Question, build_queries
from reqlens.ranking.retrieval import score_some
from reqlens.ranking.shortlists import GONE, Shortlists, kept_signals, retrieve, shortlist
from reqlens.ranking.signals import signals_of
from reqlens.ranking.weights import Weights

# Code with a smaller share of a requirement is far below any cut-off, and moves no other score.
TELLING_SHARE = 0.003
# A row in which no share moves more is left as it was.
_LEAST_MOVE = 0.002


def after_code_edit(
    matches: Matches, corpus: Corpus, in_files: Ints, changed: Ints, weights: Weights
) -> tuple[Matches, set[str]]:
    """`in_files` are the declarations of the edited files. `changed` may include some now gone.

    Only those files are scored, and only for the requirements that the changed code bears on.
    """
    by_pool: dict[Pool, list[int]] = {}
    for number in in_files.tolist():
        if (pool := corpus.pool_of(number)) in matches.shortlists.spans:
            by_pool.setdefault(pool, []).append(number)
    members = {pool: np.array(numbers, np.int32) for pool, numbers in by_pool.items()}
    scores = score_some(corpus, matches.queries, matches.shortlists.spreads, in_files)
    hubness = np.pad(matches.hubness, (0, len(corpus) - len(matches.hubness)))
    hubness[in_files] = scores.fused.sum(axis=0)[scores.columns_of(in_files)]
    rows = matches.rows_claiming(changed, TELLING_SHARE)
    for pool, numbers in members.items():
        if len(among := numbers[np.isin(numbers, changed)]):
            best = scores.with_family(corpus.members(among)).max(axis=1)
            rows = np.union1d(
                rows, np.flatnonzero(best >= matches.shortlists.bars[:, POOLS.index(pool)])
            )
    matches = replace(matches, hubness=hubness)
    if not len(rows):
        return matches, set()
    old = matches.shortlists.take(rows)
    rescored = _rescored(old, matches.queries.take(rows), corpus, members, weights)
    before, after = (as_matrix(each.members, each.shares, len(corpus)) for each in (old, rescored))
    moved = np.unique((abs(after - before) > _LEAST_MOVE).nonzero()[0])
    if not len(moved):
        return matches, set()
    rows, rescored = rows[moved], rescored.take(moved)
    tables = [table.copy() for table in matches.shortlists.tables]
    for table, part in zip(tables, rescored.tables, strict=True):
        table[rows] = part
    matches = replace(matches, shortlists=Shortlists(rescored.widths, *tables))
    return _calibrated(matches, rows, corpus, weights)


def after_requirement_edit(
    matches: Matches,
    corpus: Corpus,
    questions: Mapping[str, Question],
    new_terms: set[str],
    weights: Weights,
    embed: Embed,
) -> tuple[Matches, set[str]]:
    """Scores a row for each that is new or changed, or has a word that the code has just gained."""
    old = matches.queries
    kept = {
        requirement: row
        for row, (requirement, query) in enumerate(zip(matches.ids, old.each, strict=True))
        if questions.get(requirement) == query.question
        and new_terms.isdisjoint(query.unknown_terms)
    }
    new = [requirement for requirement in questions if requirement not in kept]
    if not new and len(kept) == len(matches.ids):
        return matches, set()
    rows = np.array(list(kept.values()), np.int64)
    widths, tables = matches.shortlists.widths, matches.shortlists.take(rows).tables
    each = old.take(rows).each
    if new:
        queries = build_queries([questions[name] for name in new], corpus, embed, old.statistics)
        scored, _ = shortlist(corpus, retrieve(corpus, queries, widths), widths, weights.match)
        tables = tuple(map(np.concatenate, zip(tables, scored.tables, strict=True)))
        each = each + queries.each
    matches = replace(
        matches,
        ids=[*kept, *new],
        queries=Queries(each, old.statistics, old.width),
        shortlists=Shortlists(widths, *tables),
        probabilities=np.pad(matches.probabilities[rows], ((0, len(new)), (0, 0))),
    )
    if not new:
        return matches, set()
    rows = np.arange(len(kept), len(matches.ids))
    if new_terms:
        # Code for one requirement makes it likelier that similar ones have some too.
        rows = np.union1d(rows, queries.nearest_among(matches.queries, 2 * SIMILAR))
    return _calibrated(matches, rows, corpus, weights)


def _rescored(
    old: Shortlists,
    queries: Queries,
    corpus: Corpus,
    members: Mapping[Pool, Ints],
    weights: Weights,
) -> Shortlists:
    """These members are scored, and take the places of their old selves or of worse candidates."""
    chosen, signals = old.members.copy(), old.signals.copy()
    logits = np.where(corpus.catalogue.facts["is_live"][chosen], old.logits, np.float32(GONE))
    if members:
        numbers = np.concatenate(list(members.values()))
        with_neighbours = np.append(numbers, around(corpus.neighbours, numbers[None]).columns)
        scores = score_some(corpus, queries, old.spreads, with_neighbours)
    for pool, numbers in members.items():
        span = old.spans[pool]
        new = np.tile(numbers, (len(queries), 1))
        found = signals_of(corpus, queries, scores, new)
        others = np.where(np.isin(chosen[:, span], numbers), -np.inf, logits[:, span])
        competing = np.hstack([others, weights.match[pool.granularity](found)])
        best = best_columns(competing, span.stop - span.start)
        logits[:, span] = pick(competing, best)
        chosen[:, span] = pick(np.hstack([chosen[:, span], new]), best)
        signals[:, span] = pick(np.hstack([signals[:, span], kept_signals(found)]), best)
    return replace(old, members=chosen, signals=signals).with_logits(logits)


def _calibrated(
    matches: Matches, rows: Ints, corpus: Corpus, weights: Weights
) -> tuple[Matches, set[str]]:
    rivals = Rivals(matches.queries, matches.shortlists, matches.hubness, matches.medians)
    calibrator = Calibrator(
        corpus, matches.queries.take(rows), matches.shortlists.take(rows), rivals
    )
    probabilities = matches.probabilities.copy()
    probabilities[rows] = calibrator.probabilities(weights)
    return replace(matches, probabilities=probabilities), {matches.ids[row] for row in rows}
