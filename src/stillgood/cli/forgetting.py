"""gc."""

import sys
import time

import click

from stillgood.app.retention.collecting import MB, collect
from stillgood.app.retention.report import Group, Report
from stillgood.cli.context import open_workspace
from stillgood.cli.terminal import json_option, say, say_json, say_table
from stillgood.learn.curve import PROPOSAL_DAYS
from stillgood.model.text import counted, one_line

_EXPIRED = f"unused for {PROPOSAL_DAYS} days"


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would go and why, and change nothing.")
@json_option
def gc(dry_run: bool, as_json: bool) -> None:
    """Remove what has faded, and fit the journal to its cap.

    Hooks do this daily in small steps. Accepted records never go, and what you typed goes only when
    the journal would exceed its cap otherwise. The working tree is left alone.
    """
    workspace = open_workspace()
    report = collect(workspace, dry_run=dry_run)
    if as_json:
        say_json(_fields(report, dry_run))
    else:
        _explain(report, dry_run)
    if workspace.config.problem:
        say(f"stillgood: the cap was not applied. {workspace.config.problem}", to_stderr=True)
        sys.exit(1)
    if report.size_after > report.cap:
        say(
            "stillgood: what is left may not go yet. Raise journal_mb in .stillgood/config.toml.",
            to_stderr=True,
        )
        sys.exit(1)


def _explain(report: Report, dry_run: bool) -> None:
    rows = [(f"  {counted(g.count, g.kind + ' event')}", _dates(g), g.reason) for g in report.groups.values()]
    rows += [(f"  proposal {r.id}", one_line(r.title, 50), _EXPIRED) for r in report.proposals]
    if rows or report.files:
        say("Would remove:" if dry_run else "Removed:")
        say_table(rows)
        for what, count in report.files.items():
            say(f"  {counted(count, 'file')}: {what}")
    else:
        say("Nothing is due to go.")
    for why, count in report.kept.items():
        say(f"Past their time, but kept: {counted(count, 'event')} ({why}).")
    before, after = (f"{size / MB:.1f} MB" for size in (report.size_before, report.size_after))
    change = before if before == after else f"{before}, {'then' if dry_run else 'now'} {after}"
    say(f"Journal: {change}. The cap is {report.cap // MB} MB.")


def _fields(report: Report, dry_run: bool) -> dict[str, object]:
    return {
        "dry_run": dry_run,
        "events": [
            vars(group) | {"oldest": _date(group.oldest), "newest": _date(group.newest)}
            for group in report.groups.values()
        ],
        "proposals": [{"id": r.id, "title": r.title, "reason": _EXPIRED} for r in report.proposals],
        "files": [{"reason": what, "count": count} for what, count in report.files.items()],
        "kept": [{"reason": why, "count": count} for why, count in report.kept.items()],
        "journal": {"bytes_before": report.size_before, "bytes_after": report.size_after, "cap": report.cap},
    }


def _dates(group: Group) -> str:
    return " to ".join(dict.fromkeys(map(_date, (group.oldest, group.newest))))


def _date(at: float) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(max(at, 0)))
