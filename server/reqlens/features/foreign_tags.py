"""OpenFastTrace tags outside Java: a build script or a template can meet a `Needs` too."""

from collections.abc import Iterator
from dataclasses import dataclass

from reqlens.java.markers import may_be_marked, openfasttrace_tags
from reqlens.links.evidence import is_sample
from reqlens.text import decode
from reqlens.workspace.files import FileTree
from reqlens.workspace.sources import Sources

_MOST_BYTES = 1_000_000
# Java has been read already, and in prose a tag is an example.
_SKIPPED = (".java", ".md", ".markdown", ".rst", ".adoc", ".txt")
# A workspace leaves out hidden folders, but a CI workflow may well be tagged.
_CI_FOLDERS = (".github", ".gitlab", ".circleci")


@dataclass(frozen=True)
class ForeignTag:
    requirement: str
    role: str
    path: str
    line: int


def foreign_tags(sources: Sources) -> Iterator[ForeignTag]:
    """Those that name a requirement in its current revision."""
    for path in sorted(_paths(sources)):
        text = "" if path.endswith(_SKIPPED) or is_sample(path) else _marked_text(sources, path)
        for tag in openfasttrace_tags(text):
            for requirement in sources.requirements.cited_as(tag.requirement):
                if not requirement.is_other_than(tag.revision):
                    line = text.count("\n", 0, tag.offset) + 1
                    yield ForeignTag(requirement.id, tag.role, path, line)


def _paths(sources: Sources) -> set[str]:
    tree = FileTree(sources.root, sources.settings.java.exclude)
    folders = ["", *(path + "/" for path, is_folder in tree.walk() if is_folder)]
    hidden = (folder + name for folder in folders for name in _CI_FOLDERS)
    inside = (f"{each}/{path}" for each in hidden for path, _ in FileTree(tree.root / each).walk())
    return {*sources.paths, *inside}


def _marked_text(sources: Sources, path: str) -> str:
    file = sources.root / path
    try:
        data = file.read_bytes() if file.is_file() and file.stat().st_size <= _MOST_BYTES else b""
    except OSError:
        # A tag that cannot be read meets no need, so the gap is still reported.
        return ""
    return decode(data, sources.settings.encoding) if may_be_marked(data) else ""
