"""Sending rows, erasing them, and fetching every change exactly once.

A row's number is given before its transaction commits, so "numbers above my last" would miss a
slow writer's rows. A clone instead keeps a snapshot of which transactions had committed, and next
time asks for the rows of all that have committed since.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import orjson

from stillgood.hub.connection import Hub
from stillgood.hub.shapes import FORGOTTEN, Row
from stillgood.model.terms import MAX_QUERY_TERMS, STOP_WORDS, searchable, words
from stillgood.recall.search.found import Scope

BATCH = 1000
_NOTHING_COMMITTED = "1:1:"
_COLUMNS = "author, id, kind, session, client, branch, at, text, data::text, is_corrected"
_BLANKED = f"""kind = '{FORGOTTEN}', session = '', client = '', branch = '', at = 0, text = '', data = '{{}}',
    terms = '', written_by = DEFAULT"""


class Cursor(NamedTuple):
    since: str = _NOTHING_COMMITTED  # every row that this snapshot saw has been fetched
    until: str = ""  # the snapshot being caught up with, if a sync was cut short
    transaction: str = "0"  # and the last row fetched on the way there
    number: int = 0


def lineage(hub: Hub) -> str:
    """Changes when the hub is made anew, restored or failed over: it may have lost rows then."""
    return str(
        hub.one(
            """SELECT concat_ws('/', system_identifier, timeline_id, 'stillgood.events'::regclass::oid)
            FROM pg_control_system(), pg_control_checkpoint()"""
        )[0]
    )


def is_ahead(hub: Hub, cursor: Cursor) -> bool:
    """Whether the clone has seen transactions that the hub has not, as when its files are put back."""
    comparison = "SELECT pg_snapshot_xmax(%s::pg_snapshot) > pg_snapshot_xmax(pg_current_snapshot())"
    return bool(hub.one(comparison, cursor.until or cursor.since)[0])


def changes(hub: Hub, repository: str, cursor: Cursor) -> Iterator[tuple[list[Row], Cursor]]:
    """Batches of rows, whose data is still JSON, each with the cursor to store along with it."""
    if cursor.until:
        yield from _catch_up(hub, repository, cursor)
    # Writing forces the log to disk. Otherwise a crash could reuse ids that the snapshot counts as done.
    (now,) = hub.one(
        """INSERT INTO stillgood.visits (repository) VALUES (%s)
        ON CONFLICT (repository, author) DO UPDATE SET at = now() RETURNING pg_current_snapshot()::text""",
        repository,
    )
    since = cursor.until or cursor.since
    oldest_unfinished = since.partition(":")[0]
    yield from _catch_up(hub, repository, Cursor(since, now, oldest_unfinished))


def _catch_up(hub: Hub, repository: str, cursor: Cursor) -> Iterator[tuple[list[Row], Cursor]]:
    while cursor.until:
        # A first sync takes all: restored rows keep the ids of another server's transactions.
        found = hub.run(
            f"""SELECT {_COLUMNS}, written_by::text AS transaction, number FROM stillgood.events
            WHERE repository = %s AND (written_by, number) > (%s::xid8, %s)
            AND NOT pg_visible_in_snapshot(written_by, %s::pg_snapshot)
            AND (%s OR pg_visible_in_snapshot(written_by, %s::pg_snapshot))
            ORDER BY written_by, number LIMIT {BATCH}""",
            repository,
            cursor.transaction,
            cursor.number,
            cursor.since,
            cursor.since == _NOTHING_COMMITTED,
            cursor.until,
        )
        is_last = len(found) < BATCH
        cursor = Cursor(cursor.until) if is_last else Cursor(cursor.since, cursor.until, *found[-1][-2:])
        yield [Row(*row[:-2]) for row in found], cursor


def send(hub: Hub, repository: str, rows: Sequence[Row]) -> None:
    """A row that is there already stays as it is. Only an episode changes, unless it was forgotten."""
    hub.run(
        """INSERT INTO stillgood.events AS stored
            (repository, id, kind, session, client, branch, at, text, data, is_corrected, terms)
        SELECT %s, id, kind, session, client, branch, at, text, data, is_corrected,
            to_tsvector('english', words)
        FROM json_to_recordset(%s::json) AS sent (id text, kind text, session text, client text, branch text,
            at float, text text, data jsonb, is_corrected boolean, words text)
        ORDER BY id
        ON CONFLICT (repository, author, id) DO UPDATE SET written_by = DEFAULT,
            branch = excluded.branch, at = excluded.at, text = excluded.text, data = excluded.data,
            is_corrected = excluded.is_corrected, terms = excluded.terms
        WHERE stored.kind = 'episode' AND (stored.data, stored.text) != (excluded.data, excluded.text)""",
        repository,
        orjson.dumps([{**row._asdict(), "words": " ".join(_words_of(row))} for row in rows]).decode(),
    )


def erase(hub: Hub, repository: str, ids: Sequence[str]) -> None:
    """Blank the caller's rows. The id stays, to tell every clone, and to keep the row from coming back."""
    hub.run(
        f"""INSERT INTO stillgood.events AS stored (repository, id, kind)
        SELECT %s, id, '{FORGOTTEN}' FROM unnest(%s::text[]) AS id ORDER BY id
        ON CONFLICT (repository, author, id) DO UPDATE SET {_BLANKED} WHERE stored.kind != '{FORGOTTEN}'""",
        repository,
        list(ids),
    )


