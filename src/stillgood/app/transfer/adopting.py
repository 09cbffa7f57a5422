"""Taking over what other tools remember: knowledge as proposals, observations as events."""

import os
from collections.abc import Iterable
from functools import cached_property

from stillgood.app.records.lookup import file_of
from stillgood.app.workspace import Workspace
from stillgood.importers import conversion
from stillgood.importers.accounts import Account
from stillgood.importers.anchoring import Past
from stillgood.importers.conversion import Draft, Origin
from stillgood.importers.sources.items import (
    UNASSIGNED,
    Damage,
    Item,
    Knowledge,
    Left,
    Observation,
    Owner,
    Tasks,
)
from stillgood.importers.sources.project import Project
from stillgood.journal.journal import Journal
from stillgood.journal.writing import digest_of_record
from stillgood.model.records import LIVE, Record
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
        owners = set()
        has_tasks = False  # those are imported apart
        for item in items:
            if isinstance(item, Left):
                account.skipped[item.reason] += item.number
            elif isinstance(item, Damage):
                account.problems.append(item.message)
            elif isinstance(item, Owner):
                owners.add(item.project)
            elif isinstance(item, Tasks):
                has_tasks = True
            else:
                entries.append(item)
        if not (entries or has_tasks or account.skipped.total() or account.problems):
            account.skipped["nothing new in it"] += 1
        ours = [e._replace(text=conversion.cleaned(e.text)) for e in self._ours(entries, owners, account)]
        account.skipped["empty or private"] += sum(not entry.text for entry in ours)
        self._accounts[origin] = account
        self._drafts += [conversion.draft(e, origin) for e in ours if e.text and isinstance(e, Knowledge)]
        self._observe([e for e in ours if e.text and isinstance(e, Observation)], origin, account)

    def finish(self, *, dry_run: bool) -> list[Record]:
        """Write the new proposals, and retire those that their source has.

        Returns the new ones, with those of these sources that were here already.
        """
        forgotten = self._journal.tombstones()
        # Of two copies of an entry, the first counts.
        statuses = {d.record.id: d.record.status for d in reversed(conversion.with_succession(self._drafts))}
        firsts = {draft.record.id: draft.record for draft in reversed(self._drafts)}
        names = {name: self._current_id(firsts[name], status, forgotten) for name, status in statuses.items()}
        self._drafts = [d._replace(record=d.record._replace(id=names[d.record.id])) for d in self._drafts]
        covered: dict[str, Record] = {}
        for draft in conversion.with_succession(self._drafts):
            name, known = draft.record.id, self._workspace.catalog.get(draft.record.id)
            account = self._accounts[draft.origin]
            if name in covered or (not known and digest_of_record(name) in forgotten):
                account.count("proposal", 0)
            elif known:
                retired = self._ended(known, draft.record)
                covered[name] = next((record for record in retired if record.id == name), known)
                account.count("status change", bool(retired))
                if not dry_run:
                    self._save(retired)
            else:
                revision, retired = self._as_revision(draft)
                covered[name] = conversion.proposal(revision, self._past)
                account.count("proposal", 1)
                if not dry_run:
                    self._save(retired)  # first: a second run passes over a proposal that is here
                    path = os.path.join(self._workspace.store.proposals, notes.file_name(covered[name]))
                    # The source still has it, so a crash costs only another import, and no flush is needed.
                    files.write(path, notes.write_note(covered[name]), durable=False)
        return list(covered.values())

    def _save(self, records: list[Record]) -> None:
        for record in records:
            files.write(file_of(self._workspace, record), notes.write_note(record))

    def _ours(
        self, entries: list[Knowledge | Observation], owners: set[str], account: Account
    ) -> list[Knowledge | Observation]:
        labels = {*owners, *(entry.project for entry in entries)} - {""}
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
        # Hooks or a transcript may have given us some of a session's prompts already.
        typed = {
            (name, *event.text.split())
            for name in {each.session for each in observations if each.kind == "prompt"} - {""}
            for event in self._journal.events_of(name)
            if event.kind == "prompt" and event.origin != "import"
        }
        events = []
        for observation in observations:
            event = conversion.event(observation, origin, self._past)
            if session := seen_here.get(event.session):
                event.client, event.branch = session.client, session.branch
            if event.kind != "prompt" or (event.session, *event.text.split()) not in typed:
                events.append(event)
        account.count("event", self._journal.add(events), len(observations))

    def _current_id(self, record: Record, status: str, forgotten: set[str]) -> str:
        """Text that its source retired and now has again is a new proposal, so it needs a new id."""
        get = self._workspace.catalog.get
        name, number = record.id, 2
        while get(later := f"{record.id}-{number}") or digest_of_record(later) in forgotten:
            name, number = later, number + 1
        known = get(name)
        if status == "proposed" and known and known.status not in LIVE:
            # What the user or another entry has replaced stays replaced.
            ended_by = get(known.superseded_by) if known.superseded_by or not known.unreviewed else known
            if ended_by and ended_by.provenance == record.provenance:
                return later
        return name

    def _as_revision(self, draft: Draft) -> tuple[Draft, list[Record]]:
        """A passage that was edited in the source replaces what was imported of it before.

        Returns it, and the proposals that it retires.
        """
        record = draft.record
        earlier = (*record.supersedes, *self._outdated.pop(record.provenance, ()))
        if record.status == "proposed":
            draft = draft._replace(record=record._replace(supersedes=earlier))
        return draft, self._retired(earlier, "superseded", record.id)

    def _ended(self, known: Record, stated: Record) -> list[Record]:
        """The proposals to retire: this one if the source has ended it, and edits of it that were undone."""
        outdated = filter(None, map(self._workspace.catalog.get, self._outdated.get(stated.provenance, ())))
        undone = [edit.id for edit in outdated if known.id in edit.supersedes and edit.status in LIVE]
        retired = self._retired(undone, "superseded", known.id)
        if known.status in LIVE and stated.status not in LIVE:
            retired += self._retired([known.id], stated.status, stated.superseded_by)
        return retired

    def _retired(self, names: Iterable[str], status: str, successor: str) -> list[Record]:
        get = self._workspace.catalog.get

        def settled(record: Record) -> tuple[str, ...]:
            """On anything but an open proposal, a link would retire an accepted record without review."""
            return tuple(old.id for old in map(get, record.supersedes) if old and old.status not in LIVE)

        return [
            record._replace(status=status, superseded_by=successor, supersedes=settled(record))
            for record in map(get, names)
            if record and record.unreviewed  # an accepted one stands until its successor is accepted
        ]

    @cached_property
    def _outdated(self) -> dict[str, tuple[str, ...]]:
        current = {draft.record.id for draft in self._drafts}
        found: dict[str, tuple[str, ...]] = {}
        for record in self._workspace.catalog.all():
            if record.provenance and record.id not in current and record.status != "superseded":
                found[record.provenance] = (*found.get(record.provenance, ()), record.id)
        return found

    @cached_property
    def _past(self) -> Past:
        return Past(self._workspace.inventory, self._project)
