"""What the user keeps saying, and what sessions keep running."""

from typing import NamedTuple

from stillgood.app.learning.consolidating import consolidate
from stillgood.app.learning.digesting import digest, usual_habits
from stillgood.app.learning.drafting import habit_record, theme_record, words_of
from stillgood.app.learning.knowledge import Knowledge
from stillgood.app.learning.proposing import as_proposal
from stillgood.app.workspace import Workspace
from stillgood.journal import learning
from stillgood.learn.themes import Theme, most_said, themes_in
from stillgood.model.provenance import SAID
from stillgood.model.records import Record

_WORDINGS_SHOWN = 5


class Said(NamedTuple):
    id: str
    text: str
    sessions: int
    kind: str
    status: str  # its record's, or `promoted`; empty if it has no record
    written_in: str  # the instruction file that says so already
    wordings: list[str]
    session_ids: list[str]


class Ran(NamedTuple):
    id: str
    command: str
    sessions: int
    status: str
    steps: list[str]
    session_ids: list[str]


class Repeats(NamedTuple):
    said: list[Said]
    ran: list[Ran]


def repeats(workspace: Workspace) -> Repeats:
    """The most frequent first. What the user rejected or forgot is left out."""
    _catch_up(workspace)
    knowledge = Knowledge(workspace)
    said: dict[str, Said] = {}
    for theme in _recurring(workspace):
        if each := _said(workspace, knowledge, theme):
            said.setdefault(each.id, each)
    ran = []
    for habit in usual_habits(workspace.journal):
        name = habit_record(habit).id
        status = _status(record) if (record := workspace.catalog.get(name)) else ""
        if status != "rejected" and not knowledge.was_forgotten(name, []):
            ran.append(Ran(name, habit.command, len(habit.sessions), status, [*habit.steps], habit.sessions))
    return Repeats(list(said.values()), sorted(ran, key=lambda each: -each.sessions))


def draft_of(workspace: Workspace, name: str) -> Record | None:
    """What an id from `repeats` stands for, if it is not a record yet. Nothing is saved."""
    _catch_up(workspace)
    habits = map(habit_record, usual_habits(workspace.journal))
    themes = (theme_record(workspace, theme) for theme in _recurring(workspace) if theme.id == name)
    found = next((record for record in habits if record.id == name), None) or next(themes, None)
    return found and as_proposal(found)


def _catch_up(workspace: Workspace) -> None:
    """In a sandbox the learning is done on a copy, which still answers this one question."""
    consolidate(workspace)
    if not workspace.store.is_writable and not workspace.journal.obstacle:
        original = workspace.journal
        workspace.journal = original.copy()
        original.close()
    digest(workspace.journal)


def _recurring(workspace: Workspace) -> list[Theme]:
    themes = themes_in(learning.statements(workspace.journal))
    return most_said(theme for theme in themes if len(theme.said) > 1 and len(theme.sessions) > 1)


def _status(record: Record) -> str:
    return "promoted" if record.is_binding and (record.promoted_to or record.is_guard) else record.status


def _said(workspace: Workspace, knowledge: Knowledge, theme: Theme) -> Said | None:
    meanings, sessions = theme.meanings, theme.sessions
    record = knowledge.record_of(theme.id, meanings)
    is_unwanted = record.status == "rejected" if record else knowledge.was_forgotten(theme.id, meanings)
    if is_unwanted:
        return None
    distinct = {(each.meaning, each.stop - each.start): each for each in theme.said}
    shown = [theme.best, *list(distinct.values())[-_WORDINGS_SHOWN:]]
    proposed = [record.text] if record and record.provenance.startswith(SAID) else []  # what `promote` moves
    wordings = list(dict.fromkeys([*proposed, *(words_of(workspace.journal, each) for each in shown)]))
    name, kind, status = (record.id, record.kind, _status(record)) if record else (theme.id, theme.kind, "")
    written_in = knowledge.instruction_file_of(meanings)
    return Said(name, wordings[0], len(sessions), kind, status, written_in, wordings, sessions)
