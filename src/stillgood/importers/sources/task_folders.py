"""AA-MA and dev-docs task folders."""

import os

from stillgood.importers.sources import handoffs
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Item, Tasks
from stillgood.importers.sources.project import Project
from stillgood.importers.tasks import folders


def find(project: Project) -> list[str]:
    states = ("active", "completed", "archive", "archived", "done")
    return [project.path(f"{base}/{state}") for base in (".claude/dev", "dev") for state in states]


def recognises(file: SourceFile) -> bool:
    member = folders.MEMBER.fullmatch(file.name)
    if folders.STATE_FOLDER.search(file.path.parent.as_posix()):
        return member is not None or not handoffs.recognises(file)
    if member is None:
        return False
    # Elsewhere, one file of such a name could be anything.
    siblings = (folders.MEMBER.fullmatch(name.lower()) for name in os.listdir(file.path.parent))
    roles = {sibling[2] for sibling in siblings if sibling and member[1] and sibling[1] == member[1]}
    return "tasks" in roles and (len(roles) > 1 or file.opens_with("## Milestone"))


def read(file: SourceFile, project: Project) -> list[Item]:
    return [Tasks(str(file.path.parent), folders.read)]
