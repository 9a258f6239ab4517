"""What commit messages add: links by file, with the ids of half the commits hidden.

    python benchmarks/history.py CLONE REQUIREMENTS

The commits of CLONE must name the ids of REQUIREMENTS. The gold is every file that such a commit
changed and that still exists.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from statistics import mean

from reqlens.engine.reader import open_reader
from reqlens.engine.refresh import Refresh
from reqlens.engine.snapshot import Snapshot
from reqlens.features.trace import trace_one
from reqlens.history.changes import file_edits, list_commits
from reqlens.history.git import Repository
from reqlens.history.mentions import commits_naming, mentions_of, read_changes
from reqlens.links.ends import as_code
from reqlens.ranking.hints import hints_of
from reqlens.ranking.ranking import rank
from reqlens.ranking.suggestions import Suggestions
from reqlens.runtime.cache import Cache, cache_folder
from reqlens.runtime.workers import Workers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("requirements", type=Path)
    arguments = parser.parse_args()
    root, cache, workers = arguments.clone.absolute(), Cache(cache_folder()), Workers(slots=1)
    reader = open_reader(root, [arguments.requirements.absolute()], cache, workers)
    snapshot = Refresh(reader.memo, reader.read()).ready()
    sources, ranked = snapshot.sources, snapshot.ranking
    assert ranked
    gold: dict[str, set[str]] = {}
    with Repository(root) as repository:
        named = commits_naming(list_commits(repository), sources.requirements)
        shown = {commit: ids for commit, ids in named.items() if int(commit.hash, 16) % 2}
        changes = {
            each.hash: changed
            for each, changed in read_changes(repository, list(shown), sources.settings)
        }
        for commit, edits in file_edits(repository, list(named)):
            paths = {edit.path for edit in edits} & sources.codebase.files.keys()
            for requirement in named[commit] if paths else ():
                gold.setdefault(requirement, set()).update(paths)
    print(f"{len(gold)} requirements; ids shown in {len(shown)} of {len(named)} commits")
    for label, commits in (("without history", {}), ("with half of it", shown)):
        mentions = mentions_of(commits, changes, sources.codebase)
        hints = hints_of(mentions, ranked.corpus.catalogue, sources.requirements, ranked.matches)
        team = replace(ranked.team, hints=hints)
        ranking = replace(ranked, team=team, results=rank(ranked.corpus, ranked.matches, team))
        suggestions = Suggestions().replacing(ranking.results.suggestions)
        print(label, figures(replace(snapshot, ranking=ranking, suggestions=suggestions), gold))


def figures(snapshot: Snapshot, gold: dict[str, set[str]]) -> str:
    recalls, right, suggested = [], 0, 0
    for requirement, paths in gold.items():
        traces = trace_one(snapshot, requirement, "file", include_tests=True, top=10)
        recalls.append(len({as_code(each.end).path for each in traces[:10]} & paths) / len(paths))
        made = [as_code(each.end).path for each in traces if each.status == "suggested"]
        right, suggested = right + len(paths.intersection(made)), suggested + len(made)
    recall = right / sum(map(len, gold.values()))
    return f"Recall@10 {mean(recalls):.3f}, precision {right / suggested:.3f}, recall {recall:.3f}"


if __name__ == "__main__":
    main()
