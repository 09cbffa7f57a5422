"""Examining the clients that are set up, each with an event in its own shape."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from stillgood import clients
from stillgood.app.setup.installing import entries_of, obstacles_to, setups_for
from stillgood.app.workspace import Workspace
from stillgood.clients.protocols import Entry
from stillgood.install.changes import installed_values, is_hook, name_of
from stillgood.install.presence import personal_clients
from stillgood.install.programs import HOOK_PROGRAM
from stillgood.install.setups import Setup, noted
from stillgood.journal import spool
from stillgood.model.errors import StillgoodError

REINSTALL = "Run `stillgood init`."
_PROBE_SECONDS = 20
_SHELL_AROUND_A_CALL = re.compile(r"^(?:& |exec |\()|(?: 2>|; exit 0|\) \| ).*")


class Diagnosis(NamedTuple):
    name: str
    ok: bool
    message: str


def examine_clients(workspace: Workspace) -> list[Diagnosis]:
    found: list[Diagnosis] = []
    for client in clients.CLIENTS:
        try:
            if in_force := _in_force(workspace, client):
                found += _examine(workspace, *in_force)
            elif client in workspace.store.plugins:
                found.append(_probe(workspace, client, "plugin", f"{HOOK_PROGRAM} {client}"))
        except StillgoodError as error:
            found.append(Diagnosis(f"{client} settings", False, str(error)))
    found = found or [Diagnosis("clients", False, f"No agent is set up. {REINSTALL}")]
    advice = "It was passed over, and the rest was kept. A newer stillgood may know it."
    unfamiliar = workspace.store.unfamiliar.values()
    workspace.store.unfamiliar.clear()
    return found + [Diagnosis("newer client", True, f"{what}. {advice}") for what in unfamiliar]


def _in_force(workspace: Workspace, client: str) -> tuple[Setup, list[Entry]] | None:
    """The set-up whose hooks speak here, and the entries that it should have."""
    made_here = {setup.is_team for setup in noted(workspace.store) if setup.client == client}
    personal, team = (setups_for(workspace, [client], is_team=is_team)[0] for is_team in (False, True))
    if False in made_here:
        return personal, entries_of(workspace, personal)
    if client in personal_clients():
        return personal, [entry for entry in entries_of(workspace, personal) if entry.shared]
    entries = entries_of(workspace, team)
    with suppress(StillgoodError):  # the broken settings of a client that we never set up
        if any(map(installed_values, entries)):
            return team, entries
    return (team, entries) if made_here else None


def _examine(workspace: Workspace, setup: Setup, entries: list[Entry]) -> Iterator[Diagnosis]:
    client = setup.client
    if missing := [entry for entry in entries if not installed_values(entry)]:
        places = ", ".join(name_of(entry) for entry in missing if entry.file == missing[0].file)
        fix = f"Run `stillgood init --client {client}{' --team' if setup.is_team else ''}`."
        yield Diagnosis(f"{client} settings", False, f"{missing[0].file} lacks {places}. {fix}")
    for obstacle in obstacles_to(workspace, setup):
        yield Diagnosis(f"{client} settings", False, obstacle)
    commands = [command for entry in entries if is_hook(entry) for command in _hook_commands(entry, setup)]
    for command in dict.fromkeys(commands):
        yield _probe(workspace, client, "hook", command)
    for program in (program for entry in entries if not is_hook(entry) for program in _programs_of(entry)):
        is_there = bool(shutil.which(program))
        message = f"registered as {program}" if is_there else f"{program} is missing. {REINSTALL}"
        yield Diagnosis(f"{client} MCP server", is_there, message)


def _programs_of(server: Entry) -> Iterator[str]:
    """OpenCode lists the program together with its arguments."""
    for value in installed_values(server):
        if isinstance(value, dict):
            yield from islice(_lines_in(value.get("command")), 1)


def _hook_commands(entry: Entry, setup: Setup) -> Iterator[str]:
    values = installed_values(entry)
    # What a cloned file says is never run: only the command that we would have written there.
    for line in _lines_in([entry.value] if values and setup.is_team else values):
        if HOOK_PROGRAM in line and not line.startswith("#"):
            yield _SHELL_AROUND_A_CALL.sub("", _script_in(line))


def _script_in(command: str) -> str:
    with suppress(ValueError):  # its quotes are broken, as the probe will say
        if command.startswith("sh -c "):
            return shlex.split(command)[-1]
    return command


def _lines_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield from value.splitlines()
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _lines_in(item)


def _probe(workspace: Workspace, client: str, route: str, command: str) -> Diagnosis:
    """Send a message through the command in the settings, and look for it in the journal."""
    name, session = f"{client} {route}", f"doctor-{os.urandom(4).hex()}"
    payload = json.dumps(clients.settings(client).probe(session, workspace.root, session))
    try:
        words = shlex.split(command)
        done = subprocess.run(words, input=payload.encode(), capture_output=True, timeout=_PROBE_SECONDS)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        cause = "is missing" if isinstance(error, FileNotFoundError) else f"cannot be run ({error})"
        return Diagnosis(name, False, f"The hook command `{command}` {cause}. {REINSTALL}")
    with Workspace(workspace.repository) as afterwards:
        events = afterwards.journal.events_of(session)
        if events and not afterwards.journal.obstacle:
            afterwards.journal.discard(session)
            return Diagnosis(name, True, f"an event sent through `{command}` was read back from the journal")
    for path in spool.waiting(workspace.store.spool):
        if any(event.session == session for event in spool.load(path) or ()):
            os.unlink(path)
    complaint = done.stderr.decode("utf-8", "replace").strip().rpartition("\n")[2]
    cause = f"{complaint}. Install stillgood again. {REINSTALL}" if complaint else "See the journal's entry."
    return Diagnosis(name, False, f"An event sent through `{command}` did not reach the journal. {cause}")
