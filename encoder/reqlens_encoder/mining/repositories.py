"""Everything that one git repository gives."""

from collections.abc import Iterator
from pathlib import Path

from reqlens.base.problems import InputError
from reqlens.base.settings import Settings
from reqlens.base.text import decode
from reqlens.code.loader import load_code
from reqlens.code.model import Declaration
from reqlens.embedding.text import code_text
from reqlens.history.changes import list_commits
from reqlens.history.git import Repository
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.mining.comments import comment_pairs
from reqlens_encoder.mining.commits import (
    file_pairs,
    may_be_production,
    method_pairs,
    telling_messages,
)
from reqlens_encoder.mining.documents import is_manual, manual_pairs
from reqlens_encoder.mining.translations import translation_pairs
from reqlens_encoder.pairs import Pair
from reqlens_encoder.progress import tracked


def project_name(root: Path) -> str:
    """The folder's name, or its parent's where the folder is only the git directory."""
    folder = root.resolve()
    return (folder.parent if folder.name in (".git", "repo") else folder).name.removesuffix(".git")


def repository_pairs(root: Path, most_commits: int) -> Iterator[Pair]:
    project = project_name(root)
    with Repository(root) as repository:
        commits = list_commits(repository)
        files = repository.files()
        cleaner = Cleaner(commit.author for commit in commits)

        def text_at(path: str) -> str:
            """Empty for a file that is missing or binary."""
            try:
                return decode(repository.read(files[path]) or b"") if path in files else ""
            except InputError:
                return ""

        today: dict[str, list[Declaration]] = {}
        paths = [path for path in files if may_be_production(path)]
        for path in tracked(paths, f"{project}: source"):
            text = text_at(path)
            file = load_code(path, text, Settings())
            if not file.is_test:
                yield from comment_pairs(project, text, file, cleaner)
                today[path] = [each for each in file.declarations if _is_written(each)]
        code = [each for file in today.values() for each in file]
        yield from (Pair(project, "code", "", "", code_text(each)) for each in code)
        types = {each.name: each for each in code if not each.owner}
        for path in files:
            yield from translation_pairs(project, path, text_at, cleaner)
            if is_manual(path):
                yield from manual_pairs(project, text_at(path), types, cleaner)
        messages = telling_messages(commits, cleaner, most_commits)
        yield from method_pairs(project, repository, messages)
        yield from file_pairs(project, repository, messages, today)


def _is_written(declaration: Declaration) -> bool:
    return declaration.kind != "anonymous" and not declaration.is_generated
