"""Findings as SARIF 2.1.0, for code scanning."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from stillgood.model import paths
from stillgood.model.findings import Finding

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"error": "error", "warning": "warning", "info": "note"}


def sarif(findings: Sequence[Finding], not_checked: Sequence[str]) -> dict[str, object]:
    from importlib.metadata import version

    codes = sorted({finding.code for finding in findings})
    rules = [
        {"id": code, "shortDescription": {"text": code.replace("-", " ").capitalize()}} for code in codes
    ]
    notifications = [{"level": "note", "message": {"text": note}} for note in not_checked]
    run = {
        "tool": {"driver": {"name": "stillgood", "version": version("stillgood"), "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(map(_result, findings)),
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> dict[str, object]:
    return {
        "ruleId": finding.code,
        "level": _LEVELS[finding.severity],
        "message": {"text": finding.message},
        "locations": [_location(finding.path, finding.line)],
        "relatedLocations": [
            {"id": index, **_location(*place)} for index, place in enumerate(finding.related)
        ],
    }


def _location(path: str, line: int) -> dict[str, object]:
    uri = Path(path).as_uri() if paths.is_absolute(path) else quote(path, errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": max(line, 1)}}}
