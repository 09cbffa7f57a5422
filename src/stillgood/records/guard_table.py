"""The guards in force, in a file that a tool hook reads without SQLite."""

from __future__ import annotations

import os

from stillgood.model.guards import Guard
from stillgood.system import files, quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from stillgood.model.records import Record

NOTHING_SEALED = "none"  # the seal of files that do not exist yet, or that git ignores


def guards_in(records: Sequence[Record]) -> list[Guard]:
    """A guard lapses with the decision that it enforces."""
    by_id = {record.id: record for record in records}
    guards = []
    for record in records:
        enforced = by_id.get(record.enforces)
        if record.is_guard and (enforced is None or enforced.is_binding):
            guards.append(
                Guard(
                    record.id,
                    [each.path for each in (record, enforced) if each],
                    [anchor.path for anchor in record.anchors],
                    record.forbid,
                    record.protect and not record.generated,
                    record.seal,
                    record.forbid_command,
                    record.kind == "deliberate" and not (record.forbid or record.protect),
                    record.task,
                    record.protect and record.generated,
                )
            )
    return guards


def path_in(cache: str) -> str:
    return os.path.join(cache, "guard-table")


def save(cache: str, records: Sequence[Record]) -> None:
    guards = map(vars, guards_in(records))
    stated = [{name: value for name, value in guard.items() if value not in ("", False)} for guard in guards]
    files.write(path_in(cache), quick_json.dumps(stated), durable=False)


def load(cache: str) -> list[Guard] | None:
    """None if the table is missing or damaged."""
    try:
        return [Guard(**fields) for fields in quick_json.loads(files.read(path_in(cache)) or "")]
    except (ValueError, TypeError):
        return None
