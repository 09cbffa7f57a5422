"""Codex's finished tool calls as events. Hooks and transcripts both come through here."""

from __future__ import annotations

import os

from stillgood.clients.payloads import object_at, text_at
from stillgood.model.events import Event
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

_TAIL_BYTES = (64 * 1024, 8 * 1024 * 1024)  # nearly always the first is enough


def shell_event(command: str, item: dict[str, Any], key: str, output: str = "") -> Event:
    status = item.get("exit_code")
    result = {
        "exit": status if isinstance(status, int) and status >= 0 else None,
        "output": text_at(item, "aggregated_output") or output,
    }
    return Event("shell", command, result, key)


def edit_events(paths: Iterable[str], key: str) -> list[Event]:
    """A hook names a patch's files in another order and spelling than the transcript, so keys use names."""
    events: dict[str, Event] = {}
    for path in sorted(filter(None, paths), key=lambda path: path[::-1]):
        name = f"{key}:{os.path.basename(path)}"
        while name in events:
            name += "+"
        events[name] = Event("edit", path, key=name)
    return list(events.values())


def folder_of(item: dict[str, Any]) -> str:
    folder = text_at(item, "cwd")
    if not folder.startswith("file://"):
        return folder
    if "%" in folder:
        from urllib.parse import unquote

        folder = unquote(folder)
    folder = folder.removeprefix("file://")
    return folder[1:] if folder[2:3] == ":" else folder  # /C:/shop


def finished_item(transcript: str, key: str) -> dict[str, Any]:
    """A command's exit code and folder are in the transcript only. Empty if they are not there yet."""
    mark = f'"id":{quick_json.dumps(key)}'.encode()
    try:
        with open(transcript, "rb") as file:
            for size in _TAIL_BYTES:
                file.seek(max(os.path.getsize(transcript) - size, 0))
                before, found, after = file.read(size).rpartition(mark)
                if found:
                    line = before.rpartition(b"\n")[2] + found + after.partition(b"\n")[0]
                    return object_at(object_at(quick_json.loads(line.decode()), "payload"), "item")
    except (OSError, ValueError, RecursionError):
        pass
    return {}
