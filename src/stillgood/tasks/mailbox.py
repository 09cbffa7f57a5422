"""Messages that wait for a hook to deliver them. One file each, so that an empty box costs one look."""

from __future__ import annotations

import os
import time

from stillgood.model.text import slug
from stillgood.system import files
from stillgood.system.marks import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from stillgood.journal.store import Store

EVERYONE = "all"
ROLE_VARIABLE = "STILLGOOD_ROLE"
# One for a role waits until a session with that role takes it.
_SECONDS_FOR_EVERYONE, _SECONDS_FOR_A_ROLE = 24 * 3600, 14 * 24 * 3600


def role_of(store: Store, session: str) -> str:
    return store.running(session).get("role") or slug(os.environ.get(ROLE_VARIABLE, ""))


def post(store: Store, key: str, to: str, sender_session: str, at: float) -> None:
    """Only the key of the message's event is kept here, so `forget` has one copy to erase."""
    name = f"{file_name(to.lower())}-{int(at):012}-{file_name(key)}"
    files.write(os.path.join(store.mail, name), key)
    store.running(sender_session).claim(f"message {name}")


def waiting(store: Store, session: str) -> Iterator[str]:
    """The names of the letters that this session has not had, oldest first."""
    names = files.names_in(store.mail)
    everyone, own = file_name(EVERYONE), file_name(role_of(store, session) if names else "")
    for name in sorted(names, key=lambda name: name.partition("-")[2]):
        to, _, rest = name.partition("-")
        sent = rest.partition("-")[0]
        if name.endswith(".tmp") or not sent.isdigit():
            continue
        if time.time() - int(sent) > (_SECONDS_FOR_EVERYONE if to == everyone else _SECONDS_FOR_A_ROLE):
            files.remove(os.path.join(store.mail, name))
        elif to in (everyone, own) and f"message {name}" not in store.running(session):
            yield name


def key_in(store: Store, name: str) -> str:
    return files.read(os.path.join(store.mail, name)) or ""


def take(store: Store, session: str, name: str) -> bool:
    """Of several hooks that try at once, one gets True: for each session, or for a role just one."""
    if not name.startswith(file_name(EVERYONE)):
        try:
            os.unlink(os.path.join(store.mail, name))
        except FileNotFoundError:
            return False
    return store.running(session).claim(f"message {name}")
