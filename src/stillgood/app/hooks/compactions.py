"""For a client that reports no compaction: its summary shows in the next request to the model.

What is put into a request lasts for that request only. So the brief stays due until a prompt or
a tool's result can carry it into the history.
"""

import zlib

from stillgood.app.hooks.postponing import postpone_brief, postponed_brief
from stillgood.app.workspace import Workspace
from stillgood.model.events import Answer, HookCall


def before_request(workspace: Workspace, call: HookCall) -> Answer:
    summary = zlib.crc32(call.summary.encode("utf-8", "replace"))
    if workspace.store.running(call.session).claim(f"summary {summary}"):
        _make_due(workspace, call)
    if brief := postponed_brief(workspace, call):
        _make_due(workspace, call)
    return Answer(context=brief)


def _make_due(workspace: Workspace, call: HookCall) -> None:
    postpone_brief(workspace, HookCall("compacted", call.session, call.cwd))
    workspace.store.echoes(call.session).clear()  # even if it has just been said
