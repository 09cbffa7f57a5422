"""Putting a symptom to the agent: once in a context window, within the budget, and logged."""

from collections.abc import Iterable

from stillgood.app.config import MIN_BUDGET
from stillgood.app.hooks.telling import claim
from stillgood.app.records.lookup import applies, wording
from stillgood.app.sessions.deliveries import log_delivery
from stillgood.app.workspace import Workspace
from stillgood.model.events import HookCall
from stillgood.model.records import LIVE, Record
from stillgood.model.text import one_line
from stillgood.recall.page import Line, Page
from stillgood.records.touch_table import id_in

_SMALL_PAGE = 20 * MIN_BUDGET


class Speech:
    def __init__(self, workspace: Workspace, call: HookCall) -> None:
        self._workspace, self._call = workspace, call
        self._window = workspace.store.window(call.session, call.agent)
        self._sections: list[tuple[str, Iterable[Line | str]]] = []

    def is_news(self, name: str) -> bool:
        """True once in a window, and for only one of two hooks that run side by side."""
        return claim(self._window, name)

    def add(self, heading: str, lines: Iterable[Line | str]) -> None:
        self._sections.append((one_line(heading, 600), lines))

    def records(self, marks: Iterable[str], occasion: str) -> list[Record]:
        """Those that are in force, and that this window has not been told on such an occasion."""
        news = (id_in(mark) for mark in marks if self.is_news(f"{occasion} {mark}"))
        found = filter(None, map(self._workspace.catalog.get, news))
        return [record for record in found if record.status in LIVE and applies(self._workspace, record)]

    def add_records(self, heading: str, records: Iterable[Record]) -> None:
        self.add(heading, [wording(self._workspace).line(record) for record in records])

    def deliver(self, reason: str, about: str, share: float = 1.0) -> str:
        budget = self._workspace.config.budget
        page = Page(max(int(budget * share), min(budget, _SMALL_PAGE)))
        sections = [page.section(*section) for section in self._sections]
        for section in sections:
            page.fill(section)
        if not any(section.lines for section in sections):
            return ""
        delivery = page.deliver()
        for mark in delivery.marks:
            claim(self._window, mark)
        log_delivery(self._workspace, self._call, reason, delivery.text, delivery.ids, about)
        return delivery.text
