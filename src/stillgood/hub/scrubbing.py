"""Taking this machine out of a text before it leaves."""

import os
import re
from collections.abc import Iterable
from functools import lru_cache

from stillgood.capture.redact import redact
from stillgood.model.records import KINDS

_STARTS_A_PATH = r"(?:(?<![\w.~/\\…*)}\]<-])|(?<=file://)|(?<=\s-[A-Za-z]))"
_ABSOLUTE = re.compile(_STARTS_A_PATH + r"(?:/(?!/)|[A-Za-z]:[\\/](?!/)|\\\\(?=\w))[^\s\"'`<>|;:,()\[\]]+")
# Named here because the path may come from a container, where other folders exist.
_USUAL_ROOTS = ("home", "Users", "root", "tmp", "private", "var", "mnt", "Volumes", "workspaces", "dev")
# It may be of the user's own scope, and a command that was cut short no longer says so.
_NOTE = re.compile(rf"stillgood\s+note\s+(?:-|{'|'.join(KINDS)}).*", re.DOTALL)
_TELLING_CHARACTERS = 16  # a shorter line of a note may be in a text by chance


def without_secrets(text: str) -> str:
    """Also without control characters, which PostgreSQL refuses or a terminal obeys."""
    return redact(text if text.isprintable() else re.sub(r"[\x00-\x08\x0b-\x1f\x7f]", "", text))


class Scrubber:
    def __init__(self, roots: Iterable[str], home: str, own_notes: Iterable[str] = ()) -> None:
        """`roots` are the repository's folders, under which a path is made relative.

        `own_notes` have the user's scope. Agents are told them, and may repeat them in a reply or a to-do.
        """
        lines = {line.strip(" .").lower() for note in own_notes for line in note.splitlines()}
        telling = sorted((line for line in lines if len(line) >= _TELLING_CHARACTERS), key=len, reverse=True)
        self._own_notes = re.compile("|".join(map(re.escape, telling)) or "(?!)", re.IGNORECASE)
        self._roots = _folders(roots)
        self._home = _folders([home])
        self.scrub = lru_cache(4096)(self._scrub)

    def _scrub(self, text: str) -> str:
        text = _NOTE.sub("stillgood note …", without_secrets(text))
        text = self._own_notes.sub("(the user's own note, not shared)", text)
        if "/" in text or "\\" in text:
            text = self._roots.sub(lambda found: "" if found["rest"] else ".", text)
            text = self._home.sub(lambda found: "/home/~" + (found["rest"] or ""), text)  # it may hold spaces
            text = _ABSOLUTE.sub(_last_name, text)
        return text


def _folders(paths: Iterable[str]) -> re.Pattern[str]:
    names = {name.rstrip("/\\") for path in paths for name in (path, os.path.realpath(path))} - {""}
    spellings = (r"[\\/]".join(map(re.escape, re.split(r"[\\/]", name))) for name in names)
    any_of = "|".join(sorted(spellings, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"{_STARTS_A_PATH}(?:{any_of})(?:(?P<rest>[\\/])(?=\S)|(?![\w-]|\.\w))")


def _last_name(found: re.Match[str]) -> str:
    """A route such as /api/users stays, because no such folder is here."""
    first, *rest = re.split(r"[\\/]", found[0].lstrip("/").rstrip("/\\"))
    is_local = found[0][0] != "/" or first in _USUAL_ROOTS or os.path.isdir(f"/{first}")
    is_a_device = first == "dev" and len(rest) == 1
    return f"…/{rest[-1]}" if rest and is_local and not is_a_device else found[0]
