"""Looking at what an import wrote."""

from stillgood.records.tasks.folder import Task


def task_in(project, name):
    task = Task(f"docs/tasks/{name}", lambda path: str(project.root / path))
    assert task.milestones
    assert task.state.faults == ()
    return task


def steps_of(project, name):
    """Each step's status, followed by what it depends on."""
    return {step.id: (step.status, *step.depends_on) for step in task_in(project, name).steps.values()}


def files_of(project):
    paths = (path.relative_to(project.root) for path in project.root.rglob("*") if path.is_file())
    return {path.as_posix(): (project.root / path).read_bytes() for path in paths if path.parts[0] != ".git"}
