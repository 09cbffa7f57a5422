"""One pass of retention over the whole store."""

import os
import stat
import time
from contextlib import suppress

from stillgood.app.records.lookup import file_of
from stillgood.app.retention.choosing import Choice, Clock
from stillgood.app.retention.keeping import Needs
from stillgood.app.retention.report import Report
from stillgood.app.retention.shrinking import OutOfTimeError, Shrinking
from stillgood.app.retention.sweeping import unneeded_files
from stillgood.app.search.semantic.indexing import erase_orphaned_vectors
from stillgood.app.workspace import Workspace
from stillgood.journal import thinning
from stillgood.journal.journal import Journal
from stillgood.learn.curve import PROPOSAL_DAYS
from stillgood.system import files

_FILES_BETWEEN_LOOKS = 200


class Collection:
    def __init__(
        self, workspace: Workspace, journal: Journal, clock: Clock, report: Report, unconsolidated: set[str]
    ) -> None:
        self._workspace, self._journal, self._clock, self._report = workspace, journal, clock, report
        self._unconsolidated = unconsolidated
        self._needs = Needs(workspace, journal, workspace.store.all_caches())
        self._choice = Choice(journal, clock, self._needs, unconsolidated)
        report.kept = self._choice.kept

    def thin_journal(self, seconds: float) -> None:
        shrinking = Shrinking(self._journal, self._report, seconds)
        shrinking.remove(self._choice.faded())
        # The defaults stand in for a config with a typo, and its own cap may be far higher.
        if not self._workspace.config.problem and shrinking.is_over_the_cap():
            if self._unconsolidated:
                raise OutOfTimeError  # episodes come first
            shrinking.fit_the_cap(self._choice)
        thinning.drop_dead_cursors(self._journal)
        shrinking.compact()

    def expire_proposals(self, *, dry_run: bool) -> None:
        """Writing a proposal's file is a use too: it was edited, or said again."""
        before = self._clock(PROPOSAL_DAYS).at
        self._report.proposals = [
            record
            for record in self._workspace.catalog.all()
            if record.unreviewed
            and record.status == "proposed"
            and files.modified(file_of(self._workspace, record)) < before
            and self._choice.is_unused_for(record.id, PROPOSAL_DAYS)
        ]
        if self._report.proposals and not dry_run:
            for record in self._report.proposals:
                files.remove(file_of(self._workspace, record))
            self._workspace.catalog.refresh()

    def sweep_files(self, seconds: float, *, dry_run: bool) -> None:
        deadline = 0.0
        for count, (path, what) in enumerate(unneeded_files(self._workspace, self._clock, self._needs), 1):
            deadline = deadline or time.monotonic() + seconds
            self._report.files[what] += 1
            if not dry_run:
                with suppress(FileNotFoundError):
                    os.chmod(path, stat.S_IWRITE | stat.S_IREAD)  # Windows keeps git's read-only objects
                files.remove(path)
            if count % _FILES_BETWEEN_LOOKS == 0 and time.monotonic() > deadline:
                raise OutOfTimeError
        if not dry_run:
            self._workspace.store.sweep()
            erase_orphaned_vectors(self._workspace)
