import textwrap
from functools import partial

import msgspec
import pytest

from reqlens.base.settings import Settings
from reqlens.requirements.loading import read_requirements


@pytest.fixture
def write(tmp_path):
    """Writes files, given as text or bytes by path, under the root."""

    def write(files):
        for name, content in files.items():
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            is_text = isinstance(content, str)
            path.write_bytes(textwrap.dedent(content).lstrip("\n").encode() if is_text else content)

    return write


@pytest.fixture
def read(tmp_path, write):
    """Writes files and reads them: each by name, or those in `named`, or by discovery if empty."""

    def read(files, /, named=None, buffers=None, encoding="", **reading):
        write(files)
        paths = [tmp_path / name for name in (files if named is None else named)]
        table = {name.replace("_", "-"): value for name, value in reading.items()}
        settings = msgspec.convert({"reading": table, "encoding": encoding}, Settings)
        return read_requirements(tmp_path, paths, list(files), settings, buffers or {})

    return read


@pytest.fixture
def read_settled(read):
    """As after a person has agreed with whatever is guessed."""
    return partial(read, files={".": {}})
