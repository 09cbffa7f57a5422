"""One request, as a page sees it, and the error boundary around it."""

import os
import sqlite3
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from stillgood.app.health import explain
from stillgood.app.viewing.waiting import Waiting
from stillgood.app.viewing.watching import Watch
from stillgood.app.workspace import Workspace
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.repo.layout import Repository
from stillgood.web.rendering import templates

FAILURES = (StillgoodError, OSError, sqlite3.Error)
_READ_ONLY = "An agent started this viewer, so it changes nothing. Run `stillgood ui` in your own terminal."


class Viewer:
    """What lasts from one request to the next."""

    def __init__(self, repository: Repository, *, is_read_only: bool) -> None:
        self.watch = Watch(repository)
        self.waiting = Waiting(self.watch)
        self.is_read_only = is_read_only
        self.notice = ""  # what the last action did, for the page after it

    @property
    def stamp(self) -> str:
        """Differs whenever a page might."""
        return f"{self.watch.stamp}-{self.waiting.stamp}-{self.waiting.is_current}"

    def close(self) -> None:
        self.waiting.close()
        self.watch.close()

    def answer(self, page: Callable[["Visit"], Response], request: Request, form: dict[str, str]) -> Response:
        visit = Visit(self, request, form)
        try:
            if request.method != "POST":
                self.watch.look()
                return page(visit)
            if self.is_read_only:
                raise HTTPException(403, _READ_ONLY)
            return self._change(page, visit)
        except HTTPException as error:
            return visit.problem(error.status_code, error.detail)
        except FAILURES as error:
            return visit.problem(409 if isinstance(error, RefusedError) else 500, visit.explain(error))

    def _change(self, page: Callable[["Visit"], Response], visit: "Visit") -> Response:
        """A change starts from the disk, never from what was kept, and leaves nothing kept behind."""
        self.watch.close()
        try:
            self.watch.look()
            return page(visit)
        finally:
            self.watch.close()


class Visit:
    def __init__(self, viewer: Viewer, request: Request, form: Mapping[str, str]) -> None:
        self.viewer, self.watch, self.form = viewer, viewer.watch, form
        self.is_a_change = request.method == "POST"
        self.name: str = request.path_params.get("name", "")  # of the record, session or task
        self.query = {name: value for name, value in request.query_params.items() if name != "token"}
        self._theme = request.cookies.get("stillgood-theme", "")

    @property
    def workspace(self) -> Workspace:
        return self.watch.workspace

    def number(self, name: str, default: int = 1) -> int:
        text = self.query.get(name, "")
        return int(text) if text.isdecimal() and len(text) < 7 and int(text) else default

    def here(self, **changes: object) -> str:
        """This page's address with other parameters, and from its first page unless one is given."""
        query = {**self.query, "page": "", **changes}
        return "?" + urlencode({name: value for name, value in query.items() if value}, errors="replace")

    def show(self, template: str, status: int = 200, **values: Any) -> Response:
        notice, self.viewer.notice = self.viewer.notice, ""
        repository = self.watch.repository
        html = templates.get_template(f"{template}.html").render(
            visit=self,
            project=os.path.basename(repository.root),
            branch=repository.branch(),
            theme=self._theme if self._theme in ("light", "dark") else "",
            can_change=not self.viewer.is_read_only,
            notice=notice,
            **values,
        )
        return HTMLResponse(html.encode("utf-8", "replace"), status)

    def done(self, notice: str, address: str) -> Response:
        self.viewer.notice = notice
        return RedirectResponse(address, 303)

    def problem(self, status: int, message: str) -> Response:
        return self.show("problem", status, message=message, is_missing=status == 404)

    def journal_trouble(self) -> str:
        """Why events are missing from this page, if any are."""
        journal = self.workspace.journal
        return self.explain(journal.obstacle) if journal.obstacle and journal.is_partial else ""

    def explain(self, error: BaseException) -> str:
        return explain(Workspace(self.watch.repository), error)
