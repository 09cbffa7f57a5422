"""A report of `check`, in each format."""

from collections import Counter
from collections.abc import Callable, Sequence

from stillgood.app.checking.report import Report
from stillgood.cli.check_sarif import sarif
from stillgood.cli.terminal import say, say_json, say_table
from stillgood.model.findings import Finding
from stillgood.model.text import counted
from stillgood.records.instructions.startup import Startup

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def say_loads(startups: Sequence[Startup]) -> None:
    rows = [
        (startup.client, when, str(each.lines), str(each.tokens), str(each.lines_cut or ""), each.path)
        for startup in startups
        for when, portions in (("at start", startup.at_start), ("on demand", startup.on_demand))
        for each in portions
    ]
    say()
    say_table([("CLIENT", "LOADED", "LINES", "TOKENS", "LINES CUT", "FILE"), *rows])


def _say_text(report: Report, shown: Sequence[Finding]) -> None:
    for each in report.fixed:
        _say_line(f"{each.path}:{each.line}: fixed: {each.mention} is now {each.suggestion}")
    for each in shown:
        _say_line(f"{each.path}:{each.line}: {each.severity}: {_explanation(each)} [{each.code}]")
    for note in report.not_checked:
        _say_line(note)
    if loaded := [f"{each.client} {each.tokens:,}" for each in report.startups if each.at_start]:
        say(f"Tokens loaded at start, estimated: {', '.join(loaded)}. --loads lists the files.")
    say(_tally(report, shown))


def _say_line(text: str) -> None:
    """A line break in a file's name must not start what a CI runner would take for a command."""
    say(text.replace("\n", "\\n"))


def _explanation(finding: Finding) -> str:
    return finding.message + (f"; write {finding.suggestion}" if finding.suggestion else "")


def _tally(report: Report, shown: Sequence[Finding]) -> str:
    counts = Counter(finding.severity for finding in report.findings)
    problems = [counted(counts[severity], severity) for severity in ("error", "warning") if counts[severity]]
    asides = (
        (sum(finding.proven for finding in shown), "fixable with --fix"),
        (len(report.findings) - len(shown), "doubtful, shown with --all"),
        (report.known, "known already"),
    )
    notes = "".join(f"; {number} {remark}" for number, remark in asides if number)
    return f"Checked {counted(report.files, 'file')}: {' and '.join(problems) or 'no problems'}{notes}."


def _say_json(report: Report, shown: Sequence[Finding]) -> None:
    say_json(
        {
            "findings": list(map(_finding_fields, shown)),
            "fixed": list(map(_finding_fields, report.fixed)),
            "files": report.files,
            "known": report.known,
            "not_checked": report.not_checked,
            "loads": list(map(_startup_fields, report.startups)),
        }
    )


def _finding_fields(finding: Finding) -> dict[str, object]:
    related = [{"path": path, "line": line} for path, line in finding.related]
    return finding._asdict() | {"suggestion": finding.suggestion or None, "related": related}


def _startup_fields(startup: Startup) -> dict[str, object]:
    return {
        "client": startup.client,
        "lines": startup.lines,
        "tokens": startup.tokens,
        "at_start": [portion._asdict() for portion in startup.at_start],
        "on_demand": [portion._asdict() for portion in startup.on_demand],
    }


def _say_sarif(report: Report, shown: Sequence[Finding]) -> None:
    say_json(sarif([each._replace(message=_explanation(each)) for each in shown], report.not_checked))


def _say_github(report: Report, shown: Sequence[Finding]) -> None:
    for each in shown:
        place = f"file={each.path.translate(_GITHUB_PROPERTY)},line={each.line},title={each.code}"
        # GitHub annotates only the first few, and its log shows nothing but the message.
        message = f"{each.path}:{each.line}: {_explanation(each)}"
        say(f"::{_GITHUB_LEVELS[each.severity]} {place}::{message.translate(_GITHUB_MESSAGE)}")
    for note in report.not_checked:
        say(f"::notice title=stillgood::{note.translate(_GITHUB_MESSAGE)}")


FORMATS: dict[str, Callable[[Report, Sequence[Finding]], None]] = {
    "text": _say_text,
    "json": _say_json,
    "sarif": _say_sarif,
    "github": _say_github,
}
