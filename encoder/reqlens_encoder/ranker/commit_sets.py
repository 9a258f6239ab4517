"""Makes a gold set of a git repository: commit messages, linked to the code that they changed."""

import csv
import json
from collections.abc import Iterable
from pathlib import Path

from reqlens.base.settings import Settings
from reqlens.code.ends import CodeEnd, MethodEnd
from reqlens.engine.reader import open_reader
from reqlens.history.changes import list_commits
from reqlens.history.git import Repository
from reqlens.history.mentions import mentions_of, read_changes
from reqlens.runtime.cache import Cache
from reqlens.runtime.workers import Workers
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.mining.commits import is_telling, may_be_production
from reqlens_encoder.mining.repositories import project_name

_COMMITS_READ = 400
_MOST_REQUIREMENTS = 120
_MOST_METHODS = 12


def lay_out_commits(root: Path, parent: Path) -> Path:
    """Takes the newest commits, because the encoder learns from the oldest."""
    folder = parent / project_name(root)
    with Repository(root) as repository:
        for path, blob in repository.files().items():
            file = folder / "code" / path
            if may_be_production(path) and ".." not in Path(path).parts:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(repository.read(blob) or b"")
        commits = list_commits(repository, most=10 * _COMMITS_READ)
        cleaner = Cleaner(commit.author for commit in commits)
        messages = {commit: cleaner.split(commit.message[:2000]) for commit in commits}
        telling = [commit for commit in commits if is_telling(messages[commit][0])][:_COMMITS_READ]
        changes = {
            commit.hash: changed
            for commit, changed in read_changes(repository, telling, Settings())
        }
    codebase = open_reader(folder / "code", [], Cache(None), Workers(slots=1)).read().codebase
    mentions = mentions_of({commit: [commit.hash] for commit in telling}, changes, codebase)
    chosen = [
        commit
        for commit in telling
        if 0 < _method_count(mentions.get(commit.hash, ())) <= _MOST_METHODS
    ][:_MOST_REQUIREMENTS]
    rows = (
        {"id": each.hash, "title": messages[each][0], "text": messages[each][1]} for each in chosen
    )
    (folder / "requirements.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    with (folder / "links.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(("requirement", "path", "line"))
        writer.writerows(
            (commit.hash, end.path, codebase.line_of(end) if isinstance(end, MethodEnd) else "")
            for commit in chosen
            for end in mentions[commit.hash]
        )
    return folder


def _method_count(ends: Iterable[CodeEnd]) -> int:
    return sum(isinstance(end, MethodEnd) for end in ends)
