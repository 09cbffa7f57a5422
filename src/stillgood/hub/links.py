"""Which hub a clone has joined. That is in the user's own folder, so no repository can choose it."""

import json
import os
import re
import sys
from typing import NamedTuple

from stillgood.journal.store import Store
from stillgood.model.errors import BadFileError, StillgoodError
from stillgood.system import files
from stillgood.system.folders import user_data
from stillgood.system.marks import file_name

URL_VARIABLE = "STILLGOOD_HUB_URL"
FORMAT = 1


class Link(NamedTuple):
    url: str  # empty if the environment gives it
    place: str  # its host, port and database
    role: str
    repository: str
    share_prompts: bool = False
    automatic: bool = False
    agreed: str = ""  # the `terms` under which the user let things leave

    @property
    def terms(self) -> str:
        """Where things go and which, so that a change to either is asked about again."""
        return f"{self.place} {self.repository}{' with prompts' if self.share_prompts else ''}"


def load_link(store: Store) -> Link | None:
    path = link_path(store)
    if not os.path.exists(path):
        return None
    try:
        fields = json.loads(files.Document(path).text)
        if fields["format"] > FORMAT:  # not a damaged file, which joining again would replace
            raise StillgoodError(f"{path}: written by a newer stillgood. Upgrade stillgood.")
        link = Link(**{name: fields[name] for name in Link._fields if name in fields})
        if list(map(type, link)) == list(Link.__annotations__.values()):
            return link
    except (ValueError, TypeError, LookupError, RecursionError):
        pass
    raise BadFileError(path, "damaged", "Run `stillgood hub join URL` again.")


def save_link(store: Store, link: Link) -> None:
    if not link_path(store):
        files.write(_name_file(store), os.urandom(16).hex())
    path, content = link_path(store), json.dumps({"format": FORMAT, **link._asdict()}, indent=2) + "\n"
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    if not files.create(path, content, 0o600):
        files.write(path, content)


def remove_link(store: Store) -> None:
    path = link_path(store)
    files.remove_abandoned_drafts(os.path.dirname(path))  # they hold the password too
    files.remove(path)


def link_path(store: Store) -> str:
    """By a random name that the clone keeps: it survives a move, and no later clone there inherits it."""
    name = files.read(_name_file(store)) or ""
    return os.path.join(user_data(), "hubs", f"{name}.json") if re.fullmatch("[0-9a-f]{32}", name) else ""


def clone_name(store: Store) -> str:
    """Tells this clone's claims from those of the same role's other clones, copies of it included."""
    # Containers from one image differ only in their host names. A Mac's changes with the network.
    host = os.uname().nodename if sys.platform == "linux" else ""
    return file_name(link_path(store) + store.folder + host)


def _name_file(store: Store) -> str:
    return os.path.join(store.folder, "clone")
