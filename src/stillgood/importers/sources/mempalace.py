"""mempalace: the rooms of its Markdown export, and its knowledge graph. A wing is a project."""

import os
import re
from collections.abc import Iterator

from stillgood.clients.payloads import text_at
from stillgood.importers.sources.database import Database
from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import INDEX, UNASSIGNED, Item, Knowledge, Left, Observation
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.values import has_passed, joined, moment
from stillgood.model import paths

_INDEX_HEADING = "Palace Export"


def find(project: Project) -> list[str]:
    return [os.path.expanduser("~/.mempalace/knowledge_graph.sqlite3")]


def recognises(file: SourceFile) -> bool:
    if file.database:
        return {"entities", "triples"} <= file.database.tables
    if " / " not in file.heading:
        return file.heading.startswith(_INDEX_HEADING)
    place = f"{file.path.parent.name} / {file.path.stem}"
    return _as_wing(file.heading) == _as_wing(place) or "\n| Filed " in file.text


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    if file.database:
        yield from _triples(file.database, project)
    elif file.heading.startswith(_INDEX_HEADING):
        yield INDEX
    else:
        yield from _drawers(file, project)


def _drawers(file: SourceFile, project: Project) -> Iterator[Item]:
    wing = file.heading.partition(" / ")[0]
    opening, *drawers = file.body.split("\n## ")
    for drawer in [opening, *drawers] if opening.strip().partition("\n")[2] else drawers:
        fields = dict(re.findall(r"(?m)^\| (Source|Filed) +\| (.*) \| *$", drawer))
        source = fields.get("Source", "")
        if paths.is_absolute(source) and project.holds(source) and os.path.isfile(source):
            yield Left("a copy of a file in this repository")
        else:
            key, _, body = drawer.strip().partition("\n")
            # The exporter quotes a drawer's text, under an id. Any other section is all text.
            quoted = re.findall(r"(?m)^> ?(.*)", body)
            is_exported = quoted and (fields or not re.search(r"(?m)^[^>|\n-]|^- ", body))
            key, text = key.strip(), "\n".join(quoted) if is_exported else joined(key.lstrip("# "), body)
            yield Observation(key, text, moment(fields, "Filed"), _our_name(wing, project) or wing)


def _triples(database: Database, project: Project) -> Iterator[Item]:
    names = {row.get("id"): text_at(row, "name") for row in database.rows("entities")}
    for row in database.rows("triples"):
        subject, target = (names.get(row.get(end)) or text_at(row, end) for end in ("subject", "object"))
        source = text_at(row, "source_file")
        is_placed = paths.is_absolute(source)
        parts = (text_at(row, column) for column in ("subject", "predicate", "object", "valid_from"))
        yield Knowledge(
            str(row.get("id") or " ".join(parts).strip()),
            "fact",
            f"{subject} {text_at(row, 'predicate').replace('_', ' ')} {target}",
            moment(row, "valid_from", "extracted_at"),
            _our_name(subject, project) or (os.path.dirname(source) if is_placed else UNASSIGNED),
            [source] if is_placed else [],
            "deprecated" if has_passed(moment(row, "valid_to")) else "proposed",
        )
    yield from database.damage


def _our_name(name: str, project: Project) -> str:
    return next((ours for ours in project.names if _as_wing(ours) == _as_wing(name)), "")


def _as_wing(name: str) -> str:
    return re.sub(r"[ -]", "_", name.lower()).strip("_").removeprefix("wing_")
