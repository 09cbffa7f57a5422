"""Accepted records and auto-memory notes that the repository no longer bears out. Age alone is no reason."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence

from stillgood.app.checking.memory import Memory
from stillgood.app.records.lookup import is_told_elsewhere
from stillgood.app.records.standing import standings
from stillgood.app.review.items import Item, Words, dismissed, name_for
from stillgood.app.review.proposals import source_words
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.model import paths
from stillgood.model.findings import Finding
from stillgood.model.records import Record
from stillgood.model.text import lines_of
from stillgood.records.instructions.conventions import front_field
from stillgood.records.instructions.library import MEMORY_INDEX
from stillgood.records.instructions.memory_index import entries_for, linked_notes

_UNTRUE = ("stale-", "contradicts-repository")


def stale_records(
    workspace: Workspace, records: Sequence[Record], findings: Sequence[Finding]
) -> Iterator[Item]:
    untrue = _untrue(workspace, findings)
    # The user's own records are about no repository in particular.
    accepted = [record for record in records if record.is_binding and record.scope != "user"]
    for record, (state, detail) in zip(accepted, standings(workspace, accepted), strict=True):
        reasons = [f"{state}: {detail}"] if state in ("changed", "gone") else []
        doubts = {_doubt(finding): finding.message for finding in untrue[record.path]}
        if state == "contradicted" and not doubts:
            doubts[name_for("doubt", record.path, detail)] = f"{state}: {detail}"
        reasons += [reason for doubt, reason in doubts.items() if doubt not in dismissed(workspace)]
        if record.promoted_to and not is_told_elsewhere(workspace, record):
            reasons.append(f"{record.promoted_to} no longer says this, so it is delivered again")
        actions = {"accept": "confirm it for the code as it is", "edit": "reword and confirm it"}
        actions = ({} if state == "gone" else actions) | {"reject": "deprecate it"}
        if reasons:
            sources = source_words(workspace, record)
            yield Item(
                record.id, "stale", record.title, tuple(reasons), (record,), sources, actions, (*doubts,)
            )


def stale_notes(workspace: Workspace, memory: Memory, findings: Sequence[Finding]) -> Iterator[Item]:
    """Of Claude Code's auto memory. A fault in the index counts against the note that its line leads to."""
    folder = memory.reader.memory_folder
    index = f"{folder}/{MEMORY_INDEX}"
    by_note: dict[str, list[Finding]] = defaultdict(list)
    for path, found in _untrue(workspace, findings).items():
        for finding in found if paths.within(folder, path) else ():
            named = (
                linked_notes(lines_of(memory.text_of(index))[finding.line - 1]) if path == index else [path]
            )
            for note in named if len(named) == 1 else ():
                by_note[paths.join(folder, note)].append(finding)
    for note, found in by_note.items():
        if (name := paths.within(folder, note)) and name != MEMORY_INDEX:
            yield _stale_note(memory, name, found)


def _stale_note(memory: Memory, name: str, found: list[Finding]) -> Item:
    note, index = (f"{memory.reader.memory_folder}/{each}" for each in (name, MEMORY_INDEX))
    text, listing = (page.text if page else "" for page in map(memory.reader.read, (note, index)))
    entries = entries_for(name, listing)
    sources = [Words(redact(text).strip(), note, path=note)]
    sources += [
        Words(redact(line).strip(), f"{index}:{n}", path=index, line=n) for n, line in entries.items()
    ]
    return Item(
        name_for("memory", name, text),
        "auto-memory",
        redact(front_field(text, "description") or posixpath.basename(name)),
        tuple(dict.fromkeys(finding.message for finding in found)),
        (),
        tuple(sources),
        {"accept": "keep the note", "reject": "delete the note and its index line"},
        tuple(map(_doubt, found)),
    )


def _untrue(workspace: Workspace, findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    by_path: dict[str, list[Finding]] = defaultdict(list)
    for finding in findings:
        if finding.code.startswith(_UNTRUE) and _doubt(finding) not in dismissed(workspace):
            by_path[finding.path].append(finding._replace(message=redact(finding.message)))
    return by_path


def _doubt(finding: Finding) -> str:
    return name_for("doubt", finding.path, finding.mention)
