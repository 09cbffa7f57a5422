"""What the clients' settings have in common."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from stillgood.clients.protocols import Entry, Site
from stillgood.system import files

TIMEOUT_SECONDS = 15

_STRING_OR_COMMENT = r'(?s)("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/'


def any_exists(*paths: str) -> bool:
    return any(map(os.path.exists, paths))


def json_in(file: str) -> dict[str, Any]:
    """A client's settings, comments aside; empty if they are absent or broken."""
    try:
        found = json.loads(re.sub(_STRING_OR_COMMENT, r"\1", _text_in(file)))
    except (ValueError, OSError):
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
        except OSError as error:
            yield f"{file} cannot be read ({error.strerror}). Make it readable."


def hook_entries(
    site: Site, file: str, handlers: Mapping[str, Mapping[str, Any]], matchers: Mapping[str, Sequence[str]]
) -> list[Entry]:
    """A handler for each event, in the layout that Claude Code began and others took over."""
    entries = []
    for event, handler in handlers.items():
        matcher = {"matcher": "|".join(matchers[event])} if event in matchers else {}
        group = {**matcher, "hooks": [{"type": "command", **handler}]}
        entries.append(Entry(file, ("hooks", event), group, in_list=True, shared=not site.is_team))
    return entries


def flat_hook_entries(
    site: Site,
    file: str,
    events: Iterable[str],
    handler: Mapping[str, Any],
    matchers: Mapping[str, Sequence[str]],
) -> list[Entry]:
    """The same in the layout of Cursor and Copilot, which has a version and no groups."""
    entries = []
    for event in events:
        matcher = {"matcher": "|".join(matchers[event])} if event in matchers else {}
        entry = Entry(file, ("hooks", event), {**handler, **matcher}, in_list=True, shared=not site.is_team)
        entries.append(entry._replace(needs=(("version", 1),)))
    return entries


def _text_in(file: str) -> str:
    return (files.read(file) or "").removeprefix("\ufeff").rstrip() or "{}"
