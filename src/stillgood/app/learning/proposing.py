"""The one door by which anything learned becomes a proposal."""

import os
import time
from collections.abc import Iterable

from stillgood.app.learning.knowledge import Knowledge, other_words
from stillgood.app.workspace import Workspace
from stillgood.learn.epitaphs import epitaph
from stillgood.learn.meaning import Meaning
from stillgood.learn.statements import meanings_in
from stillgood.model.records import Record
from stillgood.records import notes
from stillgood.system import files


def propose(workspace: Workspace, record: Record) -> Record | None:
    """Save an unreviewed record. None if it was rejected or forgotten, or is known already, in any words."""
    return next(iter(propose_some(workspace, [record], 1)), None)


def propose_some(workspace: Workspace, records: Iterable[Record], limit: int) -> list[Record]:
    """Like `propose` for each until `limit` are saved, with the records read again only once."""
    knowledge, known = Knowledge(workspace), workspace.catalog.all()
    saved: list[Record] = []
    for record in records if limit > 0 else ():
        meanings = gist(record)
        is_new = not knowledge.record_of(record.id, meanings) and is_welcome(knowledge, record.id, meanings)
        if is_new and not any(_is_a_copy(record, other) for other in (*known, *saved)):
            saved.append(save(workspace, record))
            knowledge.add(saved[-1])
        if len(saved) == limit:
            break
    if saved:
        workspace.catalog.refresh()
    return list(filter(None, (workspace.catalog.get(record.id) for record in saved)))


def is_welcome(knowledge: Knowledge, record_id: str, meanings: list[Meaning]) -> bool:
    return not (knowledge.was_forgotten(record_id, meanings) or knowledge.instruction_file_of(meanings))


def as_proposal(record: Record) -> Record:
    date = record.date or time.strftime("%Y-%m-%d")
    return record._replace(status="proposed", source="agent", unreviewed=True, date=date)


def save(workspace: Workspace, record: Record) -> Record:
    """Outside the working tree, whatever the record asks for. The caller refreshes the catalog."""
    record = as_proposal(record)
    files.write(os.path.join(workspace.store.proposals, notes.file_name(record)), notes.write_note(record))
    return record


def bury_meaning(workspace: Workspace, record: Record) -> None:
    """Keep a record that is being forgotten from coming back in other words. Only hashes remain."""
    workspace.journal.bury(map(epitaph, gist(record)))


def gist(record: Record) -> list[Meaning]:
    """Deliberate code is known by its place: two comments in the same words are two records."""
    if record.kind == "deliberate" and record.anchors:
        return []
    return list(dict.fromkeys([*meanings_in(record.text[:1000])[:1], *meanings_in(other_words(record))[-1:]]))


def _is_a_copy(record: Record, other: Record) -> bool:
    places = [set(map(str, each.anchors)) for each in (record, other)]
    return places[0] == places[1] and record.text.casefold().split() == other.text.casefold().split()
