"""Learning what an edit changed, in any client, from the file's fingerprints before and after the call."""

from __future__ import annotations

from stillgood.capture.lines import Change, prints_of, reported_change
from stillgood.model.errors import BadFileError
from stillgood.system.files import Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event, HookCall

_MAX_BYTES = 300_000
_MAX_FILES = 10


def take_snapshots(workspace: Workspace, call: HookCall, named: list[str]) -> None:
    running = workspace.store.running(call.session)
    for path in filter(None, (workspace.repository.relative(name, call.cwd) for name in named[:_MAX_FILES])):
        if (text := text_in(workspace, path)) is not None:
            running.put(_name(call, path), " ".join(prints_of(text)))


def change_made(workspace: Workspace, call: HookCall, path: str, reported: Event) -> Change | None:
    """It is also left in `call.changes`, since the journal keeps only small ones."""
    before = workspace.store.running(call.session).take(_name(call, path))
    text = None if before is None else text_in(workspace, path)
    change = None if before is None or text is None else Change(before.split(), text)
    # An editor may report an edit before it has saved the file.
    if not (change and (change.removed or change.added)) and "after" in reported.data:
        change = reported_change(reported.data)
    if change:
        call.changes[path] = change
    return change


def text_in(workspace: Workspace, path: str) -> str | None:
    """Empty if there is no such file. None for one that is large, binary or out of reach."""
    if not workspace.repository.contains(path):
        return None
    try:
        return Document(f"{workspace.root}/{path}", limit=_MAX_BYTES).text
    except FileNotFoundError:
        return ""
    except (BadFileError, OSError, ValueError):
        return None


def _name(call: HookCall, path: str) -> str:
    return f"lines {call.agent} {path}"
