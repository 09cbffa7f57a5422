"""forget and gc."""

import sys

import click

from stillgood.app.retention import forgetting
from stillgood.app.retention.collecting import MB, collect
from stillgood.app.retention.report import Group, Report
from stillgood.app.sharing.withdrawing import follow_up_on_hub
from stillgood.cli.context import open_as_the_user, open_workspace
from stillgood.cli.progress import Meter
from stillgood.cli.remains import remains_fields, remains_lines
from stillgood.cli.terminal import (
    confirm,
    dry_run_option,
    json_option,
    say,
    say_json,
    say_table,
    warn,
    yes_option,
)
from stillgood.learn.curve import PROPOSAL_DAYS
from stillgood.model.text import counted, one_line
from stillgood.model.times import day_of

_EXPIRED = f"unused for {PROPOSAL_DAYS} days"


@click.command()
@click.argument("name", metavar="[ID]", required=False)
@click.option("--text", help="In place of ID: erase every event and proposal that holds this text.")
@yes_option
@json_option
def forget(name: str | None, text: str | None, yes: bool, as_json: bool) -> None:
    """Erase a record, an event or a whole session.

    What was learned from it goes too. Then it says where the words still are, such as in git's history.
    """
    if (name is None) == (text is None):
        raise click.UsageError("Give either an ID or --text.")
    workspace = open_as_the_user("erase memory")
    target = (
        forgetting.forgettable(workspace, name or "") if text is None else forgetting.holding(workspace, text)
    )
    if not yes:
        say(f"This will erase {one_line(target.description)}", to_stderr=True)
    confirm("Go ahead?", yes=yes)
    with Meter("Erasing, and looking for copies"):
        forgetting.forget(workspace, target)
        on_hub = follow_up_on_hub(workspace, target.events)
        remains = forgetting.remains_of(workspace, target)
    path = target.record.path if target.record else ""
    forgotten = target.record.id if target.record else name or target.description
    if as_json:
        erased = {"forgotten": forgotten, "path": path or None, "events": len(target.events)}
        say_json(erased | {"remains": remains_fields(remains), "hub": on_hub})
    else:
        say(f"Deleted {path}." if path else f"Erased {forgotten}.")
        say("\n".join([*remains_lines(remains, path), *on_hub]))


@click.command()
@dry_run_option
@json_option
def gc(dry_run: bool, as_json: bool) -> None:
    """Remove what has faded, and fit the journal to its cap.

    Hooks do this daily in small steps. Accepted records never go, and what you typed goes only when
    the journal would exceed its cap otherwise. The working tree is left alone.
    """
    workspace = open_workspace()
    with Meter("Finding what has faded"):
        report = collect(workspace, dry_run=dry_run)
    if as_json:
        say_json(_fields(report, dry_run))
    else:
        _explain(report, dry_run)
    if workspace.config.problem:
        warn(f"the cap was not applied. {workspace.config.problem}")
        sys.exit(1)
    if report.size_after > report.cap:
        warn("what is left may not go yet. Raise journal_mb in .stillgood/config.toml.")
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
            vars(group) | {"oldest": day_of(group.oldest), "newest": day_of(group.newest)}
            for group in report.groups.values()
        ],
        "proposals": [{"id": r.id, "title": r.title, "reason": _EXPIRED} for r in report.proposals],
        "files": [{"reason": what, "count": count} for what, count in report.files.items()],
        "kept": [{"reason": why, "count": count} for why, count in report.kept.items()],
        "journal": {
            "bytes_before": report.size_before,
            "bytes_after": report.size_after,
            "bytes_cap": report.cap,
        },
    }


def _dates(group: Group) -> str:
    return " to ".join(dict.fromkeys(map(day_of, (group.oldest, group.newest))))
