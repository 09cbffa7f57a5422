"""Reading the new end of a live transcript.

No hook reports the reason given for declining a tool call, what the agent said before a crash, or
a queued message that it has not yet taken up.
"""

import os

from stillgood import clients
from stillgood.app.workspace import Workspace
from stillgood.model import paths
from stillgood.recall.work import last_sessions

_SECONDS = 2.0


def catch_up(workspace: Workspace, client: str, transcript: str) -> None:
    if not os.path.isfile(transcript) or not os.access(transcript, os.R_OK):
        return
    has_grown = os.path.getsize(transcript) != workspace.journal.position_in(transcript)
    if has_grown and clients.keeps_transcripts(client):
        from stillgood.importers.transcripts import TranscriptImport

        roots = {workspace.repository.worktree: paths.normal(workspace.root)}
        TranscriptImport(workspace.journal, roots, workspace.branch).rest_of(transcript, _SECONDS)


def catch_up_on_branch(workspace: Workspace, apart_from: str = "") -> None:
    """The last sessions on this branch may have been killed before any hook could do this."""
    for session in last_sessions(workspace.journal, workspace.branch, apart_from):
        _catch_up_on(workspace, session)


def _catch_up_on(workspace: Workspace, session: str) -> None:
    for prompt in workspace.journal.recent(session, ("prompt",), 20)[::-1]:
        if "transcript" in prompt.data:
            catch_up(workspace, prompt.client, prompt.data["transcript"])
            return
