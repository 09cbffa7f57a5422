"""A name in a text, and the one rule that turns evidence against it into a finding."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from stillgood.checks.mentions.prose import Line
from stillgood.checks.mentions.source import Source
from stillgood.checks.mentions.stance import CREATED, DENIALS, is_about_others, named_system, stance
from stillgood.model.findings import Finding
from stillgood.repo.inventory import Inventory

PATH, COMMAND, SYMBOL = "stale-path", "stale-command", "stale-symbol"
DEPENDENCY, VERSION = "stale-dependency", "stale-version"

# Reading the sentence around a mention is the costly step, and nobody reads this many findings.
MAX_PER_FILE = 1000

_PLACEHOLDER = re.compile(
    r"(?<![A-Za-z])(?i:acme|foo|bar|baz|my|your|some|xxx+|xyz|example|sample|specific|path.to|name|filename|yyyy\w*+|"
    r"nnn+|todo\b)(?![a-z])|(?<=[a-z])(?:Name|Foo|Xxx)(?![a-z])|(?<![A-Za-z])[XN]{1,2}(?![A-Za-z])"
)


class Mention(NamedTuple):
    source: Source
    line: Line
    start: int
    text: str  # exactly as written

    @property
    def stance(self) -> str:
        return stance(self.line, self.start, self.start + len(self.text))

    def is_about_elsewhere(self, inventory: Inventory) -> bool:
        """Whether it is said of another's system, or of one that nothing here is named after."""
        system = named_system(self.line, self.start)
        return is_about_others(self.line, self.start) or bool(system and system not in inventory.own_names)


class Absence(NamedTuple):
    """A mention that the repository does not bear out."""

    mention: Mention
    code: str
    message: str
    removed: bool = False  # git shows that the repository had this very thing
    expected: bool = False  # its form and place say that it is meant to be in this repository
    renamed_to: str = ""  # the text to put in its place, where git shows a rename


def findings(absences: Iterable[Absence]) -> Iterator[Finding]:
    judged: Counter[tuple[str, str]] = Counter()
    for absence in absences:
        mention = absence.mention
        judged[mention.source.path, absence.code] += 1
        count = judged[mention.source.path, absence.code]
        if count <= MAX_PER_FILE and (severity := _severity(absence)):
            yield _finding(absence, severity)
        elif count == MAX_PER_FILE + 1:
            message = f"over {MAX_PER_FILE} mentions of this kind are missing; the rest were not judged"
            yield _finding(Absence(mention, absence.code, message), "warning")


def _finding(absence: Absence, severity: str) -> Finding:
    mention = absence.mention
    # A doubtful mention is not to be rewritten, however sure the rename.
    suggestion = absence.renamed_to if severity != "info" else ""
    place = (mention.source.path, mention.line.number)
    return Finding(
        absence.code, severity, *place, mention.text, absence.message, suggestion, bool(suggestion)
    )


def _severity(absence: Absence) -> str:
    """Empty for what is no claim at all."""
    spoken = absence.mention.stance
    if spoken == CREATED and absence.code == COMMAND:
        spoken = ""  # in "generate the types: `make types`" it is not the command that gets made
    if absence.removed:
        return "info" if spoken in DENIALS else "error"
    if spoken in DENIALS or _PLACEHOLDER.search(absence.mention.text):
        return ""
    is_stated = not spoken and not absence.mention.source.is_plan
    return "warning" if absence.expected and is_stated else "info"
