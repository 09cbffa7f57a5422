"""Messages from one agent to others."""

import os

from stillgood.app.callers import Caller
from stillgood.app.sessions import recording
from stillgood.app.sharing.automatic import sync_later
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.model.text import one_line, size, slug
from stillgood.tasks import mailbox

MAX_MESSAGE_BYTES = 2000


def send(workspace: Workspace, caller: Caller, text: str, to: str) -> Event:
    if size(text) > MAX_MESSAGE_BYTES or not redact(text).strip():
        raise StillgoodError(f"A message has from 1 to {MAX_MESSAGE_BYTES} bytes. Point to a file for more.")
    role = mailbox.role_of(workspace.store, caller.session)
    sender = role or (f"session {caller.session[:8]}".strip() if caller.is_agent else "the user")
    data = {"to": role_named(to), "from": one_line(sender, 80)}
    event = Event("message", redact(text).strip(), data, f"message:{os.urandom(8).hex()}")
    recording.keep(workspace, [recording.stamp(workspace, event, caller.session, "")])
    deliver_locally(workspace, event)
    sync_later(workspace)
    return event


def deliver_locally(workspace: Workspace, event: Event) -> None:
    """Have the hooks deliver a message that is in the journal."""
    mailbox.post(workspace.store, event.key, event.data["to"], event.session, event.at)


def take_role(workspace: Workspace, caller: Caller, role: str) -> None:
    if not caller.session:
        raise StillgoodError(
            f"A role belongs to an agent's session. Have the agent run this, or start it with "
            f"{mailbox.ROLE_VARIABLE}={role_named(role)} in its environment."
        )
    workspace.store.running(caller.session).put("role", role_named(role))


def role_named(name: str) -> str:
    if not (role := slug(name)):
        raise StillgoodError(f"{name!r} is no name for a role. Use a word, such as reviewer, or all.")
    return role
