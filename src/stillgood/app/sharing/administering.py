"""Changing the hub itself: its members, and rows that no clone may hold any more."""

from stillgood.app.sharing.reaching import reach, require_link
from stillgood.app.workspace import Workspace
from stillgood.hub import exchange, membership
from stillgood.hub.shapes import Row
from stillgood.model.errors import StillgoodError


def add_member(workspace: Workspace, role: str) -> str:
    """The role's password, if it had to be created."""
    link = require_link(workspace)
    with reach(link) as hub:
        membership.require_admin(hub)
        return membership.add_member(hub, link.repository, role)


def remove_member(workspace: Workspace, role: str) -> None:
    link = require_link(workspace)
    with reach(link) as hub:
        membership.require_admin(hub)
        membership.remove_member(hub, link.repository, role)


def erasable(workspace: Workspace, name: str) -> Row:
    link = require_link(workspace)
    author, _, row_id = name.rpartition("/")
    with reach(link) as hub:
        row = exchange.find(hub, link.repository, author, row_id)
        if row is None:
            raise StillgoodError(f"The hub has no row {name!r}. `stillgood recall --team` shows their ids.")
        if row.author != hub.role:
            membership.require_admin(hub)
    return row


def erase(workspace: Workspace, row: Row) -> None:
    link = require_link(workspace)
    with reach(link) as hub:
        exchange.erase_any(hub, link.repository, row)


def prune(workspace: Workspace, days: int) -> int:
    link = require_link(workspace)
    with reach(link, patience=3600) as hub:
        membership.require_admin(hub)
        return exchange.prune(hub, link.repository, days)
