"""`stillgood ui` in a project, with plain HTTP requests to it."""

import http.client
import re
import subprocess
from html import unescape
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from support.project import SCRIPTS


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    html: str

    @property
    def text(self):
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", self.html)).split())

    def field(self, name):
        return re.search(f'name="{name}" value="([^"]*)"', self.html)[1]


class Served:
    def __init__(self, project, *arguments, env=None):
        self.project = project
        self.process = subprocess.Popen(
            [SCRIPTS / "stillgood", "ui", *(arguments or ["--no-open"])],
            cwd=project.root,
            env=project.env | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address, self.process.communicate()[1]
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")
        self.origin = f"http://{parts.netloc}"
        self.cookie = f"stillgood-{self.port}={self.token}"
        self.errors = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.errors is None:
            self.process.terminate()
            self.wait()
        assert "Traceback" not in self.errors, self.errors

    def wait(self):
        self.errors = self.process.communicate(timeout=60)[1]
        return self.process.returncode

    def request(self, method, path, body=None, **headers):
        """Sends exactly these headers, with `_` for `-`."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    def get(self, path, status=200):
        reply = self.request("GET", path, Cookie=self.cookie)
        assert reply.status == status, reply.text
        return reply

    def post(self, path, status=303, **fields):
        reply = self.request("POST", path, urlencode(fields), Cookie=self.cookie, Origin=self.origin)
        assert reply.status == status, reply.text
        return reply
