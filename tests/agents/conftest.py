import pytest

from support.workspace import Workspace


@pytest.fixture
def project(project_folder):
    return Workspace(project_folder)
