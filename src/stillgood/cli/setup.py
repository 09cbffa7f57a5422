"""init, doctor and uninstall."""

import itertools
import sys
from collections import Counter
from collections.abc import Sequence

import click

from stillgood import clients
from stillgood.app.reports import with_nulls
from stillgood.app.setup import installing, repairing
from stillgood.app.setup.doctor import examine
from stillgood.app.setup.extras import SKILL_FILE
from stillgood.app.transfer import transcripts
from stillgood.app.workspace import Workspace
from stillgood.cli.context import open_as_the_user, open_workspace, warn_of_unread
from stillgood.cli.progress import Meter
from stillgood.cli.terminal import (
    ask,
    confirm,
    dry_run_option,
    json_option,
    report,
    say,
    say_json,
    say_table,
    warn,
    yes_option,
)
from stillgood.install.changes import Change, is_hook, name_of
from stillgood.model.text import counted, some_of


@click.command()
@click.option(
    "--client",
    "chosen",
    multiple=True,
    type=click.Choice(list(clients.CLIENTS), case_sensitive=False),
    help="Set up this agent. May be repeated. By default, those found in use.",
)
@click.option("--team", is_flag=True, help="Put the hooks in the repository, to be committed.")
@click.option("--skills", is_flag=True, help="Also give each agent the skills for notes, handoffs and tasks.")
@click.option("--git-hook", is_flag=True, help="Also name the task and step in commit messages.")
@click.option("--plugin", is_flag=True, help="Change no settings: the Claude Code plugin has the hooks.")
@click.option("--no-import", is_flag=True, help="Leave past sessions out.")
@dry_run_option
@yes_option
@json_option
def init(
    chosen: tuple[str, ...],
    team: bool,
    skills: bool,
    git_hook: bool,
    plugin: bool,
    no_import: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Switch stillgood on in this repository.

    Installs the hooks and the MCP server in your own settings, and offers to import past sessions.
    Nothing in the working tree changes without --team, or --git-hook where hooks are committed.
    """
    workspace = open_workspace(prepare=not dry_run)
    setups = [] if plugin else installing.setups_for(workspace, chosen, is_team=team)
    setups, left_out = installing.without_obstructed(workspace, setups)
    for reason in left_out:
        warn(reason)
    optional = installing.optional_entries(workspace, setups, skills=skills, trailers=git_hook)
    planned = installing.plan_init(workspace, setups, optional)
    if planned or not workspace.store.enabled:
        steps = [f"keep a private journal in {workspace.store.folder}", *map(_change_text, planned)]
        _say_plan(steps, to_stderr=as_json)
        confirm("Go ahead?", yes=yes or dry_run, default=True)
    else:
        say("Already set up; nothing to change.", to_stderr=as_json)
    obstacles = []
    if not dry_run:
        installing.init(workspace, setups, planned)
        if plugin:
            installing.expect_plugin(workspace)
        if not no_import:
            _offer_import(workspace, yes)
        obstacles = [each for setup in setups for each in installing.obstacles_to(workspace, setup)]
    for obstacle in obstacles:
        warn(obstacle)
    if as_json:
        changes = [_change_fields(workspace, change) for change in planned]
        say_json({"dry_run": dry_run, "changes": changes, "obstacles": [*left_out, *obstacles]})
    elif not dry_run:
        _say_findings(workspace)
    sys.exit(1 if left_out and not dry_run else 0)


def _offer_import(workspace: Workspace, yes: bool) -> None:
    past = transcripts.past_transcripts(workspace)
    question = f"Import {counted(len(past), 'past session')} of this repository?"
    if past and (yes or ask(question, default=True)):
        read = itertools.count(1)
        with Meter("Importing") as meter:
            outcome = transcripts.import_transcripts(
                workspace, past, lambda _: meter.at(next(read), len(past))
            )
        for path, message in outcome.problems:
            warn(f"{path}: {message}")


def _say_plan(steps: Sequence[str], *, to_stderr: bool) -> None:
    say("\n  ".join(["This will:", *steps]), to_stderr=to_stderr)


def _change_text(change: Change) -> str:
    return f"{'remove from' if change.is_removal else 'add to'} {change.file}: {_described(change)}"


def _change_fields(workspace: Workspace, change: Change) -> dict[str, str]:
    path = workspace.repository.relative(change.file) or change.file
    return {"path": path, "action": "remove" if change.is_removal else "add", "text": _described(change)}


def _described(change: Change) -> str:
    if change.entries[0].form == "hook":
        return "a line that names the task in commit messages"
    if change.file.endswith(".md"):
        return "a skill" if change.file.endswith(SKILL_FILE) else "a short marked block"
    hooks = [name_of(entry) for entry in change.entries if is_hook(entry)]
    what = [f"hooks for {some_of(hooks, len(hooks))}"] if hooks else []
    return " and ".join([*what, "the MCP server"] if len(hooks) < len(change.entries) else what)


def _say_findings(workspace: Workspace) -> None:
    records = workspace.catalog.all()
    say("\nFound:")
    for folder in sorted({record.path.rpartition("/")[0] for record in records if record.label}):
        statuses = Counter(r.status for r in records if r.label and r.path.rpartition("/")[0] == folder)
        tally = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
        say(f"  {counted(statuses.total(), 'decision')} in {folder} ({tally}), read in place")
    if others := sum(not record.label for record in records):
        say(f"  {counted(others, 'other record' if others < len(records) else 'record')}")
    if not records:
        say("  no ADRs or records yet")
    sessions = workspace.journal.sessions()
    messages = counted(sum(session.prompts for session in sessions), "message")
    say(
        f"  {counted(len(sessions), 'session')}, with {messages} from you"
        if sessions
        else "  no past sessions"
    )
    warn_of_unread(workspace)
    say("\nStart your agent as usual. `stillgood brief` shows what it will be told.")


@click.command()
@click.option("--repair", is_flag=True, help="First back up each damaged file, and salvage what it holds.")
@json_option
def doctor(repair: bool, as_json: bool) -> None:
    """Send a real event through the installed hook and read it back."""
    workspace = open_workspace()
    repairs = _repair(workspace, as_json) if repair else []
    diagnoses = examine(workspace)
    is_well = all(diagnosis.ok for diagnosis in diagnoses)
    if as_json:
        checks = [diagnosis._asdict() for diagnosis in diagnoses]
        say_json({"ok": is_well, "checks": checks, "repairs": repairs})
    else:
        say_table([("ok" if found.ok else "PROBLEM", found.name, found.message) for found in diagnoses])
    sys.exit(0 if is_well else 1)


def _repair(workspace: Workspace, as_json: bool) -> list[dict[str, object]]:
    repairs = []
    with Meter("Repairing") as meter:
        for done in repairing.repair(workspace):
            repairs.append(with_nulls(done._asdict()))
            if not as_json:  # at once, as the next one may fail
                with meter.paused():
                    say(f"Repaired {done.path}\n  {done.message}")
                    say(f"  The damaged file is kept as {done.backup}\n" if done.backup else "")
    if not repairs and not as_json:
        say("Nothing to repair.\n")
    return repairs


@click.command()
@yes_option
@json_option
def uninstall(yes: bool, as_json: bool) -> None:
    """Switch stillgood off here and restore the settings.

    Records and the journal are kept.
    """
    workspace = open_as_the_user("uninstall stillgood")
    removal = installing.plan_uninstall(workspace)
    if removal.changes or workspace.store.enabled:
        steps = ["stop capturing in this repository", *map(_change_text, removal.changes)]
        if users := some_of(removal.still_used_by):
            steps.append(f"leave the hooks in your settings, which are still used by {users}")
        _say_plan(steps, to_stderr=as_json)
        confirm("Go ahead?", yes=yes)
        text = f"\nDone. Your records are kept, and so is the journal in {workspace.store.folder}"
    else:
        text = "stillgood is not switched on here; nothing to change."
    installing.uninstall(workspace, removal)  # even then, or a team's committed hooks would switch it on
    changes = [_change_fields(workspace, change) for change in removal.changes]
    report(as_json, {"changes": changes, "still_used_by": removal.still_used_by}, text)
