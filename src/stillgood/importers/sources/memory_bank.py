"""Cline's Memory Bank, and Cursor's, which adds tasks and folders of design notes and reflections."""

from collections.abc import Iterator
from pathlib import PurePath

from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import INDEX, TASK, Item, Left
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import JOURNAL, by_passage, whole
from stillgood.model.paths import BANK_FOLDER
from stillgood.records.memory_bank import FILES, own_passages
from stillgood.system import files

_CORE_FILES = frozenset(map(str.lower, FILES))
_STATE_OF_WORK = ("activecontext.md", "progress.md", "archive")
_KIND_OF_FOLDER = {"creative": "decision", "reflection": "fact"}
_LEFT = {"tasks.md": TASK, "readme.md": INDEX, "index.md": INDEX, "_index.md": INDEX}


def find(project: Project) -> list[str]:
    return [project.path(folder) for folder in (BANK_FOLDER, f".cursor/{BANK_FOLDER}", "cline_docs")]


def recognises(file: SourceFile) -> bool:
    if file.name.startswith(".") and file.name.endswith("rules"):
        return _is_bank(file.path.parent)
    is_named_as_one = file.name in _CORE_FILES - {"progress.md"}
    is_in_one = BANK_FOLDER in file.folders[-3:] or _is_bank(file.path.parent)
    return file.is_markdown and (is_named_as_one or is_in_one)


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    folder = file.folders[-1]
    if not file.is_markdown:
        yield Left("instructions for another agent, not memory")
    elif file.name in _LEFT:
        yield _LEFT[file.name]
    elif folder in _KIND_OF_FOLDER:
        yield whole(file, _KIND_OF_FOLDER[folder])
    else:
        is_passing = file.name in _STATE_OF_WORK or folder in _STATE_OF_WORK
        yield from by_passage(file, own_passages(file.text), JOURNAL if is_passing else "fact")


def _is_bank(folder: PurePath) -> bool:
    return len(_CORE_FILES.intersection(map(str.lower, files.names_in(str(folder))))) > 1
