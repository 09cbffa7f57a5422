"""Proposing what has just been said or run, if it is lasting or has recurred."""

import time
from collections.abc import Sequence
from functools import cached_property

from stillgood.app.learning.drafting import habit_record, theme_record
from stillgood.app.learning.knowledge import Knowledge
from stillgood.app.learning.proposing import gist, is_welcome, save
from stillgood.app.retention.usage import note_use
from stillgood.app.workspace import Workspace
from stillgood.journal import learning
from stillgood.journal.learning import Indexed
from stillgood.learn.habits import Habit
from stillgood.learn.lasting import takes_back
from stillgood.learn.likeness import alike
from stillgood.learn.meaning import Meaning
from stillgood.learn.themes import Theme, most_said, themes_in
from stillgood.learn.vocabulary import SPECIFIC, WEAK
from stillgood.model.provenance import SAID, cited_in, said_in
from stillgood.model.records import Record

_SECOND_THOUGHTS_SECONDS = 1800
_WORTH_GROUPING_ALL = 50  # statements; fewer are quicker to look up one by one
# Past this many waiting proposals, only what recurs is added; past twice as many, nothing.
_FULL_INBOX = 50


class Noticer:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._journal = workspace.journal
        self._has_written = False

    def hear(self, due: Sequence[Indexed], now: float, ended: str, deadline: float) -> None:
        at_once = deadline == float("inf") and len(due) > _WORTH_GROUPING_ALL
        dates: dict[Indexed, float | None] = {}
        for batch in [due] if at_once else ([each] for each in due):
            dates |= dict.fromkeys(batch)
            for theme in self._themes_of(batch):
                ripe_at = theme.said[0].at + _SECOND_THOUGHTS_SECONDS
                if len(theme.sessions) == 1 and ripe_at > now and theme.sessions != [ended]:
                    dates |= dict.fromkeys(dates.keys() & theme.said, ripe_at)
                elif len(theme.sessions) > 1 or not self._was_taken_back(theme.said[-1]):
                    self._propose_theme(theme)
            if time.monotonic() > deadline:
                break
        learning.reschedule(self._journal, dates.items())

    def see(self, habits: Sequence[Habit]) -> None:
        for habit in habits:
            record = habit_record(habit)
            if self._workspace.catalog.get(record.id) or self._knowledge.has_commands(habit.steps):
                continue
            meanings = gist(record)
            is_new = not self._knowledge.record_of(record.id, meanings)
            if is_new and is_welcome(self._knowledge, record.id, meanings):
                self._save(record)

    def finish(self) -> None:
        if self._has_written:
            self._workspace.catalog.refresh()

    def _themes_of(self, batch: Sequence[Indexed]) -> list[Theme]:
        """Those worth proposing."""
        related = learning.statements(self._journal) if len(batch) > 1 else self._alike(batch[0])
        fresh = set(batch)
        themes = (theme for theme in themes_in(related) if not fresh.isdisjoint(theme.said))
        return most_said(theme for theme in themes if theme.is_worth_proposing)

    def _alike(self, statement: Indexed) -> list[Indexed]:
        meaning = Meaning.parse(statement.meaning)
        telling = meaning.core - WEAK
        enough_alone = telling & SPECIFIC if len(telling) > 1 else telling
        similar = learning.statements_holding(self._journal, [*meaning.everything, *enough_alone], 2)
        same = {text for text in {each.meaning for each in similar} if alike(meaning, Meaning.parse(text))}
        related = {statement, *(each for each in similar if each.meaning in same)}
        return sorted(related, key=lambda each: (each.at, each))

    def _was_taken_back(self, statement: Indexed) -> bool:
        return any(takes_back(event.text) for event in learning.typed_next(self._journal, statement))

    def _propose_theme(self, theme: Theme) -> None:
        if known := self._knowledge.record_of(theme.id, theme.meanings):
            if known.status == "proposed" and known.unreviewed:
                self._confirm(known, theme)
            return
        has_room = self._waiting < _FULL_INBOX * min(len(theme.sessions), 2)
        if has_room and is_welcome(self._knowledge, theme.id, theme.meanings):
            self._save(theme_record(self._workspace, theme))

    def _confirm(self, known: Record, theme: Theme) -> None:
        """Said again, a proposal keeps its id and its words, and gains the new evidence."""
        from stillgood.app.records.filing import amend

        note_use(self._workspace, [known.id])
        if known.path and known.provenance.startswith(SAID):
            latest = theme_record(self._workspace, theme)
            provenance = said_in([*cited_in(known)[:1], *cited_in(latest)])
            grown = known._replace(provenance=provenance, anchors=known.anchors or latest.anchors)
            amend(self._workspace, known, grown)
            self._has_written = True

    def _save(self, record: Record) -> None:
        if record.text:  # its event may have been forgotten this very moment
            self._knowledge.add(save(self._workspace, record))
            self._waiting += 1
            self._has_written = True

    @cached_property
    def _knowledge(self) -> Knowledge:
        return Knowledge(self._workspace)

    @cached_property
    def _waiting(self) -> int:
        records = self._workspace.catalog.all()
        return sum(r.unreviewed and r.status == "proposed" and r.provenance.startswith(SAID) for r in records)
