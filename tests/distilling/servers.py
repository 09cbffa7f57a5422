"""A scripted model on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict


class Server(ThreadingHTTPServer):
    """Each step of the script answers one request, and the last one any further."""

    def __init__(self, *script):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests = list(script), []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.is_closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_):
        self.is_closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The client hangs up on a slow or endless reply."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        self.server.requests.append(Request(self.path, {k.lower(): v for k, v in self.headers.items()}, body))
        script = self.server.script
        (script.pop(0) if len(script) > 1 else script[0])(self)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *_):
        pass


def raw(body, status=200, **headers):
    def step(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()
        handler.wfile.write(body.encode())

    return step


def says(text, usage=(1000, 100)):
    def step(handler):
        if handler.path.endswith("/messages"):
            reply = {"content": [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": text}]}
            names = ("input_tokens", "output_tokens")
        else:
            reply = {"choices": [{"message": {"role": "assistant", "content": text}}]}
            names = ("prompt_tokens", "completion_tokens")
        raw(json.dumps(reply | {"usage": usage and dict(zip(names, usage, strict=True))}))(handler)

    return step


def silence(handler):
    handler.server.is_closing.wait()


def trickle(handler):
    raw("")(handler)
    while not handler.server.is_closing.wait(0.05):
        handler.wfile.write(b" ")


def hang_up(handler):
    handler.connection.close()
