"""What the clients' settings files have in common: reading them, and the layouts of their hooks."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from stillgood.clients.protocols import Entry, Site
from stillgood.system import files

TIMEOUT_SECONDS = 15

_STRING = r'"(?:[^"\\]++|\\.)*+"?'
_COMMENT = r"//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_TRAILING_COMMA = r",(?=\s*+[}\]])"


def any_exists(*paths: str) -> bool:
    return any(map(os.path.exists, paths))


def json_in(file: str) -> dict[str, Any]:
    """A client's settings, comments and trailing commas aside; empty if they are absent or broken."""
    try:
        found = json.loads(_without(_TRAILING_COMMA, _without(_COMMENT, _text_in(file))))
    except (ValueError, RecursionError, OSError):
        return {}
    return found if isinstance(found, dict) else {}


def unloadable(client: str, *candidates: str) -> Iterator[str]:
    """For a client that passes over a whole file if it is anything but strict JSON."""
    for file in candidates:
        try:
            json.loads(_text_in(file))
        except json.JSONDecodeError as error:
            yield (
                f"{file} is not plain JSON at line {error.lineno}, so {client} loads no hooks from it. "
                "Correct it; comments and trailing commas count as mistakes."
            )
        except (ValueError, RecursionError):
            yield f"{file} is nested too deeply, or has too long a number. Correct it."
        except OSError as error:
            yield f"{file} cannot be read ({error.strerror}). Make it readable."


def anchored(*tools: str) -> str:
    """For a client that searches a tool's name for the matcher, and would find `Write` in `TodoWrite`."""
    return f"^({'|'.join(tools)})$"


def grouped_hook_entries(
    site: Site, file: str, events: Iterable[str], handler: Mapping[str, Any], matchers: Mapping[str, str]
) -> list[Entry]:
    """A handler for each event, in the layout that Claude Code began and others took over."""
    handlers = {"hooks": [{"type": "command", **handler}]}
    return [_hook_entry(site, file, event, _matching(event, matchers) | handlers) for event in events]


def flat_hook_entries(
    site: Site, file: str, events: Iterable[str], handler: Mapping[str, Any], matchers: Mapping[str, str]
) -> list[Entry]:
    """The same in the layout of Cursor and Copilot, which has a version and no groups."""
    entries = (_hook_entry(site, file, event, {**handler, **_matching(event, matchers)}) for event in events)
    return [entry._replace(needs=(("version", 1),)) for entry in entries]


def _hook_entry(site: Site, file: str, event: str, value: Mapping[str, Any]) -> Entry:
    return Entry(file, ("hooks", event), value, in_list=True, shared=not site.is_team)


def _matching(event: str, matchers: Mapping[str, str]) -> dict[str, Any]:
    return {"matcher": matchers[event]} if event in matchers else {}


def _without(pattern: str, text: str) -> str:
    """What matches inside a string stays."""
    return re.sub(f"({_STRING})|{pattern}", r"\1", text)


def _text_in(file: str) -> str:
    return (files.read(file) or "").removeprefix("\ufeff").rstrip() or "{}"
