"""Simone's `.simone/` folder: decisions, project documents, sprints and tasks."""

from collections.abc import Iterator

from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Item, Left, Tasks
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import by_passage, whole
from stillgood.importers.sources.values import moment
from stillgood.importers.tasks import simone
from stillgood.model.records import LIVE
from stillgood.records.adr.folders import is_decision_folder
from stillgood.records.adr.read import read_adr
from stillgood.records.passages import passages


def find(project: Project) -> list[str]:
    return [project.path(".simone")]


def recognises(file: SourceFile) -> bool:
    return ".simone" in file.folders


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    folder = file.folders[-1] if file.is_markdown else ""
    if folder.endswith("_project_docs"):
        yield from by_passage(file, passages(file.text), "fact")
    elif not (is_decision_folder(folder) and (adr := read_adr(file.path.name, file.text))):
        root = next(parent for parent in file.path.parents if parent.name.lower() == ".simone")
        yield Tasks(str(root), simone.read)
    elif project.holds(str(file.path)):
        yield Left("a decision record, which is read in place")
    else:
        status = "proposed" if adr.status in LIVE else adr.status
        yield whole(file, "decision")._replace(at=moment(adr._asdict(), "date"), status=status)
