"""One line of ours in a git hook. It goes first, since a script may end early with `exec` or `exit`."""

import re
from typing import Any

from stillgood.clients.protocols import Entry, Keys
from stillgood.model.text import newline_of

EMPTY = "#!/bin/sh\n# Created by `stillgood init --git-hook`.\n"
MARK = "# stillgood names the task"

_LINE = rf"[^\r\n]*{MARK}[^\r\n]*"


def installed(text: str, entry: Entry) -> list[Any]:
    return re.findall(rf"(?m)^{_LINE}", text)


def with_entry(text: str, entry: Entry) -> tuple[str, list[Keys]]:
    text, newline = without_entry(text, entry, set()), newline_of(text)
    if interpreter := re.match(r"#![^\r\n]*", text):
        return interpreter[0] + newline + entry.value + text[interpreter.end() :], []
    return entry.value + newline + text, []


def without_entry(text: str, entry: Entry, created: set[Keys]) -> str:
    return re.sub(rf"\A{_LINE}(?:\r?\n)?|\r?\n{_LINE}", "", text)
