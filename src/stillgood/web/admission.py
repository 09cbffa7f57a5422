"""Who may ask: only this machine's browser, with this launch's token, from the viewer's own pages."""

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_READING = ("GET", "HEAD")


class Admission:
    def __init__(self, application: ASGIApp, port: int) -> None:
        self.token = secrets.token_urlsafe(32)
        self.token_for_once = secrets.token_urlsafe(32)
        self._application = application
        # A browser shares cookies between ports, so two viewers need two names.
        self._cookie = f"stillgood-{port}"
        self._hosts = [name if port == 80 else f"{name}:{port}" for name in ("127.0.0.1", "localhost")]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        offered = request.query_params.get("token", "")
        is_invited = _same(offered, self.token) or _same(offered, self.token_for_once)
        refusal = self._refusal(request, is_invited=is_invited)
        if not refusal and _same(offered, self.token_for_once):
            self.token_for_once = secrets.token_urlsafe(32)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if is_invited and not refusal:
                    cookie = f"{self._cookie}={self.token}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        answer = PlainTextResponse(refusal, 403) if refusal else self._application
        await answer(scope, receive, send_with_headers)

    def _refusal(self, request: Request, *, is_invited: bool) -> str:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return f"This viewer answers only as {self._hosts[0]}.\n"
        if not (is_invited or _same(request.cookies.get(self._cookie, ""), self.token)):
            return "Open the whole address that `stillgood ui` printed. Its token is new at each launch.\n"
        if _is_from_elsewhere(request, f"http://{host}", is_invited=is_invited):
            return (
                "This request came from another site's page. Open the address that `stillgood ui` printed.\n"
            )
        return ""


def _is_from_elsewhere(request: Request, own_origin: str, *, is_invited: bool) -> bool:
    """SameSite is not enough: to a browser, every port of this machine is the same site."""
    origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site")
    # A page that sends no referrer sends its forms with the origin "null".
    if origin == own_origin or (origin in (None, "null") and site == "same-origin"):
        return False
    if origin is not None or request.method not in _READING:
        return True
    return site not in (None, "none") and not is_invited


def _same(offered: str, secret: str) -> bool:
    return secrets.compare_digest(offered.encode("utf-8", "replace"), secret.encode())
