"""The `project` fixture, for tests that edit and build a copy of the checkout."""

import pytest
from support.project_copy import ProjectCopy


@pytest.fixture
def project(tmp_path):
    return ProjectCopy(tmp_path)
