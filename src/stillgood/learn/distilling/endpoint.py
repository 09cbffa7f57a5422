"""Where a model is, and the two ways of speaking to one."""

import ipaddress
import json
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeGuard
from urllib.parse import SplitResult, urlsplit

from stillgood.model.errors import RefusedError, StillgoodError

APIS = ("openai", "anthropic")


class Question(NamedTuple):
    instructions: str
    text: str
    schema: dict[str, Any]
    reply_tokens: int


class Usage(NamedTuple):
    input: int = 0
    output: int = 0

    def plus(self, other: "Usage") -> "Usage":
        return Usage(self.input + other.input, self.output + other.output)


class Reply(NamedTuple):
    text: str
    usage: Usage | None  # if the server reported it


@dataclass(frozen=True)
class Endpoint:
    address: SplitResult
    api: str
    model: str
    key: str = field(repr=False)

    def __str__(self) -> str:
        """Without the query, where some services want a secret."""
        return self.address._replace(query="").geturl()

    @property
    def is_local(self) -> bool:
        try:
            return ipaddress.ip_address(self.address.hostname or "").is_loopback
        except ValueError:
            return self.address.hostname == "localhost"

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[redacted]") if self.key else text

    def headers(self) -> dict[str, str]:
        headers = {"Content-Type": "application/json", "User-Agent": "stillgood"}
        if self.api == "anthropic":
            headers["anthropic-version"] = "2023-06-01"
        if self.key:
            name, scheme = ("x-api-key", "") if self.api == "anthropic" else ("Authorization", "Bearer ")
            headers[name] = scheme + self.key
        return headers

    def body(self, question: Question) -> dict[str, Any]:
        common = {"model": self.model, "max_tokens": question.reply_tokens, "temperature": 0}
        asked = {"role": "user", "content": question.text}
        if self.api == "anthropic":
            return common | {"system": question.instructions, "messages": [asked]}
        schema = {"name": "memories", "strict": True, "schema": question.schema}
        return common | {
            "messages": [{"role": "system", "content": question.instructions}, asked],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }

    def reply(self, body: bytes) -> Reply | None:
        """None if it is not in this API's shape."""
        try:
            fields = json.loads(body)
            if self.api == "anthropic":
                content = fields["content"]
            else:  # which may be left out, as when reasoning took all of the reply's tokens
                content = fields["choices"][0]["message"].get("content") or ""
            blocks = [{"type": "text", "text": content}] if isinstance(content, str) else content
            text = "".join(block["text"] for block in blocks if block["type"] == "text")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return None
        return Reply(self.without_key(text), _usage(fields.get("usage")))


def endpoint(url: str, api: str, model: str, key: str) -> Endpoint:
    """`url` is a server, its /v1, or the whole path."""
    address = _parsed(url.strip())
    path, key = address.path.rstrip("/"), key.strip()
    is_anthropic = path.endswith("/messages") or ("anthropic" in url and not path.endswith("/completions"))
    api = api or ("anthropic" if is_anthropic else "openai")
    if api == "anthropic" and not path.endswith("/messages"):
        path = f"{path.removesuffix('/v1')}/v1/messages"
    elif api == "openai" and not path.endswith("/chat/completions"):
        path = f"{path or '/v1'}/chat/completions"
    if not (key.isascii() and key.isprintable()):
        raise StillgoodError("The key has characters that no key has. Check its environment variable.")
    found = Endpoint(address._replace(path=path, fragment=""), api, model, key)
    if key and address.scheme == "http" and not found.is_local:
        raise RefusedError(f"{found} would get the key unencrypted. Use https, or unset the key.")
    return found


def _parsed(url: str) -> SplitResult:
    try:
        address = urlsplit(url)
        host = (address.hostname or "").encode("idna")
        is_sound = address.scheme in ("http", "https") and host and address.port != 0
    except ValueError:
        is_sound = False
    if not is_sound or not (url.isascii() and url.isprintable()) or " " in url:
        raise StillgoodError("The endpoint is not a URL. Give one such as http://127.0.0.1:8080/v1.")
    if "@" in address.netloc:
        raise RefusedError("The URL holds a user name or password. Give the key in the environment instead.")
    return address


def _usage(stated: object) -> Usage | None:
    for names in (("prompt_tokens", "completion_tokens"), ("input_tokens", "output_tokens")):
        if isinstance(stated, dict) and all(_is_count(stated.get(name)) for name in names):
            # Anthropic's form counts what came from a cache apart.
            cached = (stated.get(f"cache_{how}_input_tokens") for how in ("read", "creation"))
            usage = Usage(stated[names[0]] + sum(filter(_is_count, cached)), stated[names[1]])
            return usage if usage.input else None
    return None


def _is_count(value: object) -> TypeGuard[int]:
    return type(value) is int and 0 <= value < 10**9
