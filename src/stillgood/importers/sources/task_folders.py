"""AA-MA and dev-docs task folders, known only so that the report can say why they are left."""

import re

from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import TASK, Item
from stillgood.importers.sources.project import Project


def find(project: Project) -> list[str]:
    return [
        project.path(f"{base}/{state}")
        for base in (".claude/dev", "dev")
        for state in ("active", "completed")
    ]


def recognises(file: SourceFile) -> bool:
    return bool(re.search(r"/dev/(?:active|completed)/", file.path.as_posix()))


def read(file: SourceFile, project: Project) -> list[Item]:
    return [TASK]
