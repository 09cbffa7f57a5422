"""The log of what agents were told: when, why and at what cost, but never the text.

A delivery is our doing, not the session's. So it is stored under no session, and only its data names
one: nothing that reads a session's events can take it for work or for use.
"""

from __future__ import annotations

from stillgood.app.sessions import recording
from stillgood.capture.redact import redact
from stillgood.model.events import Event
from stillgood.model.text import one_line, tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from stillgood.app.workspace import Workspace
    from stillgood.model.events import HookCall


def log_delivery(
    workspace: Workspace, call: HookCall, reason: str, text: str, ids: Iterable[str], about: str = ""
) -> None:
    """`ids` are those of the records and events in `text`. Nothing is logged for an empty text."""
    if not text:
        return
    named = list(dict.fromkeys(ids))
    costs = _costs_by_label(text)
    data = {
        "session": call.session,
        "tokens": tokens(text),
        "ids": named,
        "costs": [costs.get(name, 0) for name in named],
        "about": one_line(redact(about), 200),
    }
    event = Event("delivery", reason, data, _key(call, reason))
    try:  # noqa: SIM105 - contextlib is not worth its import on the hook's path
        recording.keep(workspace, [recording.stamp(workspace, event, "", call.client, call.agent)])
    except OSError:
        pass  # the agent needs the text more than the log needs the entry


def _costs_by_label(text: str) -> dict[str, int]:
    """The tokens in the lines that begin `[id]` or `[id | …]`."""
    costs: dict[str, int] = {}
    for line in text.split("\n"):
        if (labelled := line.lstrip("- ")).startswith("["):
            name = labelled[1:].partition("]")[0].partition(" |")[0]
            costs[name] = costs.get(name, 0) + tokens(line)
    return costs


def _key(call: HookCall, reason: str) -> str:
    """Each copy of a hook that is registered twice denies the call. That is one delivery."""
    tool_call = call.events[0].key if call.moment == "before-tool" and call.events else ""
    return tool_call and f"delivery:{reason}:{call.session}:{tool_call}"
