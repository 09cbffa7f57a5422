"""The journal's tables. A released migration is never edited; a change is a new one."""

import sqlite3

from stillgood.model.terms import TOKENIZER

MIGRATIONS = (
    (
        """CREATE TABLE events (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            text TEXT NOT NULL,
            data TEXT,
            key TEXT NOT NULL,
            session TEXT NOT NULL,
            client TEXT NOT NULL,
            agent TEXT NOT NULL,
            worktree TEXT NOT NULL,
            branch TEXT NOT NULL,
            at REAL NOT NULL,
            origin TEXT NOT NULL,
            digest TEXT,
            twin TEXT,
            UNIQUE (session, key)
        )""",
        "CREATE INDEX events_by_kind ON events (session, kind, at)",
        "CREATE INDEX events_by_digest ON events (session, digest) WHERE digest IS NOT NULL",
        "CREATE INDEX work_by_branch ON events (branch, at) WHERE kind IN ('prompt', 'edit', 'check')",
        "CREATE INDEX rare_by_kind ON events (kind, at)"
        " WHERE kind IN ('check', 'note', 'decided', 'ruled-out')",
        f"CREATE VIRTUAL TABLE search USING fts5(terms, content='', tokenize='{TOKENIZER}')",
        "CREATE TABLE tombstones (digest TEXT PRIMARY KEY) WITHOUT ROWID",
        "CREATE TABLE cursors (transcript TEXT PRIMARY KEY, position INTEGER NOT NULL) WITHOUT ROWID",
    ),
    (
        "DROP INDEX rare_by_kind",
        "CREATE INDEX events_by_time ON events (kind, at)",
        """CREATE TABLE statements (
            event INTEGER, start INTEGER, stop INTEGER, sort TEXT NOT NULL, meaning TEXT NOT NULL, due REAL,
            PRIMARY KEY (event, start)
        ) WITHOUT ROWID""",
        "CREATE INDEX statements_due ON statements (due) WHERE due IS NOT NULL",
        """CREATE TRIGGER statements_go_with_their_event AFTER DELETE ON events
            BEGIN DELETE FROM statements WHERE event = old.number; END""",
        "CREATE TABLE horizons (session TEXT PRIMARY KEY, until REAL NOT NULL, kinds TEXT NOT NULL)"
        " WITHOUT ROWID",
        "CREATE INDEX deliveries_by_session ON events (json_extract(data, '$.session'), at)"
        " WHERE kind = 'delivery'",
        """CREATE TABLE shared (
            author TEXT NOT NULL,
            id TEXT NOT NULL,
            kind TEXT NOT NULL,
            state TEXT NOT NULL,
            number INTEGER,
            session TEXT,
            is_corrected INTEGER NOT NULL DEFAULT 0,
            PRIMARY KEY (author, id)
        ) WITHOUT ROWID""",
        "CREATE INDEX shared_by_number ON shared (number)",
        "CREATE INDEX shared_by_session ON shared (session, kind)",
        "CREATE TABLE sync_state (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
        "CREATE UNIQUE INDEX team_by_key ON events (key) WHERE origin = 'hub'",
        "CREATE INDEX team_by_time ON events (kind, at) WHERE origin = 'hub'",
        "CREATE INDEX team_by_content ON events (json_extract(data, '$.content'), at) WHERE origin = 'hub'",
        "CREATE INDEX own_checks ON events (at) WHERE kind = 'check' AND origin != 'hub'",
    ),
)
FORMAT = len(MIGRATIONS)


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Bring the tables up to date, inside the caller's transaction."""
    for statements in MIGRATIONS[format_of(connection) :]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT}")
