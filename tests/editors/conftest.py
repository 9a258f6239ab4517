import pytest


@pytest.fixture(scope="module", autouse=True)
def ranker(pinned_ranker):
    """Every test here has the pinned weights."""
