"""From a clone to its hub. psycopg is slow to import and may be missing, so only `reach` loads it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from stillgood.app.workspace import Workspace
from stillgood.hub.links import URL_VARIABLE, Link, load_link
from stillgood.model.errors import StillgoodError

if TYPE_CHECKING:
    from stillgood.hub.connection import Hub

PATIENCE = 30  # seconds for one statement


def require_link(workspace: Workspace) -> Link:
    link = load_link(workspace.store)
    if link is None:
        raise StillgoodError("This clone has joined no hub. Run `stillgood hub join URL`.")
    return link


def require_url(given: str) -> str:
    url = given or os.environ.get(URL_VARIABLE)
    if not url:
        raise StillgoodError(
            f"The hub's URL is missing. Set {URL_VARIABLE}, or give it to `hub init` or `join`."
        )
    return url


@contextmanager
def reach(link: Link, patience: int = PATIENCE) -> Iterator[Hub]:
    from stillgood.hub.connection import Hub, HubError
    from stillgood.hub.membership import require_access
    from stillgood.hub.migrating import require_current

    with Hub(require_url(link.url), patience) as hub:
        if (hub.role, hub.place) != (link.role, link.place):
            raise HubError(
                f"This clone joined {link.place} as {link.role}, but the environment now leads to "
                f"{hub.place} as {hub.role}. Correct it, or run `stillgood hub join` again."
            )
        require_current(hub)
        require_access(hub, link.repository)
        yield hub
