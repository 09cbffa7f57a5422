"""Proving that capture works, rather than reporting that it is configured."""

import json
import os
import shlex
import shutil
import sqlite3
import subprocess
from collections.abc import Iterator
from typing import Any, NamedTuple

from stillgood import clients
from stillgood.app import health
from stillgood.app.installing import entries_for
from stillgood.app.workspace import Workspace
from stillgood.install import changes
from stillgood.journal import spool
from stillgood.model.errors import StillgoodError
from stillgood.model.text import counted

_REINSTALL = "Run `stillgood init`."
_PROBE_SECONDS = 20


class Diagnosis(NamedTuple):
    name: str
    ok: bool
    message: str


def examine(workspace: Workspace) -> list[Diagnosis]:
    if not workspace.store.enabled:
        return [Diagnosis("repository", False, f"stillgood is not switched on here. {_REINSTALL}")]
    found = [Diagnosis("repository", True, f"switched on; data in {workspace.store.folder}")]
    for client in clients.CLIENTS:
        try:
            found += _client(workspace, client)
        except StillgoodError as error:
            found.append(Diagnosis(f"{client} settings", False, str(error)))
    found += _journal(workspace)
    problems = [
        Diagnosis("records", False, f"{path}: {message}") for path, message in workspace.catalog.problems()
    ]
    found += problems or [
        Diagnosis("records", True, f"{counted(len(workspace.catalog.all()), 'record')} read")
    ]
    if workspace.config.problem:
        found.append(Diagnosis("config", False, workspace.config.problem))
    if trouble := workspace.store.trouble():
        is_over = all(diagnosis.ok for diagnosis in found)
        found.append(Diagnosis("earlier", is_over, f"A hook failed earlier: {trouble}"))
        if is_over:
            workspace.store.clear_trouble()
    return found


def _client(workspace: Workspace, client: str) -> Iterator[Diagnosis]:
    entries = entries_for(workspace, client)
    missing = [entry for entry in entries if not changes.installed_values([entry])]
    if missing:
        places = ", ".join(entry.keys[-1] for entry in missing if entry.file == missing[0].file)
        yield Diagnosis(f"{client} settings", False, f"{missing[0].file} lacks {places}. {_REINSTALL}")
    for obstacle in clients.settings(client).obstacles(workspace.root):
        yield Diagnosis(f"{client} settings", False, obstacle)
    hooks = changes.installed_values([entry for entry in entries if entry.in_list])
    for command in dict.fromkeys(command for command in _commands(hooks) if "stillgood-hook" in command):
        yield Diagnosis(f"{client} hook", *_probe(workspace, client, command))
    for server in _commands(changes.installed_values([entry for entry in entries if not entry.in_list])):
        is_there = bool(shutil.which(server))
        message = f"registered as {server}" if is_there else f"{server} is missing. {_REINSTALL}"
        yield Diagnosis(f"{client} MCP server", is_there, message)


def _commands(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("command"), str):
        yield value["command"]
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _commands(item)


def _probe(workspace: Workspace, client: str, command: str) -> tuple[bool, str]:
    """Send a message through the command in the settings, and look for it in the journal."""
    session = f"doctor-{os.urandom(4).hex()}"
    payload = json.dumps(clients.settings(client).probe(session, workspace.root, session))
    try:
        words = shlex.split(command)
        done = subprocess.run(words, input=payload.encode(), capture_output=True, timeout=_PROBE_SECONDS)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        cause = "is missing" if isinstance(error, FileNotFoundError) else f"cannot be run ({error})"
        return False, f"The hook command `{command}` {cause}. {_REINSTALL}"
    with Workspace(workspace.repository) as afterwards:
        events = afterwards.journal.events_of(session)
        if events and not afterwards.journal.obstacle:
            afterwards.journal.discard(session)
            return True, f"an event sent through `{command}` was read back from the journal"
    for path in spool.waiting(workspace.store.spool):
        if any(event.session == session for event in spool.load(path) or ()):
            os.unlink(path)
    complaint = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
    cause = f"{complaint}. Install stillgood again. {_REINSTALL}" if complaint else "See the journal's entry."
    return False, f"An event sent through `{command}` did not reach the journal. {cause}"


def _journal(workspace: Workspace) -> Iterator[Diagnosis]:
    try:
        workspace.store.probe()
        health.writable_journal(workspace).verify()
    except (sqlite3.Error, OSError, StillgoodError) as error:
        yield Diagnosis("journal", False, health.explain(workspace, error))
        return
    yield Diagnosis("journal", True, f"sound, with {counted(len(workspace.journal.sessions()), 'session')}")
    for path in spool.waiting(workspace.store.spool):
        if os.path.exists(path) and spool.load(path) is None:
            yield Diagnosis(
                "journal", False, f"{path} is damaged or from a newer stillgood. Upgrade, or delete it."
            )
