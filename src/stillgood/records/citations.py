"""Which records a piece of prose refers to."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from stillgood.model.records import Record

# Compiled on first use: a session's start loads this, and needs few of them.
_NAME = r"(?i)\badr \d+|[\w][\w.-]*\w"
_AS_HISTORY = (
    r"(?i)supersed|replac|deprecat|obsolet|retired|reject|no longer|not follow|instead of|formerly|"
    r"previously|\bold\b|\bwas\b|outdated|historical"
)
_ENDED = r"(?:superseded|replaced|deprecated|obsoleted?|retired|rejected|outdated|historical|old|no longer)\b"
_RECORDS = r"(?:decisions?|adrs?|records?)\b"
# Asides and other records may stand between a cue and the one it is about.
_BETWEEN = r"(?:\([^()]*+\)|[^\w.;]|\b(?:and|or)\b|\badr \d++|(?=[\w./-]*\d)[\w./-]*\w)*+"
_CUE_BEFORE = (
    r"(?i)(?:\b(?:supersed|replac|deprecat|obsolet|retire|reject|outdated|historical|old\b|was\b|no longer"
    r"|not follow|instead of)\w*+"
    r"(?: (?!(?:per|as|see|under|according|by|with)\b)[a-z]++\b(?![-\d]| \d)){0,3}+"
    rf"(?: \[[^\]]*+\](?=\())?(?!,){_BETWEEN}[\w./-]*+|\b(?:formerly|previously)\b[^.;]*+)$"
)
_CUE_AFTER = (
    # As its predicate: "ADR-1 (roles) has been replaced".
    rf"(?i){_BETWEEN}(?:(?:which|that|{_RECORDS}) )?"
    rf"(?:(?:was|were)\b|(?:(?:is|are|has|have|had|been|got|now|since|\w+ly) )++{_ENDED}|no longer\b)"
    # As a remark with no other subject or object: "ADR-1: Roles (superseded)", "See ADR-1. It is obsolete".
    r"|(?:[^.;]|\.(?=\w))*?(?:^|[(\[|—–:,;.]|\s-|\bbut|\band)[\W_]*+"
    r"(?:(?:it|this|that|which|status|is|was|has|been|now|since|later)\b\W++)*+"
    rf"(?:no longer (?:appl|hold|current|valid|in)|{_ENDED}(?! (?!(?:by|in|on|since|as|and)\b)[a-z]))"
)
_HEADS_HISTORY = rf"(?i)\b{_ENDED}(?: (?:\w++ )?{_RECORDS}|[^\w]*+$)"
_REACH = 160
_STILL_CURRENT = r"(?i)(?:\bnot|\bnever|n['’]t) (?:yet |been )*(?:supersed|replac|deprecat)\w*"
_SET_ASIDE = r"(?i)\b(?:not|rather than) [`\[]?(?:adr \d+|[\w.-]*\d[\w.-]*)"
_SHORTEST_TITLE = 12


def plain_label(label: str) -> str:
    """ADR-2, adr 002 and ADR0002 are one label."""
    letters = label.lower().rstrip("0123456789")
    return letters.rstrip("-_ ") + label[len(letters) :].lstrip("0")


class Citations:
    def __init__(self, records: Iterable[Record]) -> None:
        self._records = list(records)

    @cached_property
    def _named(self) -> dict[str, list[Record]]:
        named: dict[str, list[Record]] = {}
        for record in self._records:
            # A label with no number is only a file's name, and could be any word.
            label = record.label if record.label[-1:].isdigit() else ""
            names = {record.id if record.id != record.label else label, label, record.path.rpartition("/")[2]}
            for name in {plain_label(name) for name in names if name}:
                named.setdefault(name, []).append(record)
        return named

    def mentions(self, text: str) -> Iterator[tuple[str, Record]]:
        """Each name in the text that can mean only one record."""
        return ((name[0], record) for name, record in self._places(text))

    def _places(self, text: str) -> Iterator[tuple[re.Match[str], Record]]:
        for name in re.finditer(_NAME, text):
            found = self._named.get(plain_label(name[0]), [])
            if len(found) == 1:
                yield name, found[0]

    def named_in(self, text: str) -> list[Record]:
        return list(dict.fromkeys(record for _, record in self.mentions(text)))

    def relied_on(self, text: str) -> list[Record]:
        """The records named, apart from those that it sets aside, or knows to have ended."""
        known = {
            record.id
            for found, record in self._places(text)
            if _has_ended(record) and _is_history(text, *found.span())
        }
        return [record for record in self.named_in(re.sub(_SET_ASIDE, "", text)) if record.id not in known]

    def listed_as(self, text: str) -> list[Record]:
        """The record of a line `id: title`, as `handoff` writes it. Neither part need be telling alone."""
        name, _, title = text.replace("\\<", "<").partition(": ")
        return [record for record in self._records if (record.id, record.title) == (name, title)]

    def titled_in(self, text: str) -> list[Record]:
        lowered = "" if re.search(_AS_HISTORY, text) else text.lower()
        found = [r for r in self._records if len(r.title) >= _SHORTEST_TITLE and r.title.lower() in lowered]
        return [record for record in found if not _has_ended(record)] or found


def heads_history(text: str) -> bool:
    """Whether a heading or lead-in says that the records under it have ended."""
    return re.search(_HEADS_HISTORY, re.sub(_STILL_CURRENT, "", text)) is not None


def _is_history(text: str, start: int, end: int) -> bool:
    """Whether a cue is about the name at this place, and not about something else nearby."""
    before = re.sub(_STILL_CURRENT, "", text[max(0, start - _REACH) : start])
    after = re.sub(_STILL_CURRENT, "", text[end : end + _REACH])
    return bool(re.search(_CUE_BEFORE, before) or re.match(_CUE_AFTER, after))


def _has_ended(record: Record) -> bool:
    return record.status in ("superseded", "deprecated", "rejected")
