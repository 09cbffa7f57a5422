"""Code that still uses the names of a superseded decision."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from stillgood.checks.contradictions.succession import Succession
from stillgood.checks.filed import Filed
from stillgood.checks.mentions.prose import MAX_LINE, prose_lines
from stillgood.checks.mentions.stance import DENIALS, stance
from stillgood.checks.mentions.vocabulary import IDENTIFIERS, NOT_CODE, identifiers_of
from stillgood.model import paths
from stillgood.model.findings import Finding
from stillgood.model.records import Record
from stillgood.repo.inventory import Inventory

_MAX_FILES = 20  # for each name; more would bury every other finding
_COMMENT = re.compile(r"(?:^|\s)(?:#\s|//|/\*|--\s|<!--)|^\s*+(?:\*\s|\"\"\")")
_GIVING_UP = re.compile(
    r"\b(?:stop|drop|retir|supersed|ignor|away from|phas\w++ out)[^.;,]*+$", re.IGNORECASE
)


class _Retired(NamedTuple):
    name: str
    old: Filed
    new: Filed
    scope: tuple[str, ...]  # empty for all code

    def covers(self, path: str) -> bool:
        return not self.scope or any(paths.covers(pattern, path) for pattern in self.scope)


def leftovers(
    inventory: Inventory, successions: Sequence[Succession], is_memory: Callable[[str], bool]
) -> Iterator[Finding]:
    """The first use in each file."""
    by_last_word: dict[bytes, list[_Retired]] = {}
    for succession in successions:
        for retired in _retired(succession, inventory):
            by_last_word.setdefault(IDENTIFIERS.words(retired.name.encode())[-1], []).append(retired)
    scopes = (each.scope or [""] for group in by_last_word.values() for each in group)
    starts = tuple({_start(pattern) for scope in scopes for pattern in scope})
    vocabulary = identifiers_of(inventory)
    reported: Counter[tuple[str, str]] = Counter()
    for path in inventory.files if starts else ():
        if not path.startswith(starts) or path.endswith((*NOT_CODE, ".txt")) or is_memory(path):
            continue
        words = sorted(by_last_word.keys() & vocabulary.words_in(path))
        for retired in (each for word in words for each in by_last_word[word] if each.covers(path)):
            key = (retired.old.record.id, retired.name)
            if reported[key] < _MAX_FILES and (line := _use(retired.name, inventory.text(path))):
                reported[key] += 1
                yield _finding(retired, path, line)


def _retired(succession: Succession, inventory: Inventory) -> Iterator[_Retired]:
    old, new = (_filed(record, inventory) for record in (succession.old, succession.new))
    scope = tuple(anchor.path for anchor in new.record.anchors or old.record.anchors)
    claims = new.claims()
    for name in succession.identifiers:
        if not _endorses(claims, name):
            yield _Retired(name, old, new, scope)


def _filed(record: Record, inventory: Inventory) -> Filed:
    return Filed(record, inventory.text(record.path) or record.text)


def _endorses(text: str, name: str) -> bool:
    """Whether it speaks of the name, and never to rule it out."""
    verdicts = [
        stance(line, *found.span()) in DENIALS or _GIVING_UP.search(line.text, 0, found.start())
        for line in (prose_lines(text) if name in text else ())
        for found in _occurrences(name, line.text)
    ]
    return not any(verdicts) and any(_occurrences(name, text))


def _start(pattern: str) -> str:
    """What every path that the pattern covers begins with."""
    return re.split(r"[*?{]", pattern)[0].rstrip("/") if "/" in pattern else ""


def _use(name: str, text: str) -> int:
    """The first line that has it outside a comment, or 0."""
    for number, line in enumerate(text.split("\n"), 1):
        found = next(_occurrences(name, line[:MAX_LINE]), None) if name in line else None
        if found and not _COMMENT.search(line, 0, found.start()):
            return number
    return 0


def _occurrences(name: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?<!\w){re.escape(name)}(?!\w)", text)


def _finding(retired: _Retired, path: str, line: int) -> Finding:
    old, new = retired.old.record, retired.new.record
    decided = (old.path, retired.old.line_with(f"`{retired.name}", retired.name))
    message = (
        f"`{retired.name}` is from {old.id} ({old.path}:{decided[1]}), which {new.id} ({new.path}) superseded"
    )
    related = (decided, (new.path, 1))
    return Finding("superseded-code", "warning", path, line, retired.name, message, related=related)