def erase_any(hub: Hub, repository: str, row: Row) -> None:
    """Another's row too, if the caller owns the hub."""
    erasure = f"UPDATE stillgood.events SET {_BLANKED} WHERE (repository, author, id) = (%s, %s, %s)"
    hub.run(erasure, repository, row.author, row.id)


def prune(hub: Hub, repository: str, days: int) -> int:
    """Delete old rows from the hub alone. Erased ones stay, for a clone that has been away."""
    (count,) = hub.one(
        f"""WITH gone AS (DELETE FROM stillgood.events WHERE repository = %s AND kind != '{FORGOTTEN}'
        AND at < extract(epoch FROM now() - make_interval(days => %s)) RETURNING 1)
        SELECT count(*) FROM gone""",
        repository,
        days,
    )
    return int(count)


def find(hub: Hub, repository: str, author: str, row_id: str) -> Row | None:
    found = hub.run(
        f"""SELECT {_COLUMNS} FROM stillgood.events
        WHERE (repository, author, id) = (%s, %s, %s) AND kind != '{FORGOTTEN}'""",
        repository,
        author,
        row_id,
    )
    return Row(*found[0]) if found else None


def search(hub: Hub, repository: str, query: str, scope: Scope, limit: int) -> list[Row]:
    """Those with every word first, then those with any. Nothing typed is read as query syntax."""
    terms = [word for word in dict.fromkeys(words(searchable(query))) if word not in STOP_WORDS]
    terms = terms[:MAX_QUERY_TERMS]
    found: dict[tuple[Any, ...], None] = {}
    for expression in dict.fromkeys((" & ".join(terms), " | ".join(terms))):
        if len(found) < limit and (expression or not query.strip()):
            rows = hub.run(
                f"""SELECT {_COLUMNS}
                FROM to_tsquery('english', %s) AS query, stillgood.matching(%s, query, %s, %s, %s, %s)
                ORDER BY ts_rank(terms, query) DESC, at DESC LIMIT %s""",
                expression or None,
                repository,
                scope.path,
                [kind.removeprefix("team-") for kind in scope.kinds],
                scope.start,
                scope.end,
                limit,
            )
            found |= dict.fromkeys(rows)
    return [Row(*row) for row in found][:limit]


def _words_of(row: Row) -> list[str]:
    lists = ("asked", "done", "failed", "open", "dependencies", "files", "failures")
    return words(
        searchable(" ".join([row.text, *(line for name in lists for line in row.data.get(name, ()))]))
    )
