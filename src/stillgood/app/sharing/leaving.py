"""Disconnecting a clone. It needs neither the hub nor psycopg, since either may be gone."""

from stillgood.app.health import writable_journal
from stillgood.app.sharing.automatic import note_choice
from stillgood.app.sharing.reaching import require_link
from stillgood.app.sharing.turns import turn
from stillgood.app.workspace import Workspace
from stillgood.hub.links import remove_link
from stillgood.journal.ledger import Ledger


def withdrawals_due(workspace: Workspace) -> int:
    """How many forgotten events the hub still holds."""
    return Ledger(workspace.journal).withdrawals_due(require_link(workspace).role)


def leave(workspace: Workspace) -> None:
    """Teammates' events go too: a `forget` of theirs could no longer reach them."""
    with turn(workspace):
        Ledger(writable_journal(workspace)).drop_teammates()
        note_choice(workspace, is_automatic=False)
        remove_link(workspace.store)
