import os

import pytest
from hypothesis import settings
from support.needs import need
from support.project import Project

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

FILES = {
    "src/cart.py": "def total(items):\n    return sum(items)\n\n\ndef count(items):\n    return len(items)\n",
    "src/users.py": "def name(user):\n    return user.name\n",
    "README.md": "# Shop\n",
}


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server for hubs."""
    from hub.cluster import programs
    from hub.team import cluster_with_roles

    need(os.name == "posix" and programs(), "PostgreSQL's server programs")
    with cluster_with_roles() as running:
        yield running


def pytest_addoption(parser):
    parser.addoption(
        "--record", action="store_true", help="Write what the tests marked `recorded` compare with."
    )


@pytest.fixture
def recording(request):
    return request.config.getoption("--record")


@pytest.fixture
def bare(tmp_path):
    """A repository with one commit, where `init` has not been run."""
    return Project.create(tmp_path / "shop", tmp_path / "home", FILES)


@pytest.fixture
def project(bare):
    return bare.init()


@pytest.fixture
def agent(project):
    return project.session()
