"""Which files can hold links, and which file a part of a path means."""

from functools import cached_property

from reqlens.base.paths import FileTree
from reqlens.code.codebase import Codebase
from reqlens.code.loader import is_java
from reqlens.requirements.model import RequirementSet

# A workspace leaves out hidden folders, but a CI workflow may well be tagged.
CI_FOLDERS = (".github", ".gitlab", ".circleci")
MOST_TAGGED_BYTES = 1_000_000


def is_sample(path: str) -> bool:
    """Files among test resources are data for tests, and so are their markers."""
    return "/src/test/resources/" in "/" + path


def is_source(path: str) -> bool:
    """Elsewhere, as in a template or a manual, nothing tells a tag from an example of one."""
    return is_java(path) or ("/src/" in "/" + path and "/resources/" not in path)


def uses_openfasttrace(requirements: RequirementSet) -> bool:
    """Only then are tags looked for outside Java."""
    return any("~" in each.id for each in requirements.requirements)


def may_be_tagged(path: str) -> bool:
    """Whether tags count in a file that is not Java."""
    return not is_java(path) and not path.endswith(".txt") and not is_sample(path)


def is_searched(path: str, tree: FileTree) -> bool:
    """Whether the tree has it, if the folders of CI were not hidden."""
    parts = (each.lstrip(".") if each in CI_FOLDERS else each for each in path.split("/"))
    return tree.includes("/".join(parts))


class JavaPaths:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase

    def meant_by(self, path: str) -> list[str]:
        """That very file, else those whose paths end in it."""
        if is_java(path) and path in self._codebase.files:
            return [path]
        return [each for each in self.namesakes(path) if each.endswith("/" + path)]

    def namesakes(self, path: str) -> list[str]:
        """The files with the same name, in any folder."""
        return self._by_name.get(path.rpartition("/")[2], [])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = self._codebase.java_paths

        def grouped() -> dict[str, list[str]]:
            by_name: dict[str, list[str]] = {}
            for path in paths:
                by_name.setdefault(path.rpartition("/")[2], []).append(path)
            return by_name

        return self._codebase.texts.remember(("namesakes",), paths, grouped)
