"""The files of VS Code's memory tool, kept for each workspace under `memory-tool/memories`."""

import glob
import os
import re
from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

from stillgood.clients.payloads import text_at
from stillgood.importers.sources.file import SourceFile, settings_in
from stillgood.importers.sources.items import UNASSIGNED, Item
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import JOURNAL, by_passage
from stillgood.records.passages import passages

# From the home folder: Linux, macOS, Windows, and the far end of a remote window.
_DATA_FOLDERS = (
    ".config/Code*",
    "Library/Application Support/Code*",
    "AppData/Roaming/Code*",
    ".vscode-server*/data",
)
_MEMORIES = "User/workspaceStorage/*/[Gg]it[Hh]ub.copilot-chat/memory-tool/memories"


def find(project: Project) -> Iterator[str]:
    home = glob.escape(os.path.expanduser("~"))
    for data in _DATA_FOLDERS:
        for folder in glob.glob(f"{home}/{data}/{_MEMORIES}"):
            if project.owns(_workspace_of(PurePath(folder))):
                yield folder


def recognises(file: SourceFile) -> bool:
    return file.is_markdown and "/memory-tool/memories/" in file.path.as_posix()


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    memories = next(folder for folder in file.path.parents if folder.parent.name == "memory-tool")
    # Any other folder belongs to one chat.
    is_lasting = file.path.parent == memories or file.path.relative_to(memories).parts[0] == "repo"
    yield from by_passage(
        file, passages(file.text), "fact" if is_lasting else JOURNAL, _workspace_of(memories)
    )


def _workspace_of(memories: PurePath) -> str:
    described = settings_in(str(memories.parent.parent.parent / "workspace.json"))
    try:
        path = unquote(urlsplit(text_at(described, "folder") or text_at(described, "workspace")).path)
    except ValueError:
        return UNASSIGNED
    return re.sub(r"^/(?=[A-Za-z]:)", "", path) or UNASSIGNED
