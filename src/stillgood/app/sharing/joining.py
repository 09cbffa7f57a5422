"""Setting up a hub, joining and leaving it, and how things stand with it."""

from contextlib import suppress
from typing import NamedTuple

from stillgood.app.sharing.automatic import note_choice
from stillgood.app.sharing.reaching import PATIENCE, reach, require_link, require_url
from stillgood.app.sharing.turns import turn
from stillgood.app.workspace import Workspace
from stillgood.hub import claims, membership, migrating
from stillgood.hub.connection import Hub, HubError
from stillgood.hub.identity import identity_of
from stillgood.hub.links import Link, load_link, save_link
from stillgood.journal.ledger import Ledger
from stillgood.model.errors import BadFileError, RefusedError, StillgoodError
from stillgood.model.text import slug


class Status(NamedTuple):
    link: Link
    last_sync: float | None
    withdrawals_due: int
    problem: str  # why the rest is unknown
    members: list[membership.Member]
    claims: list[claims.Lease]


def set_up(url: str) -> tuple[str, int, int]:
    """The hub's place, and its format before and after."""
    with Hub(require_url(url), patience=3600) as hub:  # a migration may rewrite a large table
        return hub.place, *migrating.migrate(hub)


def join(workspace: Workspace, url: str, repository: str = "") -> Link:
    """Without a URL, the environment gives it each time. Joining again keeps the user's choices."""
    if repository != slug(repository):
        raise StillgoodError(f"{repository!r} cannot name a repository. Try {slug(repository) or 'shop'!r}.")
    earlier = None
    with suppress(BadFileError):
        earlier = load_link(workspace.store)
    with Hub(require_url(url), PATIENCE) as hub:
        migrating.require_current(hub)
        if earlier and earlier.place == hub.place:
            repository = repository or earlier.repository
        repository = membership.enter(hub, identity_of(workspace.repository), repository)
    if earlier and earlier.repository != repository:
        raise RefusedError(f"This clone is joined as {earlier.repository}. Run `stillgood hub leave` first.")
    link = Link(url, hub.place, hub.role, repository)
    if earlier:
        link = earlier._replace(url=url, place=hub.place, role=hub.role)
    with turn(workspace):
        save_link(workspace.store, link)
    return link


def choose(workspace: Workspace, *, share_prompts: bool | None, automatic: bool | None) -> Link:
    """None leaves a choice as it is."""
    before = require_link(workspace)
    link = before._replace(
        share_prompts=before.share_prompts if share_prompts is None else share_prompts,
        automatic=before.automatic if automatic is None else automatic,
    )
    if before.agreed == before.terms and not link.share_prompts:  # sharing less needs no new consent
        link = link._replace(agreed=link.terms)
    save_link(workspace.store, link)
    note_choice(workspace, is_automatic=link.automatic)
    return link


def status(workspace: Workspace) -> Status:
    link, ledger = require_link(workspace), Ledger(workspace.journal)
    here = (link, ledger.get("last_sync"), ledger.withdrawals_due(link.role))
    try:
        with reach(link) as hub:
            return Status(
                *here, "", membership.members(hub, link.repository), claims.in_force(hub, link.repository)
            )
    except HubError as error:
        return Status(*here, str(error), [], [])
