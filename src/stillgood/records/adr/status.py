"""A record's status, from everything that it claims about itself."""

import re
from collections.abc import Iterator

from stillgood.model.text import composed
from stillgood.records.adr.claims import Claim, claims_in, leading_badge, references_in, superseded_in
from stillgood.records.adr.document import LONGEST_ENTRY, NOTICE, Document, Entry
from stillgood.records.adr.vocabulary import STATUS_OF_WORD, fold

# People add a status more often than they remove one, so the latest stage of life wins.
LIFE_CYCLE = ("unknown", "proposed", "accepted", "rejected", "deprecated", "superseded")

_TITLE_MARKER = re.compile(r"^\[(\w{1,20})\]:? | [\[(](\w{1,20})[\])]$")
_MARKER_WORDS = ("proposed", "draft", "wip", "accepted", "rejected", "withdrawn", "deprecated", "superseded")
_SELF = re.compile(r"This (?:ADR|decision|record) (?=supersedes|replaces)")


def stated_statuses(document: Document) -> Iterator[tuple[Entry, Claim]]:
    """Each entry that gives the record a status, with the status that it ends on."""
    first = document.entry("status")
    for entry in document.entries_for("status", NOTICE, "references"):
        # Later text in a Status section may be commentary.
        certain = entry.role == "status" and (bool(entry.label) or entry is first)
        claims = claims_in(entry.value, certain=certain)
        if claims and _counts(entry, claims[-1]):
            yield entry, claims[-1]


def _counts(entry: Entry, claim: Claim) -> bool:
    if entry.role == "references":
        return bool(claim.successors) and not entry.value[: claim.start].strip("*_ ")
    if entry.role == NOTICE:
        stands_alone = not any(map(str.isalpha, entry.value[claim.end :]))
        return (
            claim.status in ("superseded", "deprecated") or stands_alone or bool(leading_badge(entry.value))
        )
    return True


def status_and_successors(document: Document, title: str) -> tuple[str, list[str]]:
    claims = [claim for _, claim in stated_statuses(document)]
    # Joining an accent to its letter moves the text, so it is no part of what an edit goes by.
    decomposed = (value for value in document.values("status")[:1] if value != composed(value))
    for value in (*document.front_values("status"), *decomposed):
        claims += claims_in(composed(value[:LONGEST_ENTRY]), certain=True)[-1:]
    successors = [reference for claim in claims for reference in claim.successors]
    successors += [
        reference for value in document.values("superseded_by") for reference in references_in(value)
    ]
    if successors:
        return "superseded", list(dict.fromkeys(successors))
    statuses = [claim.status for claim in claims] or [_implied_status(document.path, title)]
    return max(statuses, key=LIFE_CYCLE.index), []


def _implied_status(path: str, title: str) -> str:
    """Some teams mark the title, or move the file to a folder such as `rejected/`."""
    folder = fold(path).split("/")[-2:-1]
    words = [split_marker(title)[1], *folder]
    return next((STATUS_OF_WORD[word] for word in words if word in _MARKER_WORDS), "unknown")


def split_marker(title: str) -> tuple[str, str]:
    """A title without a marker such as `[DEPRECATED]`, and the marker's word."""
    found = _TITLE_MARKER.search(title)
    word = fold(found[1] or found[2]) if found else ""
    return (title.replace(found[0], "", 1), word) if found and word in _MARKER_WORDS else (title, "")


def predecessors(document: Document) -> list[str]:
    """References to the records that this one supersedes."""
    statements = [*document.values("status"), *document.values(NOTICE)]
    # Among links, "ADR-4 supersedes ADR-2" is about other records.
    statements += [value for value in document.values("references") if _opens_with_verb(value)]
    if "This " in document.text:
        statements += [
            line[found.end() :][:500] for line in document.visible if (found := _SELF.search(line))
        ]
    references = [reference for value in document.values("supersedes") for reference in references_in(value)]
    references += [reference for statement in statements for reference in superseded_in(statement)]
    return list(dict.fromkeys(references))


def _opens_with_verb(value: str) -> bool:
    return value.lstrip("*_")[:1].isalpha() and not any(map(str.isdigit, value[:8]))
