import pytest

from support.client import Client
from support.projects import copy_example


@pytest.fixture(scope="module", autouse=True)
def ranker(pinned_ranker):
    """Every test here has the pinned weights."""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A ready server on the example, for the tests of a module that leave it as they found it."""
    folder = tmp_path_factory.mktemp("shared")
    environment = {"REQLENS_CACHE_DIR": str(folder / "cache")}
    with Client(copy_example(folder / "library"), environment=environment) as client:
        client.ready()
        yield client
