import pytest
from support.tasks import STATE, change, start_task


@pytest.fixture
def task(project):
    """A project with a verified task."""
    return start_task(project)


@pytest.fixture
def at_the_gate(task):
    """Only the last step is left, and it has its evidence."""
    for _ in range(2):
        change(task, STATE, "PENDING", "DONE")
    task.session().passing()
    return task
