"""Addresses and forms, through the whole viewer of a throwaway repository, with no socket."""

import asyncio
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from urllib.parse import unquote

from starlette.types import ASGIApp, Message

from fuzz import target
from stillgood.app.callers import Caller
from stillgood.app.records.editing import version_of
from stillgood.app.records.lookup import require_record
from stillgood.app.records.noting import Note, note
from stillgood.app.workspace import Workspace
from stillgood.web.routes import application
from stillgood.web.visits import Viewer


@cache
def _viewer() -> tuple[ASGIApp, str, str]:
    """With its repository's root, and the id of the one record there."""
    root = tempfile.mkdtemp()
    subprocess.run(["git", "init", "-q", root], check=True)
    with Workspace.at(root) as workspace:
        record = note(workspace, Note("rule", "Prices are cents"), Caller(is_agent=False))
    viewer = Viewer(workspace.repository, is_read_only=False)
    return application(viewer, ThreadPoolExecutor(1)), root, record.id


def _ask(method: str, address: bytes, body: bytes = b"") -> None:
    path, _, query = address.partition(b"?")
    scope = {"type": "http", "method": method, "path": "/" + unquote(path), "query_string": query}

    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    async def send(message: Message) -> None:
        assert message.get("status", 200) < 500
        assert b"<script>" not in message.get("body", b"")

    async def exchange() -> None:
        await _viewer()[0]({**scope, "headers": []}, receive, send)

    asyncio.run(exchange())


@target(
    "records?q=cents%20<script>&kind=rule&file=src/{a,b}/*.py&page=2",
    "graph?path=src&record=x&all=1",
    "sessions/s1?show=edits&before=e99",
    "trends?days=7",
    *(f"{page}/e1%00" for page in ("records", "events", "tasks", "forget", "supersede")),
)
def addresses(data: bytes) -> None:
    _ask("GET", data)


@target("text=Prices+are+%3Cscript%3E%0D%0A---%0Acents&why=caf%C3%A9%00")
def an_edit_leaves_a_record(data: bytes) -> None:
    _, root, name = _viewer()
    with Workspace.at(root) as workspace:
        version = version_of(workspace, require_record(workspace, name))
    _ask("POST", f"edit/{name}".encode(), data + f"&version={version}".encode())
    with Workspace.at(root) as workspace:
        assert workspace.catalog.get(name)
