"""A Cline Memory Bank, read in place for the brief and for search."""

import os

from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model.errors import BadFileError
from stillgood.model.paths import BANK_FOLDER
from stillgood.recall.wording import quoted
from stillgood.system import files

_CURRENT_WORK, _PASSAGES_OF_CURRENT_WORK = "activecontext.md", 4
_EXCERPT_BYTES = 260


def bank_passages(workspace: Workspace) -> dict[str, str]:
    """Every passage, by its file and line."""
    return {place: text for passages in _read(workspace).values() for place, text in passages.items()}


def bank_lines(workspace: Workspace) -> list[str]:
    """The start of the current work, and of each other file. `recall` finds the rest."""
    lines = []
    for name, passages in _read(workspace).items():
        telling = [pair for pair in passages.items() if _says_something(pair[1])] or list(passages.items())
        shown = telling[: _PASSAGES_OF_CURRENT_WORK if name == _CURRENT_WORK else 1]
        lines += [f"- [{place}] {quoted(text, _EXCERPT_BYTES)}" for place, text in shown]
    return lines


def _says_something(passage: str) -> bool:
    """A bank's files often open with only a comment, or a block quote on what the file is for."""
    body = passage.partition("\n\n")[2]
    return any(line.strip() and not line.startswith((">", "<!--")) for line in body.splitlines())


def _read(workspace: Workspace) -> dict[str, dict[str, str]]:
    present = {name.lower(): name for name in files.names_in(os.path.join(workspace.root, BANK_FOLDER))}
    if not present:
        return {}
    from stillgood.records.memory_bank import FILES, own_passages

    paths = {name: f"{BANK_FOLDER}/{present[name]}" for name in map(str.lower, FILES) if name in present}
    return {
        name: {f"{path}:{passage.line}": passage.text for passage in own_passages(_text(workspace, path))}
        for name, path in paths.items()
        if workspace.repository.contains(path)
    }


def _text(workspace: Workspace, path: str) -> str:
    try:
        return redact(files.Document(os.path.join(workspace.root, path)).text.replace("\r\n", "\n"))
    except (BadFileError, OSError):
        return ""  # another tool's file must not cost a session its brief; `import` names the cause
