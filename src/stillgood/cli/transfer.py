"""import and export."""

import itertools
import sys
from collections import Counter
from typing import Any

import click

from stillgood.app.transfer import exporting
from stillgood.app.transfer.importing import TRANSCRIPT, Outcome, Request, migrate
from stillgood.app.workspace import Workspace
from stillgood.cli.context import caller_in, open_workspace, warn_of_unread
from stillgood.cli.progress import Meter
from stillgood.cli.terminal import ask, dry_run_option, json_option, say, say_json, warn, yes_option
from stillgood.importers.accounts import Account
from stillgood.model.text import counted, some_of


@click.command("import")
@click.argument("named", metavar="[PATH]...", nargs=-1)
@click.option(
    "--project",
    "projects",
    multiple=True,
    metavar="NAME",
    help="What the other tool calls this repository. Default: its folder's name. May be repeated.",
)
@dry_run_option
@yes_option
@json_option
def import_(
    named: tuple[str, ...], projects: tuple[str, ...], dry_run: bool, yes: bool, as_json: bool
) -> None:
    """Import past sessions, another tool's memory or tasks, or an export.

    Reads agents' transcripts, claude-mem, agentmemory, mempalace, basic-memory, Cline and Cursor
    memory banks, compound-engineering notes, handoffs, Claude's auto memory and VS Code's memory
    files. Tasks of AA-MA, dev-docs, Simone, beads and FCoP are written to docs/tasks. With no PATH,
    it finds what this repository has and shows it first. The source is never changed, and importing
    it again adds only what is new.
    """
    workspace = open_workspace()
    must_confirm = not (named or yes or dry_run)
    request = Request(named, projects, caller_in(workspace).is_agent, dry_run or must_confirm)
    outcome = _run(workspace, request, as_json)
    if must_confirm and not as_json and (outcome.imported or outcome.transcripts):
        if ask("Import this?"):
            outcome = _run(workspace, request._replace(dry_run=False), as_json)
        else:
            say("Nothing was changed. To import it, run `stillgood import --yes`.")
    sys.exit(1 if outcome.problems else 0)


@click.command()
@click.argument("path")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(exporting.FORMATS)),
    default="jsonl",
    help="jsonl (the default) is everything; markdown, the records with their links; "
    "cline, a memory bank in the folder PATH.",
)
@click.option("--force", is_flag=True, help="Replace files that are there.")
@json_option
def export(path: str, form: str, force: bool, as_json: bool) -> None:
    """Write the memory to PATH.

    The default format holds the whole journal, with everything you typed to an agent, verbatim.
    `stillgood import PATH` restores it. The other formats hold only records.
    """
    workspace = open_workspace()
    with Meter("Exporting"):
        written = exporting.FORMATS[form](workspace, path)
        exporting.save(written, force=force)
    problems = workspace.catalog.problems()
    if as_json:
        totals = {"exported": written.counts.total(), "imported": 0, "skipped": written.skipped}
        say_json({**totals, "problems": [each._asdict() for each in problems], "prompts": written.typed})
    else:
        left_out = f" Left out {written.skipped}: not accepted, or not the team's." if written.skipped else ""
        say(f"Exported {_listed(written.counts)} to {path}.{left_out}")
        warn_of_unread(workspace)
    if written.typed:
        typed = counted(written.typed, "message")
        say(f"It holds your prompts ({typed}), verbatim. Keep it out of git.", to_stderr=as_json)
    sys.exit(1 if problems else 0)


def _run(workspace: Workspace, request: Request, as_json: bool) -> Outcome:
    transcripts_read = itertools.count(1)
    with Meter("Looking" if request.dry_run else "Importing") as meter:
        outcome = migrate(workspace, request, lambda _: meter.at(next(transcripts_read)))
    if as_json:
        say_json(_fields(outcome, request))
    else:
        _say_outcome(outcome, request)
    return outcome


def _fields(outcome: Outcome, request: Request) -> dict[str, Any]:
    return {
        "imported": 0 if request.dry_run else outcome.imported,
        "skipped": outcome.skipped,
        "problems": [problem._asdict() for problem in outcome.problems],
        "dry_run": request.dry_run,
        **({"would_import": outcome.imported} if request.dry_run else {}),
        "audit": outcome.audit,
        "tasks": [task._asdict() for account in outcome.accounts for task in account.tasks],
        "files": [
            {
                "path": account.path,
                "format": account.format or None,
                "imported": account.imported,
                "skipped": +account.skipped,
                "other_projects": account.other_projects,
            }
            for account in outcome.accounts
        ],
    }


def _say_outcome(outcome: Outcome, request: Request) -> None:
    if not outcome.accounts:
        say("Found nothing to import. Name a file or a folder.")
        return
    for account in outcome.accounts:
        if account.format != TRANSCRIPT:
            say(_account_text(account))
    if outcome.transcripts:
        read = "" if request.dry_run else f": {counted(outcome.from_transcripts.imported, 'event')}"
        say(counted(len(outcome.transcripts), "transcript") + read)
    verb = "Would import" if request.dry_run else "Imported"
    unread = ", apart from the transcripts" if request.dry_run and outcome.transcripts else ""
    say(f"{verb} {outcome.imported}{unread}; skipped {outcome.skipped}.")
    if outcome.audit.total():
        tally = ", ".join(f"{number} {state}" for state, number in outcome.audit.items())
        say(f"Audit against the code: {tally}.")
    if not request.dry_run and any(account.imported["proposal"] for account in outcome.accounts):
        say("Proposals bind nobody. See them with `stillgood list`, then `accept` or `forget` each.")
    if not request.dry_run and any(account.tasks for account in outcome.accounts):
        say("The tasks are in the working tree. See `stillgood task list`; `task verify` comes next.")
    for path, message in outcome.problems:
        warn(f"{path}: {message}")


def _account_text(account: Account) -> str:
    parts = [
        _listed(account.imported),
        *(f"skipped {n}: {reason}" for reason, n in (+account.skipped).items()),
    ]
    lines = [f"{account.path}{account.format and f' ({account.format})'}: {'; '.join(parts)}"]
    for task in account.tasks:
        lines.append(f"  {task.path}: {task.finished} of {counted(task.steps, 'step')} finished")
        lines += [f"    {warning}" for warning in task.warnings]
    if account.other_projects:
        others = some_of([f"{name} ({number})" for name, number in account.other_projects.most_common()])
        lines.append(f"  Other projects: {others}. If one is this repository, give it with --project.")
    return "\n".join(lines)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(counted(number, noun) for noun, number in (+counts).items()) or "nothing"
