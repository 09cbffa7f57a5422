"""The set-ups made from one clone. They are noted inside it, so the note moves when the clone does."""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from stillgood import clients
from stillgood.journal.store import Store
from stillgood.system import files


class Setup(NamedTuple):
    client: str
    is_team: bool
    main_root: str  # where the clone was at the time


def noted(store: Store) -> set[Setup]:
    try:
        setups = {Setup(*row) for row in json.loads(files.read(_path(store)) or "[]")}
    except (ValueError, TypeError):
        return set()
    return {setup for setup in setups if setup.client in clients.CLIENTS}


def note(store: Store, setups: Iterable[Setup]) -> None:
    files.write(_path(store), json.dumps(sorted(setups)) + "\n")


def _path(store: Store) -> str:
    return os.path.join(store.folder, "setups.json")
