"""Copies of damaged files, kept beside the journal until the user deletes them."""

import os

from stillgood.journal.store import Store
from stillgood.system import files
from stillgood.system.hashes import blake2b

_PREFIX = "damaged-"


def back_up(store: Store, path: str, content: bytes) -> str:
    """Named for its content, so that a repair which is run again makes no second copy."""
    name = f"{_PREFIX}{blake2b(content, digest_size=6).hexdigest()}-{os.path.basename(path)}"
    backup = os.path.join(store.folder, name)
    files.create(backup, content, 0o600)
    return backup


def backups_in(store: Store) -> list[str]:
    names = (name for name in files.names_in(store.folder) if name.startswith(_PREFIX))
    return [os.path.join(store.folder, name) for name in names if not name.endswith(".tmp")]
