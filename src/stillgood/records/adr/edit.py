"""Change a record's status or our metadata, and not one byte besides."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from stillgood.model.text import lines_of, newline_of
from stillgood.records import frontmatter
from stillgood.records.adr.claims import Claim, references_in
from stillgood.records.adr.document import Document, Entry
from stillgood.records.adr.extra import comment, find_comment
from stillgood.records.adr.links import link_to
from stillgood.records.adr.names import file_name
from stillgood.records.adr.read import Adr
from stillgood.records.adr.restate import Change, restated
from stillgood.records.adr.status import LIFE_CYCLE, stated_statuses, status_and_successors
from stillgood.records.adr.vocabulary import role_name


class _Splice(NamedTuple):
    start: int
    end: int
    text: str


def with_status(path: str, text: str, status: str, successor: Adr | None = None) -> str:
    """The record with a new status wherever it states one, linking to the successor if it is superseded.

    Raises ValueError if it would still be read as having another.
    """
    # A notice such as "Superseded, see below" can lose its force with the new word. It then gains a line.
    for _ in range(2):
        text = _restated_everywhere(Document(path, text), status, successor)
        if status_and_successors(Document(path, text), "")[0] == status:
            return text
    raise ValueError("its status is stated in a way that cannot be changed safely")


def _restated_everywhere(document: Document, status: str, successor: Adr | None) -> str:
    link = link_to(successor, document.path, document.markup) if successor and status == "superseded" else ""
    has_field = bool(document.entry("superseded_by")) or "superseded_by" in document.front_keys
    change = Change(status, document.language, "" if has_field else link)
    splices = list(_status_splices(document, change))
    fields = {}
    if "status" in document.front_keys or (document.front and not splices):
        old = next(iter(document.front_values("status")), "") or "proposed"
        fields[document.front_keys.get("status", "status")] = restated(old, old, change)
    elif not splices:
        splices.append(_new_status_line(document, change))
    if link or status != "superseded":
        splices += _successor_splices(document, link)
        if "superseded_by" in document.front_keys and (link or any(document.front_values("superseded_by"))):
            fields[document.front_keys["superseded_by"]] = link
    text = _spliced(document.text, splices)
    for key, value in fields.items():
        if value != document.front.get(key):
            text = frontmatter.set_field(text, key, frontmatter.scalar(value))
    return text


def with_extra(path: str, text: str, extra: Mapping[str, object]) -> str:
    """The record with our metadata comment replaced, or added as its last line."""
    markup = file_name(path).markup
    lines = lines_of(text)
    if (index := find_comment(lines, markup)) is not None:
        lines[index] = comment(extra, markup) + lines[index][len(lines[index].rstrip("\r\n")) :]
        return "".join(lines)
    newline = newline_of(text)
    if lines and not text.endswith("\n"):
        text += newline
    gap = newline if lines and lines[-1].strip() else ""
    return text + gap + comment(extra, markup) + newline


def _status_splices(document: Document, change: Change) -> Iterator[_Splice]:
    stated = list(stated_statuses(document))
    if len({claim.status for _, claim in stated}) > 1:
        yield from _history_splices(document, stated, change)
    elif stated:
        yield from (_restating(document, entry, change) for entry, _ in stated)
    elif entry := document.entry("status"):
        yield _restating(document, entry, change)
    elif (index := document.section("status")) is not None:
        yield _inserting(document, document.sections[index].start, ["", change.phrase()])


def _history_splices(
    document: Document, stated: list[tuple[Entry, Claim]], change: Change
) -> Iterator[_Splice]:
    """Earlier stages stay as they are. Later ones would overrule the new status, so they go."""
    stage = LIFE_CYCLE.index(change.status)
    later = [(entry, claim) for entry, claim in stated if LIFE_CYCLE.index(claim.status) >= stage]
    if not later:
        last, _ = stated[-1]
        opening = document.text[document.offsets[last.line] : last.start]
        if opening.strip() in ("-", "*", "+"):
            yield _inserting(document, last.last_line + 1, [opening + change.phrase()])
        else:
            yield _inserting(document, _end_of_block(document, last.last_line), ["", change.phrase()])
        return
    kept = next((entry for entry, claim in later if claim.status == change.status), later[0][0])
    for entry, _ in later:
        if entry is kept or entry.label or document.visible[entry.line].startswith("|"):
            yield _restating(document, entry, change)
        else:
            yield _Splice(document.offsets[entry.line], document.offsets[entry.last_line + 1], "")


def _successor_splices(document: Document, link: str) -> Iterator[_Splice]:
    for position, entry in enumerate(document.entries_for("superseded_by")):
        if link and position == 0:
            yield _replacing(document, entry, link)
        elif references_in(entry.value):
            yield _replacing(document, entry, "N/A")


def _new_status_line(document: Document, change: Change) -> _Splice:
    """Next to the date and in its form, if there is one; else below the title."""
    label = role_name(change.language, "status")
    date = document.entry("date")
    if date and date.label and date.line in document.header:
        opening = document.text[document.offsets[date.line] : date.start]
        bullet = opening.lstrip()[:2]
        if (
            date.label in opening
            and "\n" not in opening
            and sum(map(str.isalpha, opening)) <= len(date.label)
        ):
            line = opening.replace(date.label, label) + change.phrase() + (" |" if bullet == "| " else "")
            if bullet in ("- ", "* ", "+ ") or opening.startswith(":"):
                return _inserting(document, date.last_line + 1, [line])
            if bullet == "| " and document.markup == "md":
                return _inserting(document, _end_of_block(document, date.line), [line])
            if not opening.startswith("|"):
                return _inserting(document, _end_of_block(document, date.line), ["", line])
    index = document.heading.start if document.heading else frontmatter.extent(document.lines)
    while index < len(document.lines) and document.visible[index].startswith(":"):  # AsciiDoc attributes
        index += 1
    below = [""] if "".join(document.lines[index : index + 1]).strip() else []
    return _inserting(document, index, [*([""] if index else []), f"{label}: {change.phrase()}", *below])


def _end_of_block(document: Document, line: int) -> int:
    limit = next((section.line for section in document.sections if section.line > line), len(document.lines))
    return next((index for index in range(line, limit) if not document.visible[index]), limit)


def _restating(document: Document, entry: Entry, change: Change) -> _Splice:
    return _replacing(document, entry, restated(document.text[entry.start : entry.end], entry.value, change))


def _replacing(document: Document, entry: Entry, value: str) -> _Splice:
    needs_space = not entry.value and document.text[entry.start - 1] != " "
    return _Splice(entry.start, entry.end, " " * needs_space + value)


def _inserting(document: Document, index: int, lines: list[str]) -> _Splice:
    offset = document.offsets[index]
    above = document.lines[index - 1] if index else document.text
    if index and not above.endswith("\n"):
        newline = newline_of(document.text)
        return _Splice(offset, offset, "".join(newline + line for line in lines))
    return _Splice(offset, offset, "".join(line + newline_of(above) for line in lines))


def _spliced(text: str, splices: Iterable[_Splice]) -> str:
    parts, position = [], 0
    for splice in sorted(splices):
        parts += [text[position : splice.start], splice.text]
        position = max(position, splice.end)
    return "".join([*parts, text[position:]])
