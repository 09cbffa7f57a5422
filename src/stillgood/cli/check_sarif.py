"""Findings as SARIF 2.1.0, for code scanning."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from stillgood.checks.codes import MEANINGS
from stillgood.model import paths
from stillgood.model.findings import Finding

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_BRACES = str.maketrans({"{": "{{", "}": "}}"})  # single ones mark a placeholder
_LINK_TEXT = str.maketrans({"[": "\\[", "]": "\\]", "\\": "\\\\"})
_HELP = (
    "Correct the text or the code, whichever is out of date. `stillgood check --fix` applies renames, "
    "and `stillgood check --write-baseline` accepts the present findings."
)


def sarif(findings: Sequence[Finding], not_checked: Sequence[str]) -> dict[str, object]:
    from importlib.metadata import version

    codes = sorted({finding.code for finding in findings})
    rules = list(map(_rule, codes))
    notifications = [{"level": "note", "message": _message(note)} for note in not_checked]
    run = {
        "tool": {"driver": {"name": "stillgood", "version": version("stillgood"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, findings)),
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(code: str) -> dict[str, object]:
    """Code scanning asks for all three texts."""
    return {
        "id": code,
        "shortDescription": _message(code.replace("-", " ").capitalize()),
        "fullDescription": _message(MEANINGS[code]),
        "help": _message(f"{MEANINGS[code]} {_HELP}"),
    }


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_BRACES)}


def _result(finding: Finding) -> dict[str, object]:
    # Code scanning shows a related location only where the message links to it.
    links = "".join(
        f" See [{path.translate(_LINK_TEXT)}:{line}]({number})."
        for number, (path, line) in enumerate(finding.related, 1)
    )
    return {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.message.removesuffix('.')}.{links}"),
        "locations": [_location(finding.path, finding.line)],
        "relatedLocations": [
            {"id": number, **_location(*place)} for number, place in enumerate(finding.related, 1)
        ],
    }


def _location(path: str, line: int) -> dict[str, object]:
    uri = Path(path).as_uri() if paths.is_absolute(path) else quote(path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": max(line, 1)}}}
