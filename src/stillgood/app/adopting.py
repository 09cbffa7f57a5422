"""Taking over what other tools remember: knowledge as proposals, observations as events."""

import os
from collections.abc import Iterable
from functools import cached_property

from stillgood.app.filing import amend
from stillgood.app.workspace import Workspace
from stillgood.importers import conversion
from stillgood.importers.accounts import Account
from stillgood.importers.anchoring import Past
from stillgood.importers.conversion import Draft, Origin
from stillgood.importers.sources.items import UNASSIGNED, Damage, Item, Knowledge, Left, Observation
from stillgood.importers.sources.project import Project
from stillgood.journal.journal import Journal
from stillgood.journal.writing import digest_of_record
from stillgood.model.records import Record
from stillgood.records import notes
from stillgood.system import files


class Adoption:
    """Events are stored file by file. Proposals wait for `finish`, since they link across files."""

    def __init__(self, workspace: Workspace, journal: Journal, project: Project, *, are_named: bool) -> None:
        """`are_named` says that the user named the files, rather than leaving us to find them."""
        self._workspace = workspace
        self._journal = journal
        self._project = project
        self._are_named = are_named
        self._drafts: list[Draft] = []
        self._accounts: dict[Origin, Account] = {}

    def take(self, items: Iterable[Item], origin: Origin, account: Account) -> None:
        entries = []
        for item in items:
            if isinstance(item, Left):
                account.skipped[item.reason] += item.number
            elif isinstance(item, Damage):
                account.problems.append(item.message)
            else:
                entries.append(item)
        if not (entries or account.skipped.total() or account.problems):
            account.skipped["nothing new in it"] += 1
        ours = [entry._replace(text=conversion.cleaned(entry.text)) for entry in self._ours(entries, account)]
        account.skipped["empty or private"] += sum(not entry.text for entry in ours)
        self._accounts[origin] = account
        self._drafts += [conversion.draft(e, origin) for e in ours if e.text and isinstance(e, Knowledge)]
        self._observe([e for e in ours if e.text and isinstance(e, Observation)], origin, account)

    def finish(self, *, dry_run: bool) -> list[Record]:
        """Write the new proposals. Returns them, with those of these sources that were here already."""
        forgotten = self._journal.tombstones()
        covered: dict[str, Record] = {}
        for draft in conversion.with_succession(self._drafts):
            name, known = draft.record.id, self._workspace.catalog.get(draft.record.id)
            is_new = not (known or name in covered or digest_of_record(name) in forgotten)
            self._accounts[draft.origin].count("proposal", is_new)
            if is_new:
                covered[name] = conversion.proposal(self._as_revision(draft), self._past)
                if not dry_run:
                    self._propose(covered[name])
            elif known:
                covered[name] = known
        return list(covered.values())

    def _ours(
        self, entries: list[Knowledge | Observation], account: Account
    ) -> list[Knowledge | Observation]:
        labels = {entry.project for entry in entries} - {""}
        foreign = {label for label in labels if not self._project.owns(label)}
        # In a file that the user named, and that knows of no other project, they can only be ours.
        if self._are_named and foreign == {UNASSIGNED}:
            foreign.clear()
        account.other_projects.update(conversion.cleaned(e.project) for e in entries if e.project in foreign)
        account.skipped["another project's"] += account.other_projects.total()
        return [entry for entry in entries if entry.project not in foreign]

    def _observe(self, observations: list[Observation], origin: Origin, account: Account) -> None:
        sessions = self._journal.sessions() if any(each.session for each in observations) else []
        seen_here = {session.id: session for session in sessions if session.client != origin.source}
        events = []
        for observation in observations:
            event = conversion.event(observation, origin, self._past)
            if session := seen_here.get(event.session):
                event.client, event.branch = session.client, session.branch
            # Hooks or a transcript have given us that session's prompts already.
            if not (session and event.kind == "prompt"):
                events.append(event)
        account.count("event", self._journal.add(events), len(observations))

    def _as_revision(self, draft: Draft) -> Draft:
        """A passage that was edited in the source replaces what was imported of it before."""
        record = draft.record
        earlier = self._outdated.pop(record.provenance, ()) if record.status == "proposed" else ()
        return draft._replace(record=record._replace(supersedes=(*record.supersedes, *earlier)))

    @cached_property
    def _outdated(self) -> dict[str, tuple[str, ...]]:
        current = {draft.record.id for draft in self._drafts}
        found: dict[str, tuple[str, ...]] = {}
        for record in self._workspace.catalog.all():
            if record.provenance and record.id not in current and record.status != "superseded":
                found[record.provenance] = (*found.get(record.provenance, ()), record.id)
        return found

    def _propose(self, record: Record) -> None:
        # The source still has it, so a crash costs only another import, and no file needs a flush.
        path = os.path.join(self._workspace.store.proposals, notes.file_name(record))
        files.write(path, notes.write_note(record), durable=False)
        for old in filter(None, map(self._workspace.catalog.get, record.supersedes)):
            if old.unreviewed:  # an accepted one stands until its successor is accepted
                amend(self._workspace, old, old._replace(status="superseded", superseded_by=record.id))

    @cached_property
    def _past(self) -> Past:
        return Past(self._workspace.inventory, self._project)
