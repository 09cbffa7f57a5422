"""One question to a model: within a time and a size, tried again where that can help, never redirected."""

import json
import re
import time
import urllib.error
import urllib.request
from email.message import Message
from email.utils import parsedate_to_datetime
from http.client import HTTPException, HTTPResponse
from typing import Any, NamedTuple

from stillgood.capture.redact import redact
from stillgood.learn.distilling.endpoint import Endpoint, Question, Reply
from stillgood.model.errors import StillgoodError
from stillgood.model.text import one_line

MAX_REPLY_BYTES = 1024 * 1024
_RETRIES = 3
_LONGEST_WAIT_SECONDS = 60
_FIRST_WAIT_SECONDS = 0.5
_OUT_OF_CREDIT = 402
_FIXES = {
    401: "Check the key.",
    _OUT_OF_CREDIT: "Check the account's credit and spending limit.",
    403: "Check the key.",
    404: "Check --url, --api and --model.",
}


class ModelError(StillgoodError):
    def __init__(self, message: str, *, may_have_cost: bool = False) -> None:
        super().__init__(message)
        self.may_have_cost = may_have_cost


class _Response(NamedTuple):
    status: int
    headers: Message
    body: bytes

    @property
    def cause(self) -> int:
        """The status, except that OpenAI says 429 also when the money has run out."""
        return _OUT_OF_CREDIT if self.status == 429 and b"insufficient_quota" in self.body else self.status

    @property
    def complaint(self) -> str:
        """Both APIs put it in `error.message`."""
        text = self.body.decode("utf-8", "replace")
        try:
            return str(json.loads(text)["error"]["message"])
        except (ValueError, LookupError, TypeError, RecursionError):
            return text

    @property
    def wait(self) -> float | None:
        """The seconds that the server asks for. `Retry-After` may also hold a date."""
        after = self.headers.get("Retry-After", "")
        for stated, unit in ((self.headers.get("retry-after-ms", ""), 0.001), (after, 1)):
            if re.fullmatch(r"\s*[0-9]{1,12}(?:\.[0-9]+)?\s*", stated):
                return float(stated) * unit
        try:
            return max(parsedate_to_datetime(after).timestamp() - time.time(), 0.0)
        except (ValueError, OverflowError):
            return None


class Client:
    def __init__(self, endpoint: Endpoint, seconds: float) -> None:
        self._endpoint, self._seconds = endpoint, seconds
        self.model = endpoint.model
        self._unsupported: set[str] = set()
        # Without urllib's handler for redirects, neither the key nor the text can be led elsewhere.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        self._opener.add_handler(urllib.request.UnknownHandler())  # such as for a SOCKS proxy
        if not endpoint.is_local:
            self._opener.add_handler(urllib.request.ProxyHandler())

    def ask(self, question: Question) -> Reply:
        retries = 0
        while True:
            response = self._post(self._body(question))
            if response.status == 200:
                return self._reply(response)
            if response.status in (400, 422) and self._learn_from(response):
                continue
            if response.cause not in (408, 429) and response.cause < 500:
                raise self._refusal(response, _FIXES.get(response.cause, ""))
            wait = _FIRST_WAIT_SECONDS * 2**retries if response.wait is None else response.wait
            if retries == _RETRIES or wait > _LONGEST_WAIT_SECONDS:
                raise self._refusal(response, f"Try again in {wait:.0f} seconds or later.")
            time.sleep(wait)
            retries += 1

    def _body(self, question: Question) -> dict[str, Any]:
        body = self._endpoint.body(question)
        if "max_tokens" in self._unsupported:
            body["max_completion_tokens"] = body["max_tokens"]
        return {name: value for name, value in body.items() if name not in self._unsupported}

    def _learn_from(self, response: _Response) -> bool:
        """Servers and models differ in the fields they take, and name the one they refuse."""
        clues = {
            b"max_completion_tokens": "max_tokens",
            b"temperature": "temperature",
            b"response_format": "response_format",
            b"json_schema": "response_format",
        }
        named = {name for clue, name in clues.items() if clue in response.body} - self._unsupported
        self._unsupported |= named
        return bool(named)

    def _post(self, body: dict[str, Any]) -> _Response:
        endpoint, deadline = self._endpoint, time.monotonic() + self._seconds
        request = urllib.request.Request(
            endpoint.address.geturl(), json.dumps(body).encode(), endpoint.headers()
        )
        try:
            with self._opener.open(request, timeout=self._seconds) as response:
                content = self._read(response, deadline)
                return _Response(response.status, response.headers, content)
        except urllib.error.URLError as error:
            cause = getattr(error.reason, "strerror", None) or error.reason
            raise ModelError(
                f"{endpoint} could not be reached: {cause}. Check --url and the server."
            ) from None
        except TimeoutError:
            message = f"{endpoint} took more than {self._seconds:g} seconds. Raise --timeout."
        except (OSError, HTTPException) as error:
            message = f"{endpoint} broke off its reply ({type(error).__name__}). Check the server."
        # Not sent again, since the model may have run and been paid for.
        raise ModelError(message, may_have_cost=True)

    def _read(self, response: HTTPResponse, deadline: float) -> bytes:
        content = b""
        while piece := response.read1(64 * 1024):
            content += piece
            if time.monotonic() > deadline:
                raise TimeoutError
            if len(content) > MAX_REPLY_BYTES:
                limit = f"{MAX_REPLY_BYTES >> 20} MB"
                raise ModelError(f"{self._endpoint} sent more than {limit}. Check --url.", may_have_cost=True)
        return content

    def _reply(self, response: _Response) -> Reply:
        if reply := self._endpoint.reply(response.body):
            return reply
        cause = f"did not answer in the {self._endpoint.api} format"
        raise ModelError(f"{self._endpoint} {cause}. Check --url and --api.", may_have_cost=True)

    def _refusal(self, response: _Response, fix: str) -> ModelError:
        start = f"{self._endpoint} answered {response.status}"
        if 300 <= response.status < 400:
            return ModelError(
                f"{start}, a redirect, which is never followed. Give the final address as --url."
            )
        said = one_line(redact(self._endpoint.without_key(response.complaint)[:2000]), 200)
        return ModelError(f"{start}{f' ({said})' if said else ''}. {fix}".strip())
