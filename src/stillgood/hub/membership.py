"""The hub's repositories, and who belongs to each."""

import itertools
import secrets
from typing import NamedTuple

from stillgood.hub.connection import Hub, HubError, NoAccessError
from stillgood.hub.identity import Identity
from stillgood.model.errors import RefusedError
from stillgood.model.text import size, some_of

_MAX_ROLE_BYTES = 63  # PostgreSQL cuts a longer name short


class Member(NamedTuple):
    role: str
    last_sync: float | None


def is_admin(hub: Hub) -> bool:
    return bool(hub.one("SELECT stillgood.is_admin()")[0])


def require_admin(hub: Hub) -> None:
    if not is_admin(hub):
        raise RefusedError(f"Only the hub's owner may do that, and you are joined as {hub.role}.")


def require_access(hub: Hub, repository: str) -> None:
    if hub.run("SELECT 1 FROM stillgood.repositories WHERE name = %s", repository):
        return
    if is_admin(hub):
        raise HubError(f"The hub at {hub.place} has no {repository}. Run `stillgood hub join URL` again.")
    raise NoAccessError(hub, repository)


def enter(hub: Hub, identity: Identity, name: str = "") -> str:
    """The repository's name on the hub. The owner's first join creates it."""
    if not is_admin(hub):
        name = name or _recognised(hub, identity) or "this repository"
        require_access(hub, name)
        return name
    with hub.transaction():
        hub.run("LOCK stillgood.repositories IN SHARE ROW EXCLUSIVE MODE")
        name = name or _recognised(hub, identity) or _new_name(hub, identity)
        hub.run(
            """INSERT INTO stillgood.repositories AS known VALUES (%s, %s) ON CONFLICT (name)
            DO UPDATE SET marks = ARRAY(SELECT DISTINCT unnest(known.marks || excluded.marks))""",
            name,
            identity.marks,
        )
        _admit(hub, name, hub.role)
    return name


def add_member(hub: Hub, repository: str, role: str) -> str:
    """If the role is new to the server it is created, and its password returned."""
    if not 0 < size(role) <= _MAX_ROLE_BYTES or not role.isprintable():
        raise HubError(f"A role's name has 1 to {_MAX_ROLE_BYTES} bytes and no control characters.")
    password = ""
    with hub.transaction():
        if not hub.run("SELECT 1 FROM pg_roles WHERE rolname = %s", role):
            if hub.one("SELECT rolsuper OR rolcreaterole FROM pg_roles WHERE rolname = user") != (True,):
                fix = "Have the server's administrator create it, and run this again."
                raise HubError(f"There is no role {role}, and {hub.role} may not create roles. {fix}")
            password = secrets.token_urlsafe(24)
            template = "SELECT format('CREATE ROLE %%I LOGIN PASSWORD %%L', %s::text, %s::text)"
            hub.run(hub.one(template, role, hub.verifier(role, password))[0])
        _admit(hub, repository, role)
    return password


def remove_member(hub: Hub, repository: str, role: str) -> None:
    if role == hub.role:
        raise RefusedError(f"{role} owns the hub, and so has access to all of it.")
    removal = "DELETE FROM stillgood.members WHERE repository = %s AND member = %s RETURNING 1"
    with hub.transaction():
        if not hub.run(removal, repository, role):
            raise HubError(f"{role} is not a member of {repository}. `stillgood hub status` lists them.")
        hub.run("DELETE FROM stillgood.claims WHERE repository = %s AND author = %s", repository, role)


def members(hub: Hub, repository: str) -> list[Member]:
    rows = hub.run(
        """SELECT member, extract(epoch FROM at)::float FROM stillgood.members LEFT JOIN stillgood.visits
        ON (visits.repository, author) = (members.repository, member) AND at BETWEEN 'epoch' AND now()
        WHERE members.repository = %s ORDER BY member""",
        repository,
    )
    return [Member(*row) for row in rows]


def _admit(hub: Hub, repository: str, role: str) -> None:
    hub.run("INSERT INTO stillgood.members VALUES (%s, %s) ON CONFLICT DO NOTHING", role, repository)


def _recognised(hub: Hub, identity: Identity) -> str:
    candidates: list[str] = []
    for mark in identity.marks:
        found = hub.run("SELECT name FROM stillgood.repositories WHERE %s = ANY (marks) ORDER BY name", mark)
        if len(found) == 1:
            return str(found[0][0])
        candidates = candidates or [name for (name,) in found]
    if candidates:
        raise HubError(f"This clone could be any of {some_of(candidates)}. Choose with --repository NAME.")
    if not identity.is_complete:
        names = [name for (name,) in hub.run("SELECT name FROM stillgood.repositories ORDER BY name")]
        raise HubError(
            "This clone is shallow or has no commit yet, and the hub does not know it by a remote. "
            f"Name it with --repository NAME{f', such as {some_of(names)}' if names else ''}."
        )
    return ""


def _new_name(hub: Hub, identity: Identity) -> str:
    taken = {name for (name,) in hub.run("SELECT name FROM stillgood.repositories")}
    names = itertools.chain([identity.name], (f"{identity.name}-{n}" for n in itertools.count(2)))
    return next(name for name in names if name not in taken)
