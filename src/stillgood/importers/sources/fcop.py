"""An FCoP workspace: tasks, and the reports that answer them."""

import os

from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Item, Tasks
from stillgood.importers.sources.project import Project
from stillgood.importers.tasks import fcop

# A task in history/DATE/TASK/ lies deepest.
_DEPTH = 3


def find(project: Project) -> list[str]:
    has_the_old_place = os.path.exists(project.path("docs/agents/fcop.json"))
    roots = ("fcop", "docs/agents") if has_the_old_place else ("fcop",)
    return [project.path(f"{root}/{name}") for root in roots for name in fcop.FOLDERS]


def recognises(file: SourceFile) -> bool:
    return file.is_markdown and fcop.LETTER.match(file.name) is not None


def read(file: SourceFile, project: Project) -> list[Item]:
    above = list(file.path.parents)[:_DEPTH]
    marked = [folder.parent for folder in above if folder.name.lower() in fcop.FOLDERS]
    return [Tasks(str(marked[-1] if marked else file.path.parent), fcop.read)]
