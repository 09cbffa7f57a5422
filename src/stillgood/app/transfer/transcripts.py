"""Bringing in sessions that the hooks did not see, or saw only in part."""

import os
from collections.abc import Callable, Sequence

from stillgood import clients
from stillgood.app.health import writable_journal
from stillgood.app.learning.consolidating import consolidate
from stillgood.app.symptoms.lessons import learn_lessons
from stillgood.app.workspace import Workspace
from stillgood.importers.transcripts import Imported, TranscriptImport, origin_of
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.repo.layout import find_repository
from stillgood.repo.worktrees import worktrees_of

_LEARNING_SECONDS = 1.0  # hooks do the rest


def worktrees(workspace: Workspace) -> dict[str, str]:
    """Each worktree's folder, by name."""
    found = worktrees_of(workspace.repository, workspace.git)
    return {each.worktree: paths.normal(each.root) for each in found}


def past_transcripts(workspace: Workspace) -> list[str]:
    """Every client's transcripts of sessions in this repository, and in no other."""
    roots = list(worktrees(workspace).values())
    keepers = map(clients.transcripts, filter(clients.keeps_transcripts, clients.CLIENTS))
    return [path for keeper in keepers for path in keeper.find(roots) if _began_here(workspace, path)]


def _began_here(workspace: Workspace, path: str) -> bool:
    try:
        origin = origin_of(path)
    except OSError:
        return False
    cwd = origin.cwd if origin else ""
    repository = find_repository(cwd) if cwd and "\0" not in cwd else None
    return repository is not None and repository.common_dir == workspace.repository.common_dir


def transcripts_in(named: Sequence[str]) -> list[str]:
    """The files named, and the transcripts in the folders named."""
    found = []
    for path in named:
        if os.path.isdir(path):
            inside = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
            found += sorted(file for file in inside if file.lower().endswith(".jsonl"))
        elif os.path.isfile(path):
            found.append(path)
        else:
            raise BadFileError(path, "no such file", "Name a file or a folder.")
    return found


def import_transcripts(
    workspace: Workspace, transcripts: Sequence[str], progress: Callable[[str], None] = lambda _: None
) -> Imported:
    outcome = TranscriptImport(writable_journal(workspace), worktrees(workspace)).whole(transcripts, progress)
    consolidate(workspace)
    learn_lessons(workspace, _LEARNING_SECONDS)
    return outcome
