"""A theme or a habit as the record that it would be."""

import os
import re

from stillgood.app.workspace import Workspace
from stillgood.journal.journal import Journal
from stillgood.journal.learning import Indexed
from stillgood.learn.habits import Habit
from stillgood.learn.meaning import Meaning
from stillgood.learn.statements import sentence_around
from stillgood.learn.themes import Theme, record_id
from stillgood.learn.vocabulary import terms_of
from stillgood.model import paths
from stillgood.model.provenance import RAN, said_in
from stillgood.model.records import Anchor, Record
from stillgood.records.notes import title_of

_EVENTS_CITED = 20
_PATH = re.compile(r"[\w*./\\-]*[\w*][/.\\][\w*./\\-]*")


def message_of(journal: Journal, statement: Indexed) -> str:
    event = journal.event(f"e{statement.event}")
    return event.text if event else ""


def words_of(journal: Journal, statement: Indexed) -> str:
    return " ".join(message_of(journal, statement)[statement.start : statement.stop].split())


def theme_record(workspace: Workspace, theme: Theme) -> Record:
    """In the user's own words. The first event that it cites is the one that it quotes."""
    best = theme.best
    text = words_of(workspace.journal, best)
    cited = (best, *theme.said[-_EVENTS_CITED:])
    named = (path for each in cited for path in _paths_in(workspace, each))
    return Record(
        theme.id,
        theme.kind,
        title_of(text),
        text,
        source="agent",
        quote=sentence_around(message_of(workspace.journal, best), best.start),
        provenance=said_in(f"e{each.event}" for each in cited),
        anchors=tuple(map(Anchor, dict.fromkeys(named))),
    )


def habit_record(habit: Habit) -> Record:
    text = f"Run `{habit.command}`"
    name = record_id("procedure", habit.command)
    return Record(name, "procedure", title_of(text), text, provenance=f"{RAN}{len(habit.sessions)} sessions")


def _paths_in(workspace: Workspace, statement: Indexed) -> list[str]:
    """Those that exist. Of a prohibition, not the ones that it sends the agent to instead."""
    meaning = Meaning.parse(statement.meaning)
    elsewhere = meaning.wanted - meaning.refused if meaning.refused else frozenset()
    found = []
    for token in _PATH.findall(words_of(workspace.journal, statement)):
        path = workspace.repository.relative(token.rstrip("."), workspace.root)
        if path and elsewhere.isdisjoint(terms_of(token.lower())) and _exists(workspace, path):
            found.append(path)
    return found


def _exists(workspace: Workspace, path: str) -> bool:
    if paths.is_glob(path):
        return any(paths.covers(path, tracked) for tracked in workspace.git.paths("ls-files"))
    return os.path.exists(workspace.repository.absolute(path))
