"""Planning changes to settings files, so that they can be shown before any is made."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from stillgood.clients.protocols import Entry, Keys
from stillgood.install import block_entries, file_entries, hook_entries, json_entries, toml_entries
from stillgood.install.ledger import Ledger
from stillgood.install.programs import HOOK_PROGRAM, PROGRAM
from stillgood.model.errors import BadFileError
from stillgood.system import files
from stillgood.system.files import Document


class Form(Protocol):
    """A kind of settings file. Each function raises ValueError for text that it cannot work on."""

    EMPTY: str

    def installed(self, text: str, entry: Entry) -> list[Any]:
        """Our versions of an entry, also from another release or another location of the program."""

    def with_entry(self, text: str, entry: Entry) -> tuple[str, list[Keys]]:
        """The text with the entry, and the keys of what had to be created around it."""

    def without_entry(self, text: str, entry: Entry, created: set[Keys]) -> str:
        """The exact inverse. What it removes of `created`, it also takes out of that set."""


_FORMS: dict[str, Form] = {
    "json": json_entries,
    "toml": toml_entries,
    "file": file_entries,
    "script": file_entries,
    "block": block_entries,
    "hook": hook_entries,
}
# Settings may come to hold the user's keys.
_MODES = {"json": 0o600, "toml": 0o600, "file": 0o666, "block": 0o666, "script": 0o700, "hook": 0o755}
_MAX_SETTINGS_BYTES = 64 * 1024 * 1024
# Stand for the file itself among the containers that we created.
_WAS_ABSENT, _WAS_BLANK = (), ("",)


class Change(NamedTuple):
    file: str
    entries: list[Entry]
    is_removal: bool

    @property
    def form(self) -> Form:
        return _FORMS[self.entries[0].form]


def is_hook(entry: Entry) -> bool:
    return HOOK_PROGRAM in json.dumps(entry.value)


def name_of(entry: Entry) -> str:
    return entry.keys[-1] if entry.keys else os.path.basename(entry.file)


def installed_values(entry: Entry) -> list[Any]:
    form = _FORMS[entry.form]
    with _naming(entry.file):
        return form.installed(_text_of(_read(entry.file), form), entry)


def plan_install(entries: Sequence[Entry]) -> list[Change]:
    missing = [entry for entry in entries if installed_values(entry) != [entry.value]]
    changes = _by_file(missing, is_removal=False)
    for change in changes:
        _installed_text(change, _read(change.file))  # fail now rather than half-way through
    return changes


def plan_removal(entries: Sequence[Entry]) -> list[Change]:
    return _by_file(list(filter(installed_values, entries)), is_removal=True)


def apply(change: Change, ledger: Ledger) -> None:
    """The file is read again: the client may have rewritten it while the user was deciding."""
    document = _read(change.file)
    created = ledger.created.setdefault(change.file, set())
    if change.is_removal:
        if document:
            _remove(change, document, created)
        return
    text, containers = _installed_text(change, document)
    created |= containers
    ledger.save()
    if document is None:
        files.create(change.file, text, mode=_MODES[change.entries[0].form])
    else:
        document.save(text)


def _remove(change: Change, document: Document, created: set[Keys]) -> None:
    text, empty = document.text, change.form.EMPTY
    with _naming(change.file):
        for entry in reversed(change.entries):
            text = change.form.without_entry(text, entry, created)
    is_ours_alone = text.strip() == empty.strip()
    # These show by their text that we created them, even under a name that the ledger does not know.
    is_signed = change.form in (file_entries, hook_entries) and _WAS_BLANK not in created
    if is_ours_alone and (is_signed or _WAS_ABSENT in created):
        files.remove(change.file)
    else:
        document.save(text.replace(empty, "", 1) if is_ours_alone and _WAS_BLANK in created else text)
    if PROGRAM not in text:  # else another repository's entries remain
        created.clear()


def _installed_text(change: Change, document: Document | None) -> tuple[str, set[Keys]]:
    text = _text_of(document, change.form)
    created: set[Keys] = set()
    if document is None or text != document.text:
        created.add(_WAS_BLANK if document else _WAS_ABSENT)
    with _naming(change.file):
        for entry in change.entries:
            text, containers = change.form.with_entry(text, entry)
            created.update(containers)
    return text, created


def _by_file(entries: Sequence[Entry], *, is_removal: bool) -> list[Change]:
    names = dict.fromkeys(entry.file for entry in entries)
    return [Change(file, [entry for entry in entries if entry.file == file], is_removal) for file in names]


def _read(file: str) -> Document | None:
    return Document(file, limit=_MAX_SETTINGS_BYTES) if os.path.exists(file) else None


def _text_of(document: Document | None, form: Form) -> str:
    text = document.text if document else ""
    return text if text.strip() else form.EMPTY + text


@contextmanager
def _naming(file: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        fix = "It was left as it is. Correct it, then run this again."
        raise BadFileError(file, str(error), fix) from None
