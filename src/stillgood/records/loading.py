"""From files to records: each file on its own, then the names and links that depend on the others."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.records import BINDING, Record
from stillgood.records.adr.links import successors
from stillgood.records.adr.read import Adr, read_adr
from stillgood.records.citations import plain_label
from stillgood.records.decisions import record_of
from stillgood.records.notes import read_note
from stillgood.records.shelves import Shelved
from stillgood.system.files import Document


class Loaded(NamedTuple):
    """Neither a record nor a problem means a page that is not a record, such as a template."""

    record: Record | None = None
    adr: Adr | None = None
    problem: str = ""


def load(root: str, path: str, shelved: Shelved) -> Loaded:
    try:
        return _load(root, path, shelved)
    except BadFileError as error:
        return Loaded(problem=str(error).removeprefix(f"{path}: "))
    except OSError as error:
        return Loaded(problem=f"{error.strerror}. Make it readable.")
    except ValueError as error:
        return Loaded(problem=f"{error}. Correct the file.")


def _load(root: str, path: str, shelved: Shelved) -> Loaded:
    kind = shelved.shelf.kind
    is_in_tree = kind in ("notes", "decisions")
    if is_in_tree and paths.within(paths.normal(root), paths.normal(os.path.realpath(shelved.file))) is None:
        raise BadFileError(path, "a link that leaves the repository", "Replace it with the file itself.")
    return parse(path, Document(shelved.file, path).text, kind)


def parse(path: str, text: str, kind: str) -> Loaded:
    """`kind` is that of the shelf. Raises ValueError with the cause."""
    if line := _conflict_line(text):
        raise ValueError(f"it has merge conflict markers at line {line}")
    if kind == "decisions":
        adr = read_adr(path, text)
        record = adr and record_of(adr)
    else:
        adr = None
        record = None if path.lower().endswith("/readme.md") else read_note(path, text)
    if record is None:
        return Loaded()
    # Where a file lies decides these, so that a cloned record cannot pose as the user's own.
    if kind == "proposals":
        status = record.status if record.status not in BINDING else "proposed"
        return Loaded(record._replace(unreviewed=True, status=status))
    scope = "user" if kind == "user" else "task" if record.task else "repo"
    return Loaded(record._replace(scope=scope), adr)


def _conflict_line(text: str) -> int:
    opening = re.search(r"^<{7}(?: |\r?$)", text, re.MULTILINE) if "<<<<<<<" in text else None
    if opening and "\n>>>>>>>" in text[opening.end() :] and text.count("```", 0, opening.start()) % 2 == 0:
        return text.count("\n", 0, opening.start()) + 1
    return 0


def link(loaded: Sequence[Loaded]) -> list[Record]:
    """The records, each with a unique id, and with supersession applied from either end."""
    records = _with_whole_ids(_named([item.record for item in loaded if item.record]))
    by_path = {record.path: record.id for record in records}
    links = successors([item.adr for item in loaded if item.adr])
    replaced = {record.id: record.superseded_by for record in records if record.superseded_by}
    replaced |= {by_path[old]: by_path[new] for old, new in links.items()}
    for record in records:
        if record.status not in ("proposed", "rejected"):
            replaced |= {old: record.id for old in record.supersedes if old != record.id}
    return [
        record._replace(status="superseded", superseded_by=replaced[record.id])
        if record.id in replaced and record.status != "rejected"
        else record
        for record in records
    ]


def _with_whole_ids(records: list[Record]) -> list[Record]:
    """People write `adr-2` for ADR-0002. A label that two ADRs share is left as it is."""
    labels = [(plain_label(record.label), record.id) for record in records if record.label]
    uses = Counter(label for label, _ in labels)
    by_label = {label: record_id for label, record_id in labels if uses[label] == 1}
    by_id = {record.id.lower(): record.id for record in records}

    def whole(name: str) -> str:
        return name and (by_id.get(name.lower()) or by_label.get(plain_label(name), name))

    return [
        record._replace(
            supersedes=tuple(map(whole, record.supersedes)),
            superseded_by=whole(record.superseded_by),
            enforces=whole(record.enforces),
        )
        if record.supersedes or record.superseded_by or record.enforces
        else record
        for record in records
    ]


def _named(records: list[Record]) -> list[Record]:
    # A crash during `accept` can leave the proposal behind its accepted copy.
    reviewed = {record.id for record in records if not record.unreviewed}
    records = [record for record in records if not (record.unreviewed and record.id in reviewed)]
    candidates = [(record.id or record.label, _stem(record.path), record.path) for record in records]
    uses = Counter(name for names in candidates for name in set(names))
    return [
        record._replace(id=next((name for name in names if uses[name] == 1), record.path))
        for record, names in zip(records, candidates, strict=True)
    ]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0].replace(" ", "-")
