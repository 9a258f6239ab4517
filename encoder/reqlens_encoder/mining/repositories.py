"""Everything that one git repository gives."""

from collections.abc import Iterator
from pathlib import Path

from reqlens.base.text import decode
from reqlens.code.java.parser import parse_java
from reqlens.code.java.test_code import is_test_code
from reqlens.code.model import Declaration
from reqlens.embedding.text import code_text
from reqlens.history.changes import list_commits
from reqlens.history.git import Repository
from reqlens_encoder.mining.cleaning import Cleaner
from reqlens_encoder.mining.commits import (
    file_pairs,
    may_be_production,
    method_pairs,
    telling_messages,
)
from reqlens_encoder.mining.documents import is_manual, manual_pairs
from reqlens_encoder.mining.sources import comment_pairs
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
        commits, files = list_commits(repository), repository.files()
        cleaner = Cleaner(commit.author for commit in commits)

        def text_at(path: str) -> str:
            return decode(repository.read(files[path]) or b"") if path in files else ""

        today: dict[str, list[Declaration]] = {}
        for path in tracked([*filter(may_be_production, files)], f"{project}: source"):
            file = parse_java(text := text_at(path))
            if not is_test_code(path, file):
                yield from comment_pairs(project, text, file, cleaner)
                today[path] = [*filter(_is_written, file.declarations)]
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
