"""compound-engineering: one solved problem, or one piece of guidance, in each file."""

from collections.abc import Iterator

from stillgood.clients.payloads import text_at
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Item
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import whole
from stillgood.importers.sources.values import joined, strings

# Searched for, and not always repeated in the text.
_DETAILS = ("summary", "module", "symptoms", "root_cause", "applies_when", "tags")


def find(project: Project) -> list[str]:
    return [project.path("docs/solutions")]


def recognises(file: SourceFile) -> bool:
    is_filed_as_one = "solutions" in file.folders and bool({"category", "tags"} & file.fields.keys())
    return "problem_type" in file.fields or is_filed_as_one


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    is_bug = bool({"symptoms", "root_cause"} & file.fields.keys()) or "\n## Solution" in file.body
    note = whole(file, "fix" if is_bug else "fact", text_at(file.fields, "title"))
    listed = {name.replace("_", " ").capitalize(): strings(file.fields.get(name)) for name in _DETAILS}
    details = (f"{name}: {'; '.join(items)}" for name, items in listed.items() if items)
    yield note._replace(text=joined(note.text, *details))
