"""What `forget` says of the hub."""

from collections.abc import Sequence

from stillgood.app.sharing.automatic import sync_later
from stillgood.app.workspace import Workspace
from stillgood.hub.links import load_link
from stillgood.journal.ledger import Ledger
from stillgood.model.events import Event


def follow_up_on_hub(workspace: Workspace, forgotten: Sequence[Event]) -> list[str]:
    """Starts a sync if that is automatic. Returns what the user should know."""
    link, lines = load_link(workspace.store), []
    if link and Ledger(workspace.journal).withdrawals_due(link.role):
        sync_later(workspace)
        lines.append("It is still on the hub. `stillgood sync` erases it there, and so in the other clones.")
    if link and any(event.origin == "hub" and event.data["author"] != link.role for event in forgotten):
        lines.append(
            "A teammate's part stays on the hub, until they or its owner use `stillgood hub forget`."
        )
    return lines
