"""Delivering records at most once in a context window."""

from collections.abc import Iterable
from contextlib import suppress

from stillgood.app.records.lookup import applies, wording
from stillgood.app.records.standing import standing, violated
from stillgood.app.sessions.deliveries import log_delivery
from stillgood.app.workspace import Workspace
from stillgood.model.events import HookCall
from stillgood.model.records import BINDING, Record
from stillgood.model.text import one_line
from stillgood.recall.page import Page
from stillgood.records.touch_table import mark_of
from stillgood.system.marks import Marks


def tell(
    workspace: Workspace, call: HookCall, heading: str, records: Iterable[Record], about: str = ""
) -> str:
    if not call.may_tell:
        return ""
    window = workspace.store.window(call.session, call.agent)
    # Claimed before they are said, so that of two hooks running side by side only one speaks.
    claimed = [record for record in records if claim(window, mark_of(record)) and applies(workspace, record)]
    broken = violated(workspace) if any(r.is_guard or r.kind == "decision" for r in claimed) else set()
    claimed.sort(
        key=lambda record: (
            record.id not in broken,
            record.status not in BINDING,
            record.kind not in ("rule", "deliberate"),
        )
    )
    page = Page(workspace.config.budget)
    page.fill(page.section(one_line(heading), map(wording(workspace).line, claimed)))
    delivery = page.deliver()
    for mark in {mark_of(record) for record in claimed} - set(delivery.marks):
        with suppress(OSError):
            window.discard(mark)
    reason = "prompt" if call.moment == "prompt" else "file"
    log_delivery(workspace, call, reason, delivery.text, delivery.ids, about)
    return delivery.text


def no_longer_holding(workspace: Workspace, window: Marks, told: dict[str, str]) -> list[str]:
    """Of records told before their file was edited, those to be told again, once for each new standing."""
    again = []
    for record in filter(None, map(workspace.catalog.get, told)):
        state = standing(workspace, record).state
        if state not in ("holds", "unchecked") and window.claim(f"{record.id} {state}"):
            window.discard(told[record.id])
            again.append(record.id)
        else:
            window.put(told[record.id], "")
    return again


def claim(marks: Marks, name: str) -> bool:
    """When the store cannot be written, saying a thing twice beats not saying it."""
    try:
        return marks.claim(name)
    except OSError:
        return True
