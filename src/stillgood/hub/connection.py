"""Talking to PostgreSQL: never for long, and with errors that say what to do and hold no password."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from stillgood.model.errors import StillgoodError
from stillgood.model.text import one_line
from stillgood.system.extras import how_to_install

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError:
    raise StillgoodError(f"The hub needs psycopg. {how_to_install('hub')}.") from None

_CONNECT_SECONDS = 5
_REFUSED_LOGIN = ("password", "authentication", "pg_hba", 'role "', "permission denied")
# Whatever the server's defaults: no other schema's function stands in for PostgreSQL's own, what was
# acknowledged survives a crash, and a statement that waited for a lock sees its holder's work.
# Compiling these short queries would only cost time.
_SETTINGS = """SELECT session_user,
    pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', false),
    pg_catalog.set_config('synchronous_commit', 'on', false),
    pg_catalog.set_config('default_transaction_isolation', 'read committed', false),
    pg_catalog.set_config('jit', 'off', false),
    pg_catalog.set_config('statement_timeout', %s, false)"""


class HubError(StillgoodError):
    """The hub cannot be used."""


class HubDownError(HubError):
    """It cannot be reached just now."""


class NoAccessError(HubError):
    def __init__(self, hub: "Hub", repository: str = "this repository") -> None:
        super().__init__(
            f"The role {hub.role} has no access to {repository} on the hub at {hub.place}. "
            f"Ask the hub's owner to run `stillgood hub add {hub.role}` in a clone of it."
        )


class Hub:
    """Each statement commits by itself, so a client that stalls or dies holds no lock."""

    def __init__(self, url: str, patience: int) -> None:
        """`patience` is how many seconds one statement may take."""
        self.place = place_of(url)
        self._patience = patience
        settings = _parsed(url)
        settings.update(client_encoding="utf8", fallback_application_name="stillgood")
        settings.setdefault("connect_timeout", min(patience, _CONNECT_SECONDS))
        try:
            self._connection = psycopg.connect(**settings, autocommit=True, prepare_threshold=None)
        except psycopg.Error as error:
            raise self._refusal(error) from None
        try:
            self.role: str = self.one(_SETTINGS, f"{patience}s")[0]
        except BaseException:
            self._connection.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def run(self, statement: str, *values: object) -> list[tuple[Any, ...]]:
        watchdog = threading.Timer(self._patience + 1, self._hang_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            cursor = self._connection.execute(statement.encode(), values or None)
            return cursor.fetchall() if cursor.description else []
        except psycopg.Error as error:
            raise self._failure(error) from None
        except UnicodeEncodeError as error:
            raise HubError(f"The hub takes only UTF-8, and {error.object[:80]!r} is not.") from None
        finally:
            watchdog.cancel()

    def one(self, statement: str, *values: object) -> tuple[Any, ...]:
        return self.run(statement, *values)[0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """After an error the hub is not used again, and closing it rolls back."""
        self.run("BEGIN")
        yield
        self.run("COMMIT")

    def verifier(self, role: str, password: str) -> str:
        """What the server stores for a password, so that no log of its statements sees the password."""
        return self._connection.pgconn.encrypt_password(
            password.encode(), role.encode(), b"scram-sha-256"
        ).decode()

    def _hang_up(self) -> None:
        """A server that has frozen, or a network that has gone, enforces no timeout."""
        with (
            suppress(OSError, psycopg.Error),
            socket.socket(fileno=socket.dup(self._connection.fileno())) as wire,
        ):
            wire.shutdown(socket.SHUT_RDWR)

    def _refusal(self, error: psycopg.Error) -> HubError:
        cause = _cause(error)
        if any(sign in cause for sign in _REFUSED_LOGIN):
            fix = "Check the role and its password, and run `stillgood hub join URL` with the right ones."
            return HubError(f"The hub at {self.place} refused the login: {cause}. {fix}")
        if "does not exist" in cause:
            return HubError(f"There is no hub at {self.place}: {cause}. Create it, or correct the URL.")
        fix = "Check the host, the port and the network, and that PostgreSQL is running."
        return HubDownError(f"Cannot reach the hub at {self.place}: {cause}. {fix}")

    def _failure(self, error: psycopg.Error) -> HubError:
        if self._connection.broken or isinstance(error, psycopg.errors.QueryCanceled):
            return HubDownError(f"The hub at {self.place} stopped answering: {_cause(error)}. Try again.")
        if isinstance(error, psycopg.errors.InsufficientPrivilege):
            return HubError(f"The hub at {self.place} refused: {_cause(error)}. Ask the database's owner.")
        return HubError(f"The hub at {self.place} reported an error: {_cause(error)}.")


def place_of(url: str) -> str:
    """Host, port and database: all of a URL that is ever shown."""
    settings = _parsed(url)
    host, port, database = (
        settings.get(name) or os.environ.get(variable, "")
        for name, variable in (("host", "PGHOST"), ("port", "PGPORT"), ("dbname", "PGDATABASE"))
    )
    return f"{host or 'localhost'}:{port or 5432}/{database}".removesuffix("/")


def _parsed(url: str) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    with suppress(psycopg.Error, UnicodeError):  # libpq's own message would quote the password
        settings = conninfo_to_dict(url.strip())
    # An unescaped @ or / moves part of a password into a field that errors name.
    if not settings or any("@" in settings.get(name, "") for name in ("host", "port", "dbname")):
        raise HubError(
            "That is not a PostgreSQL URL. Write it as postgresql://ROLE:PASSWORD@HOST:PORT/DATABASE, "
            "with any @, /, % or space in the password as %40, %2F, %25 or %20."
        )
    return settings


def _cause(error: psycopg.Error) -> str:
    first_line = error.diag.message_primary or str(error).partition("\n")[0]
    return one_line(first_line.rpartition(" failed: ")[2].replace("FATAL:", "")).rstrip(".")
