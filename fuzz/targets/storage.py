"""Our own stores after damage, rows from a hub, and other tools' stores."""

import json
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path

from fuzz import Target, target
from stillgood.hub.incoming import event_of
from stillgood.hub.scrubbing import Scrubber
from stillgood.hub.shapes import KINDS, Row, shaped
from stillgood.importers import archive, conversion
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Knowledge, Observation
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.table import SOURCES
from stillgood.journal import salvaging, schema, spool
from stillgood.journal.copying import Stored
from stillgood.journal.journal import Journal
from stillgood.journal.opening import open_journal, spooled
from stillgood.journal.store import Store
from stillgood.model.events import Event
from stillgood.system.sqlite import scratch
from stillgood.system.sqlite_damage import is_damaged
from stillgood.system.sqlite_pages import rows_in

_CHECK = {"result": "fail", "summary": "1 failed", "failures": ["FAILED a"], "exit": 1, "parts": []}
_EPISODE = {"asked": ["Round"], "files": ["a.py"], "started": 1, "ended": 2.5}
_EVENTS = [
    Event("prompt", "合計 " * 200, key="p", session="s", at=1.5, number=1),
    Event("check", "pytest", _CHECK, "c", session="s", at=2, number=2),
    Event("episode", "Asked: Round", _EPISODE, "e", session="s", at=3, number=3),
]
_SMALL_PAGES = "PRAGMA page_size = 512;"


@contextmanager
def _saved(name: str, data: bytes) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        yield str(path)


def _database(script: str) -> bytes:
    with closing(scratch()) as connection:
        connection.executescript(_SMALL_PAGES + script)
        return connection.serialize()


def _journal() -> Journal:
    connection = scratch()
    connection.executescript(_SMALL_PAGES)
    schema.migrate(connection)
    return Journal(connection)


@cache
def _sound_journal() -> bytes:
    with closing(_journal()) as journal:
        journal.add(_EVENTS)
        journal.bury(["0" * 24])
        return journal.connection.serialize()


@target(_database("CREATE TABLE t (a PRIMARY KEY, b); INSERT INTO t VALUES (1.5, 'é'), (-9, zeroblob(900))"))
def pages(data: bytes) -> None:
    list(rows_in(data))


def _damaged_journal(data: bytes, near: bytes) -> bytes:
    """A journal is larger than an input may be, so each three bytes say what to put where in one."""
    content = bytearray(_sound_journal())
    focus = content.index(near) - 256
    for high, low, value in zip(data[::3], data[1::3], data[2::3], strict=False):
        place = high << 8 | low
        content[(focus + place % 512 if high % 2 else place) % len(content)] = value
    return bytes(content)


@target(b"\0\0\xff", b"\x01\x00\xff" * 9)
def a_damaged_journal_opens(data: bytes) -> None:
    with _saved("stillgood/journal.db", _damaged_journal(data, b"client TEXT")) as path:
        store = Store(*[str(Path(path).parents[1])] * 2)
        spool.put(store.spool, _EVENTS[:1])
        open_journal(store, 0).close()
        with suppress(sqlite3.Error):  # `doctor` names these
            is_damaged(path, salvaging.check_journal)


@target(b"\0\0\xff", b"\x04\x00\x0d" * 9)
def a_salvaged_journal_is_sound(data: bytes) -> None:
    with closing(scratch()) as new:
        salvaging.salvage_journal(_damaged_journal(data, b"pytest"), new)
        salvaging.check_journal(new)
        journal = Journal(new)
        journal.forget([stored.event for stored in journal.stored()])


@target(json.dumps({"format": 1, "events": list(map(vars, _EVENTS[1:]))}))
def a_spool_file_holds_up_nothing(data: bytes) -> None:
    with _saved("1-1-a.json", data) as path, closing(_journal()) as journal:
        journal.add(spooled(path) or salvaging.events_in_spool_file(data.decode("utf-8", "replace")))
        salvaging.check_journal(journal.connection)


_ENTRIES = [archive.RecordFile("a", "notes", "a.md", b"\xff"), archive.Tombstone("0" * 24)]


@target("".join(archive.lines_of([*_ENTRIES, *(Stored(event, None) for event in _EVENTS[1:])])))
def an_export_restores_to_a_sound_journal(data: bytes) -> None:
    with _saved("all.jsonl", data) as path, closing(_journal()) as journal:
        entries = []
        with suppress(ValueError, RecursionError):  # `import` names these
            entries = list(archive.entries_in(SourceFile(path)))
        journal.restore(entry for entry in entries if isinstance(entry, Stored))
        salvaging.check_journal(journal.connection)


