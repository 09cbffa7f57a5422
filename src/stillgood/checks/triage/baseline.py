"""Findings that are known already. They are told apart without their lines, which move."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from stillgood.model.errors import BadFileError
from stillgood.model.findings import Finding


class Known(NamedTuple):
    path: str
    code: str
    mention: str


def known(findings: Iterable[Finding]) -> list[Known]:
    return sorted(map(_identity, filter(_can_be_excused, findings)))


def without_known(findings: Iterable[Finding], baseline: Iterable[Known]) -> list[Finding]:
    """Each entry excuses one finding, so a second copy of an old fault is new."""
    excuses = Counter(baseline)
    kept = []
    for finding in findings:
        if _can_be_excused(finding) and excuses[_identity(finding)]:
            excuses[_identity(finding)] -= 1
        else:
            kept.append(finding)
    return kept


def write_baseline(entries: Iterable[Known]) -> str:
    """One sorted line for each, so that two branches merge."""
    return "".join(json.dumps(entry._asdict()) + "\n" for entry in entries)


def read_baseline(path: str, text: str) -> list[Known]:
    entries = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                fields = json.loads(line)
                entries.append(Known(*(str(fields[name]) for name in Known._fields)))
        except (ValueError, TypeError, KeyError, RecursionError):
            fix = "Correct it, or run `stillgood check --write-baseline`."
            raise BadFileError(path, f"line {number} is not an entry of a baseline", fix) from None
    return entries


def _can_be_excused(finding: Finding) -> bool:
    """An entry for a doubt would hide the later certainty, and one for a protected path every later edit."""
    return finding.severity != "info" and finding.code != "protected-path"


def _identity(finding: Finding) -> Known:
    return Known(finding.path, finding.code, finding.mention)
