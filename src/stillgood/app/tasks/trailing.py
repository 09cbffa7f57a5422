"""Naming the task in hand in the message of a commit that is being made."""

import os

from stillgood.app.callers import session_in_environment
from stillgood.app.tasks.binding import current_step
from stillgood.app.workspace import Workspace
from stillgood.model.errors import StillgoodError
from stillgood.model.paths import TASKS_FOLDER
from stillgood.records.tasks import places
from stillgood.records.tasks.reading import read_state
from stillgood.repo.git import Git
from stillgood.repo.layout import find_repository
from stillgood.repo.messages import Draft, is_replay
from stillgood.repo.trailers import trailers_for

_GIT_SECONDS = 2


def add_trailers(folder: str, message_file: str) -> None:
    repository = find_repository(folder)
    if repository is None or is_replay(repository.git_dir):
        return
    workspace = Workspace(repository, in_hook=True)
    task, step = current_step(workspace, session_in_environment() or "")
    if not (task and workspace.store.enabled):
        return
    # `commit -a` and `commit PATH` are made from an index of their own.
    index = {name: value for name, value in os.environ.items() if name == "GIT_INDEX_FILE"}
    git = Git(workspace.root, _GIT_SECONDS, **index)
    draft = Draft(git, message_file)
    if draft.takes_trailers:
        steps = dict.fromkeys(filter(None, [*_being_finished(git, task), step]))
        draft.add(trailers_for(task, list(steps)))


def _being_finished(git: Git, task: str) -> list[str]:
    """The steps that this commit marks as done. There may be several, or the next may be in hand already."""
    path = places.file_in(git.root, f"{TASKS_FOLDER}/{task}", places.STATE)

    def done_in(version: str) -> list[str]:
        milestones = read_state(git.run("cat-file", "blob", f"{version}:{path}")).milestones
        return [step.id for milestone in milestones for step in milestone.steps if step.status == "done"]

    try:
        before = set(done_in("HEAD"))
        return [name for name in done_in("") if name not in before]
    except StillgoodError:  # the file is new, or cannot be read
        return []
