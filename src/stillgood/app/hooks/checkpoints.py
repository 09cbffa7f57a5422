"""Noting where a task stood when the context was compacted."""

from stillgood.app.sessions import recording
from stillgood.app.tasks.binding import current_step
from stillgood.app.workspace import Workspace
from stillgood.model.events import Event, HookCall
from stillgood.model.text import some_of
from stillgood.system.marks import file_name


def checkpoint(workspace: Workspace, call: HookCall) -> None:
    """It holds none of the user's words, since it will reach git unseen."""
    name, step = current_step(workspace, call.session)
    if not name or not _is_news(workspace, call):
        return
    from stillgood.app.tasks.finding import find_task
    from stillgood.app.tasks.logging import beginning_of

    edits = workspace.journal.recent(call.session, ("edit",), 100)
    edited = list(dict.fromkeys(event.text for event in reversed(edits)))
    text = "The context was compacted" + (f" at step {step}." if step else ".")
    text += f" Files edited so far: {some_of(edited, 12)}." if edited else ""
    data = {"task": name, "step": step, "since": beginning_of(find_task(workspace, name))}
    event = recording.stamp(workspace, Event("checkpoint", text, data), call.session, call.client)
    recording.keep(workspace, [event])


def _is_news(workspace: Workspace, call: HookCall) -> bool:
    """Clients report a compaction before it, after it, at both moments, or only through its summary."""
    marks = workspace.store.running(call.session)
    if call.moment == "request":
        return marks.claim(f"checkpoint {file_name(call.summary)}")
    if call.moment == "before-compaction":
        return marks.claim("checkpoint") or marks.age("checkpoint") > 10
    return marks.take("checkpoint") is None
