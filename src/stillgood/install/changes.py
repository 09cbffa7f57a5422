"""Planning changes to settings files, so that they can be shown before any is made."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillgood.clients.protocols import Entry
from stillgood.install import json_text
from stillgood.install.entries import installed, is_current, with_entry, without_entry
from stillgood.install.ledger import Ledger
from stillgood.model.errors import BadFileError
from stillgood.system import files
from stillgood.system.files import Document

_MAX_SETTINGS_BYTES = 64 * 1024 * 1024
_PROGRAM = "stillgood"
_EMPTY = "{}\n"
# Stand for the file itself among the containers that we created.
_WAS_ABSENT, _WAS_BLANK = (), ("",)


class Change(NamedTuple):
    file: str
    entries: list[Entry]
    is_removal: bool


def plan_install(entries: Sequence[Entry]) -> list[Change]:
    changes = []
    for file, root, its_entries in _by_file(entries):
        if missing := [entry for entry in its_entries if not is_current(root, entry)]:
            _installed_text(file, _read(file), missing)  # fail now rather than half-way through
            changes.append(Change(file, missing, is_removal=False))
    return changes


def plan_removal(entries: Sequence[Entry]) -> list[Change]:
    found = (
        (file, [e for e in its_entries if installed(root, e)])
        for file, root, its_entries in _by_file(entries)
    )
    return [Change(file, present, is_removal=True) for file, present in found if present]


def installed_values(entries: Sequence[Entry]) -> list[object]:
    return [
        node.value for _, root, its in _by_file(entries) for entry in its for node in installed(root, entry)
    ]


def apply(change: Change, ledger: Ledger) -> None:
    """The file is read again: the client may have rewritten it while the user was deciding."""
    document = _read(change.file)
    created = ledger.created.setdefault(change.file, set())
    if change.is_removal:
        if document:
            _remove(change, document, created)
        return
    text, containers = _installed_text(change.file, document, change.entries)
    created |= containers
    ledger.save()
    if document is None:
        files.create(change.file, text, mode=0o600)
    else:
        document.save(text)


def _remove(change: Change, document: Document, created: set[tuple[str, ...]]) -> None:
    text = document.text
    for entry in reversed(change.entries):
        text = without_entry(text, entry, created)
    root = json_text.parse(text)
    is_ours_alone = text.strip() == _EMPTY.strip()
    if is_ours_alone and _WAS_ABSENT in created:
        files.remove(change.file)
    else:
        document.save(text.replace(_EMPTY, "", 1) if is_ours_alone and _WAS_BLANK in created else text)
    if _PROGRAM in text:  # another repository's entries remain
        created -= {keys for keys in created if keys != _WAS_BLANK and not root.at(keys)}
    else:
        created.clear()


def _installed_text(
    file: str, document: Document | None, entries: Sequence[Entry]
) -> tuple[str, set[tuple[str, ...]]]:
    text = _text_of(document)
    created: set[tuple[str, ...]] = (
        {_WAS_ABSENT} if document is None else {_WAS_BLANK} if text != document.text else set()
    )
    try:
        for entry in entries:
            text, containers = with_entry(text, entry)
            created.update(containers)
    except ValueError as error:
        raise _unusable(file, error) from None
    return text, created


def _by_file(entries: Sequence[Entry]) -> Iterator[tuple[str, json_text.Node, list[Entry]]]:
    for file in dict.fromkeys(entry.file for entry in entries):
        try:
            root = json_text.parse(_text_of(_read(file)))
        except ValueError as error:
            raise _unusable(file, error) from None
        yield file, root, [entry for entry in entries if entry.file == file]


def _read(file: str) -> Document | None:
    return Document(file, limit=_MAX_SETTINGS_BYTES) if os.path.exists(file) else None


def _text_of(document: Document | None) -> str:
    text = document.text if document else ""
    return text if text.strip() else _EMPTY + text


def _unusable(file: str, error: ValueError) -> BadFileError:
    return BadFileError(file, str(error), "It was left as it is. Correct it, then run this again.")
