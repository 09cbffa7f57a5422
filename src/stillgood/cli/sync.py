"""sync. Its use case is imported late, so that the help needs no psycopg."""

from __future__ import annotations

import sys
from collections import Counter
from typing import TYPE_CHECKING

import click

from stillgood.app.reports import with_nulls
from stillgood.app.sharing.reaching import require_link
from stillgood.app.sharing.turns import turn
from stillgood.cli.context import open_workspace
from stillgood.cli.progress import Meter
from stillgood.cli.terminal import confirm, json_option, report, say, yes_option
from stillgood.hub.links import Link
from stillgood.hub.shapes import Row
from stillgood.model.text import counted, one_line
from stillgood.model.times import utc_text

if TYPE_CHECKING:
    from stillgood.app.sharing.syncing import Outcome

_CHECKS_SHOWN = 20


@click.command()
@click.option("--again", is_flag=True, help="Also offer and fetch what was exchanged before.")
@click.option("--dry-run", is_flag=True, help="Show what would leave, without asking the hub.")
@yes_option
@json_option
def sync(again: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Fetch teammates' work from the hub, and send yours. The first time, show what leaves and ask."""
    workspace = open_workspace()
    link = require_link(workspace)
    from stillgood.app.sharing import syncing

    if dry_run:
        rows = syncing.leaving(workspace)
        report(as_json, {"dry_run": True, "leaving": _row_fields(rows)}, _preview_text(link, rows))
        return

    def approve(rows: list[Row]) -> None:
        with meter.paused():
            if not (as_json and yes):
                say(_preview_text(link, rows), to_stderr=as_json)
            confirm("Share this, and the like from now on?", yes=yes)

    with Meter("Syncing") as meter, turn(workspace):
        outcome = syncing.sync(workspace, approve, start_over=again)
    report(as_json, {"dry_run": False, **outcome._asdict()}, _outcome_text(outcome))
    sys.exit(1 if outcome.lost_claims else 0)


def _preview_text(link: Link, rows: list[Row]) -> str:
    if not rows:
        return "There is nothing new to send."
    tally = ", ".join(counted(count, kind) for kind, count in Counter(row.kind for row in rows).items())
    lines = [f"Every member of {link.repository} at {link.place} will be able to read {tally}."]
    for row in rows:
        if row.kind != "check":
            lines += ["", f"{row.kind.capitalize()} on {row.branch}, {utc_text(row.at)}"]
            lines += [f"  {line}" for line in row.text.splitlines()]
    checks = Counter(one_line(row.text, 100) for row in rows if row.kind == "check")
    if checks:
        lines += ["", "Checks, each with its result and failing lines"]
        lines += [f"  {count} x {command}" for command, count in checks.most_common(_CHECKS_SHOWN)]
    if len(checks) > _CHECKS_SHOWN:
        lines.append(f"  and {counted(len(checks) - _CHECKS_SHOWN, 'other command')}")
    advice = "`stillgood sync --dry-run --json` has every field. `stillgood forget` erases what must not go."
    return "\n".join([*lines, "", advice])


def _row_fields(rows: list[Row]) -> list[dict[str, object]]:
    names = ("kind", "session", "client", "branch", "text", "data")
    return [
        with_nulls({name: getattr(row, name) for name in names}) | {"at": utc_text(row.at)} for row in rows
    ]


def _outcome_text(outcome: Outcome) -> str:
    extras = {
        "erased {} on the hub": outcome.erased_on_hub,
        "erased {} here": outcome.erased_here,
        "skipped {} that could not be read": outcome.skipped,
    }
    rest = "".join(f", {phrase.format(count)}" for phrase, count in extras.items() if count)
    return "\n".join([f"Sent {outcome.sent}, received {outcome.received}{rest}.", *outcome.lost_claims])
