"""Tells test code from production code."""

import re

from reqlens.code.model import CodeFile

_MAIN_FOLDER = re.compile(r"(?:^|/)src/(?:java/)?main/")
_TEST_FOLDER = re.compile(
    r"(?:^|/)(?:src/(?:it|jmh|test\w*|[\w-]*(?:Test|-test)s?)|(?:unit|sys|i)?tests?|test-?src)/"
)


def is_test_code(path: str, file: CodeFile) -> bool:
    """Judge by the source root, so that a package named `test` decides nothing."""
    folder = path.rpartition("/")[0] + "/"
    source_root = folder.removesuffix(file.package and file.package.replace(".", "/") + "/")
    main = _MAIN_FOLDER.search(source_root)
    # A sample project among test resources has its own src/main, so the first such folder counts.
    if _TEST_FOLDER.search(source_root[: main.start() + 1] if main else source_root):
        return not main or "src/" in source_root[: main.start()]
    return not main and file.imports_test_framework
