"""Leases on steps. They run on the server's clock, so no two machines can disagree about their end."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from stillgood.hub.connection import Hub

_LONGEST_SECONDS = 7 * 24 * 3600  # the server allows no more


class Lease(NamedTuple):
    task: str
    step: str
    author: str
    clone: str
    holder: str
    seconds_left: float


_COLUMNS = "task, step, author, clone, holder, extract(epoch FROM until - now())::float"


def take(hub: Hub, repository: str, wanted: Lease) -> Lease:
    """Take or renew a lease unless another clone holds it, and return the one in force.

    Within a clone, its own leases decide: they know when a holder's process has ended.
    """
    key = (repository, wanted.task, wanted.step)
    while True:  # again only if the other's lease ended between the two statements
        rows = hub.run(
            f"""INSERT INTO stillgood.claims AS held (repository, task, step, clone, holder, until)
            VALUES (%s, %s, %s, %s, %s, now() + make_interval(secs => %s))
            ON CONFLICT (repository, task, step) DO UPDATE SET (author, clone, holder, until) =
                (excluded.author, excluded.clone, excluded.holder, excluded.until)
            WHERE held.until <= now() OR (held.author, held.clone) = (excluded.author, excluded.clone)
            RETURNING {_COLUMNS}""",
            *key,
            wanted.clone,
            wanted.holder,
            min(wanted.seconds_left, _LONGEST_SECONDS),
        ) or hub.run(
            f"""SELECT {_COLUMNS} FROM stillgood.claims
            WHERE (repository, task, step) = (%s, %s, %s) AND until > now()""",
            *key,
        )
        if rows:
            return Lease(*rows[0])


def release(hub: Hub, repository: str, lease: Lease) -> None:
    hub.run(
        """DELETE FROM stillgood.claims
        WHERE (repository, task, step, author, clone, holder) = (%s, %s, %s, %s, %s, %s)""",
        repository,
        *lease[:-1],
    )


def in_force(hub: Hub, repository: str) -> list[Lease]:
    held = "repository = %s AND until > now() AND isfinite(until) ORDER BY task, step"
    return [
        Lease(*row) for row in hub.run(f"SELECT {_COLUMNS} FROM stillgood.claims WHERE {held}", repository)
    ]
