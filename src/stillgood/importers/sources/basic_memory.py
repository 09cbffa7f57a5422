"""basic-memory: Markdown notes with a permalink, `- [category] facts` and `- relation [[Links]]`."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from stillgood.clients.payloads import object_at, text_at
from stillgood.importers.sources.file import SourceFile, settings_in
from stillgood.importers.sources.items import TASK, UNASSIGNED, Item
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import whole
from stillgood.model.errors import BadFileError

_KINDS = {"decision": "decision", "guide": "procedure"}
_ENDED = ("superseded", "rejected", "deprecated")


def find(project: Project) -> Iterator[str]:
    """Its projects of the same name, or inside the repository. With no config, the default one's notes."""
    if _projects():
        yield from _our_folders(project)
        return
    for path in sorted(map(str, Path(_default_folder()).rglob("*.md"))):
        with suppress(BadFileError, OSError, ValueError, RecursionError), SourceFile(path) as file:
            if os.path.isfile(path) and recognises(file):
                yield path


def recognises(file: SourceFile) -> bool:
    is_a_web_page = text_at(file.fields, "permalink").startswith("/")  # static sites have permalinks too
    return {"permalink", "type"} <= file.fields.keys() and not is_a_web_page


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    kind, status = (text_at(file.fields, name).lower() for name in ("type", "status"))
    if kind == "task":
        yield TASK
        return
    note = whole(file, _KINDS.get(kind, "fact"), text_at(file.fields, "title"))
    yield note._replace(
        project=UNASSIGNED if _is_shared(file, project) else "",
        aliases=[_as_link(note.key), _as_link(text_at(file.fields, "permalink"))],
        status=status if status in _ENDED else "proposed",
        supersedes=_linked(file, "supersedes|replaces"),
        superseded_by=next(iter(_linked(file, "(?:superseded|replaced)[_ ]by")), ""),
    )


def _default_folder() -> str:
    return os.path.expanduser(os.environ.get("BASIC_MEMORY_HOME") or "~/basic-memory")


def _projects() -> dict[str, Any]:
    """From the first config there is. Only its later versions follow XDG_CONFIG_HOME."""
    by_xdg = (xdg := os.environ.get("XDG_CONFIG_HOME")) and os.path.join(xdg, "basic-memory")
    folders = (os.environ.get("BASIC_MEMORY_CONFIG_DIR"), by_xdg, os.path.expanduser("~/.basic-memory"))
    configs = (settings_in(os.path.join(folder, "config.json")) for folder in folders if folder)
    return object_at(next(filter(None, configs), None), "projects")


def _our_folders(project: Project) -> Iterator[str]:
    for name, entry in _projects().items():
        folder = entry if isinstance(entry, str) else text_at(entry, "path")
        if folder and (name in project.names or project.holds(folder)):
            yield folder


def _is_shared(file: SourceFile, project: Project) -> bool:
    """The default folder holds notes on anything, unless a config says whose it is."""
    default = _default_folder()
    return file.path.is_relative_to(default) and not (project.holds(default) or _projects())


def _as_link(name: str) -> str:
    """A link gives a title, a permalink or a path, in any case."""
    name = re.sub(r"^memory://|\.md$", "", name.strip().casefold())
    return re.sub(r"[ _]", "-", name)


def _linked(file: SourceFile, relation: str) -> list[str]:
    names = re.findall(rf'(?im)^ *[-*] +"?(?:{relation})"? +\[\[([^]|\n]+)', file.body)
    return list(map(_as_link, names))
