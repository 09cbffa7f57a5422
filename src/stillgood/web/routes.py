"""The viewer's addresses."""

import asyncio
import zlib
from collections.abc import Callable
from concurrent.futures import Executor
from importlib.resources import files
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from stillgood.app.records.noting import MAX_TEXT_BYTES
from stillgood.web.pages import changes, graph, home, records, review, sessions, tasks, trends
from stillgood.web.visits import Viewer, Visit

# The longest note with every byte percent-encoded, and room for the other fields.
_MAX_FORM_BYTES = 4 * MAX_TEXT_BYTES
_MAX_FORM_FIELDS = 20
_STATIC_TYPES = {"css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}

_PAGES: list[tuple[str, str, Callable[[Visit], Response]]] = [
    ("/", "GET", home.home),
    ("/pulse", "GET", home.pulse),
    ("/records", "GET", records.records),
    ("/records/{name:path}", "GET", records.record),
    ("/accept/{name:path}", "POST", changes.accept),
    ("/reject/{name:path}", "POST", changes.reject),
    ("/edit/{name:path}", "GET POST", changes.edit),
    ("/supersede/{name:path}", "GET POST", changes.supersede),
    ("/forget/{name:path}", "GET POST", changes.forget),
    ("/review", "GET", review.review),
    ("/review", "POST", review.settle),
    ("/graph", "GET", graph.graph),
    ("/sessions", "GET", sessions.sessions),
    ("/sessions/{name:path}", "GET", sessions.session),
    ("/events/{name:path}", "GET", sessions.event),
    ("/tasks", "GET", tasks.tasks),
    ("/tasks/{name:path}", "GET", tasks.task),
    ("/trends", "GET", trends.trends),
]


def application(viewer: Viewer, worker: Executor) -> Starlette:
    def route(path: str, methods: str, page: Callable[[Visit], Response]) -> Route:
        async def endpoint(request: Request) -> Response:
            form = await _form(request) if request.method == "POST" else {}
            return await asyncio.wrap_future(worker.submit(viewer.answer, page, request, form))

        return Route(path, endpoint, methods=methods.split())

    pages = [route(*page) for page in _PAGES]
    return Starlette(routes=[*_static_files(), *pages, route("/{name:path}", "GET", _missing)])


def _missing(visit: Visit) -> Response:
    raise HTTPException(404, "There is no such page.")


def _static_files() -> list[Route]:
    """A route for each, so that no part of an address is ever taken for a path."""

    def route(name: str, content: bytes) -> Route:
        headers = {"ETag": f'"{zlib.crc32(content):x}"', "Cache-Control": "private, no-cache"}

        async def endpoint(request: Request) -> Response:
            if request.headers.get("if-none-match") == headers["ETag"]:
                return Response(status_code=304, headers=headers)
            return Response(content, headers=headers, media_type=_STATIC_TYPES[name.rpartition(".")[2]])

        return Route(f"/static/{name}", endpoint)

    return [route(file.name, file.read_bytes()) for file in (files("stillgood.web") / "static").iterdir()]


async def _form(request: Request) -> dict[str, str]:
    too_large = HTTPException(413, f"The form is over the limit of {_MAX_FORM_BYTES >> 20} MB. Shorten it.")
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MAX_FORM_BYTES:
                raise too_large
        fields = parse_qsl(body.decode(), keep_blank_values=True, max_num_fields=_MAX_FORM_FIELDS)
    except (ValueError, ClientDisconnect):
        raise HTTPException(400, "That is not one of the viewer's forms.") from None
    return {name: value.replace("\r\n", "\n") for name, value in fields}
