"""A record together with the text of its file, so that a finding can name a line."""

from typing import NamedTuple

from stillgood.model.records import Record
from stillgood.model.text import lines_of
from stillgood.records.adr.names import file_name
from stillgood.records.adr.vocabulary import role_of
from stillgood.records.outline import sections

# These tell how a decision came about, and what its surroundings were then.
_HISTORY = ("context", "alternatives", "rationale", "references", "status", "supersedes", "superseded_by")


class Filed(NamedTuple):
    record: Record
    text: str

    def line_with(self, *wanted: str) -> int:
        """The first line that has the first of these to occur, in any case; else 1."""
        lowered = self.text.lower()
        offset = next((found for each in wanted if (found := lowered.find(each.lower())) >= 0), 0)
        return lowered.count("\n", 0, offset) + 1

    def claims(self) -> str:
        """The text with its history blanked, and every other line where it was."""
        lines = lines_of(self.text)
        history_level = 0
        for section in sections(self.text, file_name(self.record.path).markup):
            role = role_of(section.title) if section.level > 1 or section.line else ""
            if section.level <= history_level or role == "decision":
                history_level = 0
            if role in _HISTORY and not history_level:
                history_level = section.level
            if history_level:
                lines[section.start : section.end] = "\n" * (section.end - section.start)
        return "".join(lines)
