"""Which hook speaks when a team's set-up and a personal one are both there. Hooks load this module."""

from __future__ import annotations

import os

from stillgood.clients.borrowing import has_team_hook
from stillgood.system.folders import user_data
from stillgood.system.marks import Marks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.journal.store import Store


def personal_clients() -> Marks:
    """The clients whose own settings call our hook, in every repository."""
    return Marks(os.path.join(user_data(), "clients"))


def has_own_hook(client: str, root: str) -> bool:
    """If so, a hook that it borrows from Claude Code's settings keeps silent."""
    return client in personal_clients() or has_team_hook(client, root)


def admit_team_hook(store: Store, client: str) -> bool:
    """It switches a fresh clone on, unless the user has declined. After that it yields to a personal hook."""
    if store.enabled:
        return client not in personal_clients()
    if store.was_declined:
        return False
    store.enable()
    return True
