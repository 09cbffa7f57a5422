import os

import pytest
from faults.harness import faulty_project, launcher
from faults.scenarios import FILES


@pytest.fixture(scope="session")
def launched():
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    with launcher() as process:
        yield process


@pytest.fixture
def bare(tmp_path, launched):
    return faulty_project(tmp_path.resolve() / "case", launched, FILES)
