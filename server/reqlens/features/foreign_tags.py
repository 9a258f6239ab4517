"""OpenFastTrace tags outside Java: a build script or a template can meet a `Needs` too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from stat import S_ISREG

from reqlens.base.paths import FileTree, is_folder
from reqlens.base.text import decode
from reqlens.code.markers import may_be_marked, openfasttrace_tags
from reqlens.engine.sources import Sources
from reqlens.links.evidence import is_sample

_MOST_BYTES = 1_000_000
# Java has been read already, and in prose a tag is an example.
_SKIPPED = (".java", ".md", ".markdown", ".rst", ".adoc", ".txt")
# A workspace leaves out hidden folders, but a CI workflow may well be tagged.
_CI_FOLDERS = (".github", ".gitlab", ".circleci")

# The id and the revision that it cites, its role, and its line.
_Tag = tuple[str, int | None, str, int]


@dataclass(frozen=True)
class ForeignTag:
    requirement: str
    role: str
    path: str
    line: int


def foreign_tags(sources: Sources) -> Iterator[ForeignTag]:
    """Those that name a requirement in its current revision."""
    for path in sorted(_paths(sources)):
        if path.endswith(_SKIPPED) or is_sample(path):
            continue
        for name, revision, role, line in _tags_in(sources.root / path, sources.settings.encoding):
            for requirement in sources.requirements.cited_as(name):
                if not requirement.is_other_than(revision):
                    yield ForeignTag(requirement.id, role, path, line)


def _paths(sources: Sources) -> set[str]:
    hidden = (Path(folder, name) for folder in ("", *sources.folders) for name in _CI_FOLDERS)
    found = (each for each in hidden if is_folder(sources.root / each))
    inside = (each / path for each in found for path, _ in FileTree(sources.root / each).walk())
    return {*sources.paths, *(each.as_posix() for each in inside)}


def _tags_in(file: Path, encoding: str) -> Sequence[_Tag]:
    try:
        status = file.stat()
        if not S_ISREG(status.st_mode) or status.st_size > _MOST_BYTES:
            return ()
        return _read_tags(file, encoding, (status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    except OSError:
        # A tag that cannot be read meets no need, so the gap is still reported.
        return ()


# The server asks after every edit, and these files rarely change.
@lru_cache(maxsize=100_000)
def _read_tags(file: Path, encoding: str, _stamp: tuple[int, ...]) -> Sequence[_Tag]:
    data = file.read_bytes()
    text = decode(data, encoding) if may_be_marked(data) else ""
    return [
        (tag.requirement, tag.revision, tag.role, text.count("\n", 0, tag.offset) + 1)
        for tag in openfasttrace_tags(text)
    ]
