import pytest

from stillgood.app.callers import Caller
from stillgood.app.records.noting import Note, note
from stillgood.app.workspace import Workspace
from stillgood.clients.claude.settings import project_name


@pytest.fixture
def propose(bare):
    """Save a record as an agent would, and return its id."""
    return lambda *arguments: bare.note(*arguments, env={"CLAUDECODE": "1"})["id"]


@pytest.fixture
def opened(bare, monkeypatch):
    """A new workspace on the throwaway repository and home, for calling use cases directly."""
    for name in ("CLAUDE_CONFIG_DIR", "GIT_DIR", "GIT_WORK_TREE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in bare.env.items():
        monkeypatch.setenv(name, value)
    workspaces = []

    def open_one():
        workspaces.append(Workspace.at(str(bare.root)).__enter__())
        return workspaces[-1]

    yield open_one
    for workspace in workspaces:
        workspace.__exit__()


@pytest.fixture
def save(opened):
    """Like `note`, without starting a process."""

    def save_one(kind, text, *, by_agent=False, **fields):
        return note(opened(), Note(kind, text, **fields), Caller(is_agent=by_agent))

    return save_one


@pytest.fixture
def auto_memory(bare):
    folder = bare.home / ".claude/projects" / project_name(str(bare.root.resolve())) / "memory"
    folder.mkdir(parents=True)
    return folder
