"""promote."""

import os
from collections.abc import Sequence
from typing import Any

import click

from stillgood.app import reports
from stillgood.app.callers import require_the_user
from stillgood.app.promoting import promotion
from stillgood.app.promoting.plans import TARGETS, Change, Request
from stillgood.cli.context import caller_in, open_workspace
from stillgood.cli.terminal import ask, confirm, dry_run_option, json_option, say, say_json, yes_option
from stillgood.model.errors import RefusedError
from stillgood.model.text import some_of


@click.command()
@click.argument("name", metavar="ID")
@click.option(
    "--to", required=True, type=click.Choice(TARGETS, case_sensitive=False), help="What it becomes."
)
@click.option(
    "--file", "files", multiple=True, metavar="PATH[#symbol|:L1-L2]", help="The code to guard or comment."
)
@click.option("--protect", is_flag=True, help="Guard: deny every edit to the files.")
@click.option("--forbid", default="", metavar="REGEX", help="Guard: deny edits that add this to the files.")
@click.option("--forbid-command", default="", metavar="WORDS", help="Guard: deny this command.")
@click.option("--into", default="", metavar="PATH", help="The file to write, in place of the usual one.")
@click.option("--when", default="", metavar="TEXT", help="When the skill or context file is to be read.")
@click.option(
    "--trim", is_flag=True, help="Also take out the instruction lines that the guard or skill holds."
)
@dry_run_option
@yes_option
@json_option
def promote(name: str, trim: bool, dry_run: bool, yes: bool, as_json: bool, **fields: Any) -> None:
    """Turn a record into an instruction, skill, guard, context file, comment or test.

    ID is a record, or an id from `repeats`. The changes are shown first. A guard is worked out from the
    words, unless the options say it exactly.
    """
    workspace = open_workspace()
    planned = promotion.plan(workspace, name, Request(**fields), os.getcwd())
    record, notes = planned.outcome.record, planned.outcome.notes
    agreed = [*planned.changes, *(planned.trims if trim else ())]
    if not (as_json and (yes or dry_run)):
        _show(agreed, notes, to_stderr=as_json)
    if agreed and not dry_run:
        caller = caller_in(workspace)
        if caller.is_agent and not yes:  # no hook has asked the user, and a terminal here is the agent's
            raise RefusedError("Nothing was changed. If the user wants this, run it again with --yes.")
        require_the_user(caller, "promote a record")
        confirm("Go ahead?", yes=yes)
        record = promotion.carry_out(workspace, planned)
    if not as_json:
        say(_summary(record.id, planned.changes, dry_run=dry_run))
    if planned.trims and not trim and not as_json:
        say(f"\nThe {fields['to']} holds what these lines say:")
        _show(planned.trims)
        trim = not (yes or dry_run or caller_in(workspace).is_agent) and ask("Take them out?")
        if not trim:
            say(f"They stay. To take them out: stillgood promote {record.id} --to {fields['to']} --trim")
    is_trimmed = bool(trim and planned.trims and not dry_run)
    if is_trimmed:
        promotion.trim(workspace, planned)
    if as_json:
        say_json(
            {
                "id": record.id,
                "to": fields["to"],
                "dry_run": dry_run,
                "changes": list(map(_fields, planned.changes)),
                "notes": list(notes),
                "trims": list(map(_fields, planned.trims)),
                "trimmed": is_trimmed,
                "record": reports.record_fields(workspace, planned.before if dry_run else record),
            }
        )
    elif is_trimmed:
        say(f"Trimmed {some_of([change.path for change in planned.trims])}")


def _show(changes: Sequence[Change], notes: Sequence[str] = (), *, to_stderr: bool = False) -> None:
    for text in (*(change.diff for change in changes), *notes):
        say(text, to_stderr=to_stderr)


def _summary(name: str, changes: Sequence[Change], *, dry_run: bool) -> str:
    if not changes:
        return f"{name} is there already."
    written = some_of([change.path for change in changes])
    return "Nothing was changed." if dry_run else f"Promoted {name}. Wrote {written}"


def _fields(change: Change) -> dict[str, Any]:
    return {"path": change.path, "created": change.before is None, "diff": change.diff}
