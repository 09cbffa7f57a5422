"""Which format a hub has, and bringing it up to date."""

from stillgood.hub import schema
from stillgood.hub.connection import Hub, HubError, NoAccessError

_OLDEST_SERVER = 130000  # the first with 64-bit transaction ids


def require_current(hub: Hub) -> None:
    found = _format_of(hub)
    if found < len(schema.MIGRATIONS):
        cause = f"has the older format {found}" if found else "is not set up"
        raise HubError(f"The hub at {hub.place} {cause}. Its owner must run `stillgood hub init URL`.")


def migrate(hub: Hub) -> tuple[int, int]:
    """All of it or none. Returns the format before and after."""
    version, encoding = hub.one("SELECT current_setting('server_version_num')::int, getdatabaseencoding()")
    if version < _OLDEST_SERVER or encoding != "UTF8":
        found_here = f"PostgreSQL {version // 10000} with the encoding {encoding}"
        raise HubError(f"{hub.place} is {found_here}. A hub needs 13 or later, and a UTF8 database.")
    with hub.transaction():
        hub.run("SELECT pg_advisory_xact_lock(hashtext('stillgood'))")
        found = _format_of(hub)
        for version, statements in enumerate(schema.MIGRATIONS[found:], found + 1):
            hub.run(statements)
            hub.run("UPDATE stillgood.format SET version = %s", version)
    return found, len(schema.MIGRATIONS)


def _format_of(hub: Hub) -> int:
    if hub.one("SELECT to_regclass('stillgood.format')") == (None,):
        return 0
    (found,) = hub.one("SELECT max(version) FROM stillgood.format")
    if found is None:
        raise NoAccessError(hub)
    if found > len(schema.MIGRATIONS):
        formats = f"format {found}; this one knows up to {len(schema.MIGRATIONS)}"
        raise HubError(
            f"The hub at {hub.place} has the schema of a newer stillgood ({formats}). Upgrade stillgood."
        )
    return int(found)
