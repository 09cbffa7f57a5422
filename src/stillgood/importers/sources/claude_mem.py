"""claude-mem: one SQLite database for all projects, or a JSON export of the same rows."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from stillgood.clients.payloads import object_at, objects_at, text_at
from stillgood.importers.sources.file import SourceFile, settings_in
from stillgood.importers.sources.items import UNASSIGNED, Item, Knowledge, Left, Observation, Owner
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.values import joined, moment, strings

_Row = dict[str, Any]

_DEFAULT_FOLDER = "~/.claude-mem"
# Each table's name in an export.
_EXPORTED_AS = {
    "sdk_sessions": "sessions",
    "observations": "observations",
    "session_summaries": "summaries",
    "user_prompts": "prompts",
}
_SESSION_COLUMNS = ("memory_session_id", "content_session_id")
_SUMMARY_PARTS = ("request", "investigated", "learned", "completed", "next_steps", "notes")


def find(project: Project) -> list[str]:
    settings = settings_in(os.path.expanduser(f"{_DEFAULT_FOLDER}/settings.json"))
    places = (dict(os.environ), object_at(settings, "env"), settings)
    folder = next(filter(None, (text_at(place, "CLAUDE_MEM_DATA_DIR") for place in places)), _DEFAULT_FOLDER)
    return [os.path.join(os.path.expanduser(folder), "claude-mem.db")]


def recognises(file: SourceFile) -> bool:
    if database := file.database:
        tables = database.tables & _EXPORTED_AS.keys()
        columns = {column for table in tables for column in database.columns(table)}
        # Other programs have a table of observations too, so one table alone is told by its columns.
        return len(tables) > 1 or bool(columns & {*_SESSION_COLUMNS}) or {"project", "narrative"} <= columns
    return "exportedAt" in file.export and isinstance(file.export.get("observations"), list)


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    def rows(table: str) -> Iterable[_Row]:
        return file.database.rows(table) if file.database else objects_at(file.export, _EXPORTED_AS[table])

    started = list(rows("sdk_sessions"))
    sessions = {row[column]: row for row in started for column in _SESSION_COLUMNS if text_at(row, column)}
    yield from (Owner(text_at(row, "project")) for row in started)

    def entry(table: str, row: _Row, text: str) -> Observation:
        named = text_at(row, "memory_session_id") or text_at(row, "content_session_id")
        session = sessions.get(named, {})
        owners = (row.get("merged_into_project"), row.get("project"), session.get("project"))
        at = moment(row, "created_at_epoch", "created_at")
        place = f"{named} {row.get('prompt_number') or at}"
        return Observation(
            f"{table} {row.get('id') or place}",
            text,
            at or moment(session, "started_at_epoch", "started_at"),
            [*strings([*owners, file.export.get("project")]), UNASSIGNED][0],
            strings(row.get("files_modified") or row.get("files_edited")) or strings(row.get("files_read")),
            text_at(session, "content_session_id") or named,
        )

    for row in rows("observations"):
        prose = (row.get(column) for column in ("title", "subtitle", "narrative", "text"))
        yield _by_type(row, entry("observations", row, joined(*prose, strings(row.get("facts")))))
    for row in rows("session_summaries"):
        parts = (
            f"{name.replace('_', ' ').capitalize()}: {row[name]}" for name in _SUMMARY_PARTS if row.get(name)
        )
        yield entry("session_summaries", row, joined(*parts))
    prompts = [entry("user_prompts", row, text_at(row, "prompt_text")) for row in rows("user_prompts")]
    # A session's own row repeats its first prompt, and in older versions is the only place for it.
    prompted = {prompt.session for prompt in prompts}
    openings = (entry("sdk_sessions", row, text_at(row, "user_prompt")) for row in started)
    prompts += [opening for opening in openings if opening.text and opening.session not in prompted]
    yield from (prompt._replace(kind="prompt") for prompt in prompts)
    if file.database:
        yield Left("raw tool calls", sum(1 for _ in file.database.rows("tool_uses")))
        yield from file.database.damage


def _by_type(row: _Row, seen: Observation) -> Item:
    if row.get("type") == "sensitive":
        return Left("marked sensitive")
    if row.get("type") == "decision":
        return Knowledge(seen.key, "decision", seen.text, seen.at, seen.project, seen.files)
    return seen
