"""Going through a handoff line by line, each line read according to its section."""

import re
from collections.abc import Iterator

from stillgood.model.text import lines_of
from stillgood.records.claims.checks import check_claims, commands_in, verdict_in
from stillgood.records.claims.claim import AFTER_LABEL, HASH, Claim
from stillgood.records.claims.files import file_claims
from stillgood.records.claims.state import state_claims
from stillgood.records.handoff import NOTHING, role_of, roles_in
from stillgood.records.outline import visible_lines

_MARKER = re.compile(r"\s*(?:>\s*)?(?:(?:[-*+]|\d+[.)])\s+)?(?:\[[ xX]\]\s+)?")
_LABEL = re.compile(r"(?:\*\*|__)[^*_]{3,40}(?:\*\*|__):?|[A-Z][\w ]{2,30}:")
_MAX_LINE = 2000


def claims_in(text: str) -> list[Claim]:
    raw = lines_of(text)
    lines = visible_lines(raw)
    roles, titles = [""] * len(lines), [""] * len(lines)
    for role, section in roles_in(text):
        roles[section.line : section.end] = [role] * (section.end - section.line)
        titles[section.line : section.start] = [section.title] * (section.start - section.line)
    reader = _Reader()
    for index, line in enumerate(lines):
        is_table_head = index + 1 < len(lines) and _is_rule(lines[index + 1]) and "|" in line
        if titles[index]:
            reader.open_section(roles[index], titles[index])
        elif not line:
            reader.read_fenced(raw[index][:_MAX_LINE].strip(), index + 1)
        elif not (is_table_head or _is_rule(line)):
            reader.read(line[:_MAX_LINE], index + 1)
    return reader.claims


def _is_rule(line: str) -> bool:
    return "--" in line and not line.strip("|-: ")


class _Reader:
    def __init__(self) -> None:
        self.claims: list[Claim] = []
        self._role = self._section_role = ""
        self._lead = ""  # the line that introduces the current list
        self._awaiting: list[str] = []  # commands whose result is still to come

    def open_section(self, role: str, title: str) -> None:
        self._role = self._section_role = role
        self._lead = "Branch:" if re.fullmatch(r"(?i)\W*(?:current )?branch\W*", title) else ""

    def read(self, line: str, number: int) -> None:
        text = _MARKER.sub("", line, count=1).strip()
        if text == line and _LABEL.fullmatch(text) and self._section_role != "completed":
            self._role = role_of(text) or self._section_role  # a label in place of a heading
        if self._lead == "Branch:":
            self._lead, text = "", f"Branch: {text}"
        is_item = line[0].isspace() or (text != line and _MARKER.sub("", self._lead, count=1) == self._lead)
        is_label = text.rstrip("*_").endswith(":") or bool(_LABEL.fullmatch(text))
        if not is_item:
            self._lead = line if is_label else ""
        if text and text != NOTHING:
            claims = list(self._claims(text, self._lead if is_item else "", number))
            self.claims += [claim for claim in claims if not (is_label and claim.value == text)]

    def read_fenced(self, text: str, number: int) -> None:
        """Pasted terminal output: a prompt, and somewhere below it the verdict."""
        if text.startswith("$ ") and self._role == "evidence":
            self._awaiting = [text[2:]]
        elif self._awaiting and re.search(r"\d (?:passed|failed)|^(?:OK|FAIL)", text):
            result = "fail" if re.search(r"\b0*+[1-9]\d*+ failed", text) else verdict_in(text) or ""
            self.claims.append(Claim("check", self._awaiting.pop(), number, result))

    def _claims(self, text: str, lead: str, number: int) -> Iterator[Claim]:
        role = self._role
        if role in ("next", "unfinished", "decisions"):
            yield Claim("decision" if role == "decisions" else role, text, number)
        elif role == "evidence":
            checks = check_claims(text, number, self._awaiting)
            self._awaiting = [] if checks else commands_in(text)
            yield from checks or [Claim("statement", text, number)]
        elif role == "completed" and (made := re.match(rf"(?i)commit{AFTER_LABEL}{HASH}", text)):
            yield Claim("made", made["value"], number)
        elif role == "objective":
            yield from state_claims(text, number, in_prose=False)
            yield Claim("objective", text, number)
        elif role in ("", "state", "completed", "files"):
            found = [] if role == "completed" else list(state_claims(text, number, in_prose=True))
            found += file_claims(text, lead, number, lists_changes=role == "files")
            yield from found
            # Naming a changed file does not show that the work described was done.
            describes_work = role == "completed" and len(text.split()) > 3
            if describes_work or all(claim.kind == "mentioned" for claim in found):
                yield Claim("statement", text, number)
        elif role == "risks":
            named = file_claims(text, "", number, lists_changes=False)
            yield from (claim._replace(kind="mentioned") for claim in named)
