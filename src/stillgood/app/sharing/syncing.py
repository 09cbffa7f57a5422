"""One sync: fetch what is new, erase what was forgotten, send the rest."""

import json
import os
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from stillgood.app.health import writable_journal
from stillgood.app.learning.consolidating import consolidate
from stillgood.app.retention.forgetting import Forgettable, forget
from stillgood.app.sessions.catching_up import catch_up_on_branch
from stillgood.app.sharing.claims import renew_claims
from stillgood.app.sharing.reaching import reach, require_link
from stillgood.app.tasks.messages import deliver_locally
from stillgood.app.workspace import Workspace
from stillgood.hub import claims, exchange, outgoing
from stillgood.hub.connection import Hub
from stillgood.hub.incoming import event_of, key_of
from stillgood.hub.links import Link, clone_name, save_link
from stillgood.hub.scrubbing import Scrubber
from stillgood.hub.shapes import FORGOTTEN, Row
from stillgood.journal.ledger import Entry, Ledger
from stillgood.model.events import Event
from stillgood.repo.worktrees import worktrees_of

_Item = TypeVar("_Item")


class Outcome(NamedTuple):
    sent: int = 0
    received: int = 0
    erased_on_hub: int = 0
    erased_here: int = 0
    skipped: int = 0  # malformed, or of an unknown kind
    lost_claims: Sequence[str] = ()


def leaving(workspace: Workspace) -> list[Row]:
    """What a sync would send, exactly as it would be sent. The hub is not asked."""
    return _Outbox(workspace, require_link(workspace)).rows()


def sync(workspace: Workspace, approve: Callable[[list[Row]], None], *, start_over: bool = False) -> Outcome:
    """In the caller's `turn`. `approve` is shown what would leave, the first time, and raises to refuse."""
    link = require_link(workspace)
    with reach(link) as hub:
        outbox = _Outbox(workspace, link)
        if outbox.events and link.agreed != link.terms:
            approve(outbox.rows())
            save_link(workspace.store, link._replace(agreed=link.terms))
        return _Sync(workspace, link, hub, outbox).run(start_over)


class _Outbox:
    def __init__(self, workspace: Workspace, link: Link) -> None:
        self._journal, self._with_prompts = writable_journal(workspace), link.share_prompts
        own_notes = [f"{r.text}\n{r.why}" for r in workspace.catalog.all() if r.scope == "user"]
        roots = [worktree.root for worktree in worktrees_of(workspace.repository, workspace.git)]
        self._scrub = Scrubber(roots, os.path.expanduser("~"), own_notes).scrub
        catch_up_on_branch(workspace)
        consolidate(workspace)
        self._is_first = link.agreed != link.terms
        self.events = self._unsent(everything=self._is_first)

    def widen(self) -> None:
        """To what was sent before. A first sync has that already, and sends only what it showed."""
        if not self._is_first:
            self.events = self._unsent(everything=True)

    def rows(self) -> list[Row]:
        return list(filter(None, map(self.row_of, self.events)))

    def _unsent(self, *, everything: bool) -> list[Event]:
        kinds = outgoing.kinds_shared(with_prompts=self._with_prompts)
        return list(filter(outgoing.concerns_the_team, Ledger(self._journal).unsent(kinds, everything)))

    def row_of(self, event: Event, *, with_request: bool = True) -> Row | None:
        return outgoing.row_of(
            self._journal, event, self._scrub, with_prompts=self._with_prompts, with_request=with_request
        )


class _Sync:
    def __init__(self, workspace: Workspace, link: Link, hub: Hub, outbox: _Outbox) -> None:
        self._workspace, self._repository, self._hub, self._outbox = workspace, link.repository, hub, outbox
        self._ledger = Ledger(workspace.journal)
        self._counts: Counter[str] = Counter()

    def run(self, start_over: bool) -> Outcome:
        lineage = f"{exchange.lineage(self._hub)} {self._repository}"
        is_other_hub = lineage != self._ledger.get("lineage") or exchange.is_ahead(self._hub, self._cursor())
        if start_over or is_other_hub:
            self._ledger.start_over(lineage)
            self._outbox.widen()
        lost_claims = renew_claims(self._workspace, self._hub, self._repository)
        self._ledger.enter(self._hub.role, {outgoing.id_of(event): event for event in self._outbox.events})
        self._erase()
        self._receive()
        self._send()
        here, now = (self._hub.role, clone_name(self._workspace.store)), time.time()
        held = [c for c in claims.in_force(self._hub, self._repository) if (c.author, c.clone) != here]
        self._ledger.put(last_sync=now, role=self._hub.role, claims=held, failure="")
        return Outcome(**self._counts, lost_claims=lost_claims)

    def _cursor(self) -> exchange.Cursor:
        return exchange.Cursor(*self._ledger.get("cursor", ()))

    def _erase(self) -> None:
        for names in _batches(self._ledger.withdrawn()):
            own = [row_id for author, row_id in names if author == self._hub.role]
            exchange.erase(self._hub, self._repository, own)
            self._ledger.mark_erased(names)
            self._counts["erased_on_hub"] += len(own)

    def _receive(self) -> None:
        for rows, cursor in exchange.changes(self._hub, self._repository, self._cursor()):
            erased = [row for row in rows if row.kind == FORGOTTEN]
            events = list(filter(None, (event_of(row) for row in rows if row.kind != FORGOTTEN)))
            self._forget_originals([(row.author, row.id) for row in erased])
            must_purge = bool(erased) or any(row.is_corrected for row in rows)
            news, gone = self._ledger.receive(
                events, list(map(key_of, erased)), cursor, must_purge=must_purge
            )
            skipped = len(rows) - len(erased) - len(events)
            self._counts.update(received=news, erased_here=gone, skipped=skipped)
        self._ledger.purge()
        for message in self._ledger.undelivered():
            deliver_locally(self._workspace, message)
        self._ledger.put(undelivered=[])

    def _forget_originals(self, names: list[tuple[str, str]]) -> None:
        """What the same user forgot in another clone, or the hub's owner erased."""
        if originals := self._ledger.originals(names):
            forget(self._workspace, Forgettable("", None, originals))
            self._counts["erased_here"] += len(originals)
        if names:
            self._ledger.mark_erased(names)

    def _send(self) -> None:
        for numbers in _batches([event.number for event in self._outbox.events]):
            entries = self._ledger.waiting(self._hub.role, numbers)
            rows = list(filter(None, map(self._row_for, entries)))
            exchange.send(self._hub, self._repository, rows)
            self._ledger.mark_sent(self._hub.role, entries)
            self._counts.update(sent=len(rows), skipped=len(entries) - len(rows))

    def _row_for(self, entry: Entry) -> Row | None:
        row = self._outbox.row_of(entry.event)
        if row and entry.is_corrected:
            # If its request was forgotten, a later prompt has taken that place. That one was never to leave.
            stored = exchange.find(self._hub, self._repository, self._hub.role, entry.id)
            if not stored or json.loads(stored.data).get("asked") != row.data["asked"]:
                row = self._outbox.row_of(entry.event, with_request=False)
        return row and row._replace(id=entry.id, is_corrected=entry.is_corrected)


def _batches(items: list[_Item]) -> Iterator[list[_Item]]:
    return (items[start : start + exchange.BATCH] for start in range(0, len(items), exchange.BATCH))
