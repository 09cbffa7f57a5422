"""claude-mem: one SQLite database for all projects, or a JSON export of the same rows."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from stillgood.clients.payloads import objects_at, text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import UNASSIGNED, Item, Knowledge, Left, Observation
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.values import joined, moment, strings

_Row = dict[str, Any]

# Each table's name in an export.
_EXPORTED_AS = {
    "sdk_sessions": "sessions",
    "observations": "observations",
    "session_summaries": "summaries",
    "user_prompts": "prompts",
}
_SUMMARY_PARTS = ("request", "investigated", "learned", "completed", "next_steps", "notes")


def find(project: Project) -> list[str]:
    folder = os.environ.get("CLAUDE_MEM_DATA_DIR") or os.path.expanduser("~/.claude-mem")
    return [os.path.join(folder, "claude-mem.db")]


def recognises(file: SourceFile) -> bool:
    if file.database:
        return "observations" in file.database.tables and bool(
            file.database.tables & {"sdk_sessions", "session_summaries"}
        )
    return "exportedAt" in file.export and isinstance(file.export.get("observations"), list)


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    def rows(table: str) -> Iterable[_Row]:
        return file.database.rows(table) if file.database else objects_at(file.export, _EXPORTED_AS[table])

    sessions = {
        row[column]: row
        for row in rows("sdk_sessions")
        for column in ("memory_session_id", "content_session_id")
        if text_at(row, column)
    }

    def entry(table: str, row: _Row, text: str) -> Observation:
        named = text_at(row, "memory_session_id") or text_at(row, "content_session_id")
        session = sessions.get(named, {})
        owners = (row.get("merged_into_project"), row.get("project"), session.get("project"))
        return Observation(
            f"{table} {row.get('id')}",
            text,
            moment(row, "created_at_epoch", "created_at"),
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
    for row in rows("user_prompts"):
        yield entry("user_prompts", row, text_at(row, "prompt_text"))._replace(kind="prompt")
    if file.database:
        yield Left("raw tool calls", sum(1 for _ in file.database.rows("tool_uses")))
        yield from file.database.damage


def _by_type(row: _Row, seen: Observation) -> Item:
    if row.get("type") == "sensitive":
        return Left("marked sensitive")
    if row.get("type") == "decision":
        return Knowledge(seen.key, "decision", seen.text, seen.at, seen.project, seen.files)
    return seen
