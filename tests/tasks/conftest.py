import shutil

import pytest
from support.project import Project
from support.tasks import SHOP, STATE, change, start_task


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("task")
    start_task(Project.create(folder / "shop", folder / "home", SHOP).init())
    return folder


@pytest.fixture
def task(prepared, tmp_path):
    """A project with a verified task. Copying one is cheaper than making it."""
    shutil.copytree(prepared, tmp_path, symlinks=True, dirs_exist_ok=True)
    return Project(tmp_path / "shop", tmp_path / "home")


@pytest.fixture
def agent(request):
    return request.getfixturevalue("task" if "task" in request.fixturenames else "project").session()


@pytest.fixture
def at_the_gate(task):
    """Only the last step is left, and it has its evidence."""
    for _ in range(2):
        change(task, STATE, "PENDING", "DONE")
    task.session().passing()
    return task
