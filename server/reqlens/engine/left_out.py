"""What an ignore rule hid where git could not say whether it is tracked, and so should count."""

from pathlib import Path
from typing import Literal

from reqlens.base.confinement import read_regular
from reqlens.base.paths import FileTree
from reqlens.base.settings import Settings
from reqlens.code.loader import MOST_FILE_BYTES, is_java, load_code, surely_unmarked
from reqlens.links.files import is_sample, may_be_tagged
from reqlens.requirements.loading import read_requirements

LeftOut = dict[str, Literal["requirements", "markers", "code"]]


def find_left_out(tree: FileTree, settings: Settings, discovers: bool, has_tags: bool) -> LeftOut:
    """What each of those files has that a verdict could depend on."""
    paths = tree.in_doubt()
    found: LeftOut = {}
    for path in paths:
        if is_java(path):
            found[path] = "code"
        is_searched = not is_sample(path) if is_java(path) else has_tags and may_be_tagged(path)
        if is_searched and _is_marked(tree.root, path, settings):
            found[path] = "markers"
    if discovers and paths:
        for each in read_requirements(tree.root, [], paths, settings).requirements:
            found[each.path] = "requirements"
    return found


def _is_marked(root: Path, path: str, settings: Settings) -> bool:
    try:
        if (root / path).stat().st_size > MOST_FILE_BYTES:
            return False
        content = read_regular(root / path)
    except OSError:
        return False
    return not surely_unmarked(content, settings) and bool(
        load_code(path, content, settings).markers
    )