@target(*map(json.dumps, (_CHECK, _EPISODE, {"to": "all", "from": "ann"})))
def a_row_from_the_hub_can_be_stored(data: bytes) -> None:
    text = data.decode("utf-8", "replace")
    rows = [Row("ann", f"{zlib.crc32(kind.encode()):024x}", kind, text=text, data=text) for kind in KINDS]
    if events := list(filter(None, map(event_of, rows))):
        with closing(_journal()) as journal:
            assert journal.restore(Stored(event, None) for event in events) == len(events)


@target("cd /home/zoe/shop && cc -I/tmp/a C:\\Users\\b.c", "stillgood note rule x")
def a_row_for_the_hub_fits_its_table(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    scrub = Scrubber(["/home/zoe/shop"], "/home/zoe").scrub
    row = shaped(Row("", "", "prompt", text, text, text, text=text), scrub)
    assert b"\0" not in "".join((row.session, row.text)).encode()
    assert max(len(row.session), len(row.client)) <= 200


def _source(tool: str, name: str, *seeds: str | bytes) -> Target:
    project = Project("/shop", ["/shop"], ["shop"], [])

    def read(data: bytes) -> None:
        items = []
        # `import` names these.
        with _saved(name, data) as path, suppress(ValueError, sqlite3.Error), SourceFile(path) as file:
            items = list(SOURCES[tool].read(file, project)) if SOURCES[tool].recognises(file) else []
        for item in items:
            if isinstance(item, Knowledge | Observation):
                project.owns(item.project)
                conversion.cleaned(item.text)
            if isinstance(item, Knowledge) and item.text.strip():
                conversion.with_succession([conversion.draft(item, conversion.Origin(tool, path, name))])

    return target(*seeds)(read)


_SESSIONS = [{"id": "a", "content_session_id": "a", "project": "shop", "cwd": "/shop", "user_prompt": "Hi"}]
_ROW = {"id": "1", "type": "decision", "title": "T", "content": "C", "facts": '["f"]', "files": ["/shop/a"]}
_ROW |= {"sessionIds": ["a"], "createdAt": "2025-01-01T00:00:00Z", "created_at": "2025-01-01"}
_EXPORT = {"exportedAt": "2025", "sessions": _SESSIONS, "summaries": [_ROW]}
_NOTE = "# Cents\n\n## Decisions\n\n- supersedes [[Floats]]\n\n## Next steps\n\nShip `a.py`.\n"
_FIELDS = "---\ntitle: Cents\ndescription: Money\ntype: user\npermalink: cents\ndate: 2025-01-02\n"
_FIELDS += "problem_type: bug\nsymptoms: [slow]\n---\n"

agentmemory = _source(
    "agentmemory", "a.json", json.dumps(_EXPORT | {"memories": [_ROW], "observations": {"a": [_ROW]}})
)
claude_mem = _source(
    "claude-mem",
    "a.json",
    json.dumps(_EXPORT | {"observations": [_ROW]}),
    _database("""CREATE TABLE observations (id, project, narrative, type, facts, created_at_epoch);
        INSERT INTO observations VALUES (1, 'shop', 'Cents', 'decision', '["f"]', 1740823200000)"""),
)
mempalace = _source(
    "mempalace",
    "shop/general.md",
    "# shop / general\n\n## drawer_1\n\n> Talk\n\n| Source | /shop/a |\n| Filed | 2025-04-02T10:00:00 |\n",
    _database("""CREATE TABLE entities (id, name); INSERT INTO entities VALUES ('s', 'Shop');
        CREATE TABLE triples (id, subject, predicate, object, valid_to, source_file);
        INSERT INTO triples VALUES (1, 's', 'runs_on', 'pg', '2025-02-01', '/shop/a')"""),
)
beads = _source("beads", ".beads/issues.jsonl", '{"_type": "memory", "key": "k", "value": "Ports"}\n')
basic_memory = _source("basic-memory", "a.md", _FIELDS + _NOTE)
compound = _source("compound", "a.md", _FIELDS + _NOTE)
claude_memory = _source("claude-memory", "memory/MEMORY.md", _FIELDS + _NOTE, "- [A](a.md)\n" + _NOTE)
vscode_memory = _source("vscode-memory", "a/b/memory-tool/memories/repo/a.md", _NOTE)
memory_bank = _source("memory-bank", "memory-bank/techContext.md", _NOTE)
simone = _source(
    "simone", ".simone/05_ARCHITECTURAL_DECISIONS/ADR001_a.md", "---\nstatus: accepted\n---\n" + _NOTE
)
handoff = _source("handoff", "HANDOFF.md", _FIELDS + _NOTE)
