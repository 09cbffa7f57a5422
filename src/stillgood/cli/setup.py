"""init, doctor and uninstall."""

import sys
from collections import Counter
from collections.abc import Sequence

import click

from stillgood import clients
from stillgood.app.records.noting import require_the_user
from stillgood.app.setup import installing, repairing
from stillgood.app.setup.doctor import examine
from stillgood.app.setup.extras import SKILL_FILE
from stillgood.app.transfer import transcripts
from stillgood.app.workspace import Workspace
from stillgood.cli.context import caller_in, open_workspace, warn_of_unread
from stillgood.cli.terminal import ask, confirm, json_option, say, say_json, say_table, yes_option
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
@yes_option
@click.option("--dry-run", is_flag=True, help="Show what would change, and stop.")
@click.option("--no-import", is_flag=True, help="Leave past sessions out.")
def init(
    chosen: tuple[str, ...],
    team: bool,
    skills: bool,
    git_hook: bool,
    plugin: bool,
    yes: bool,
    dry_run: bool,
    no_import: bool,
) -> None:
    """Switch stillgood on in this repository.

    Installs the hooks and the MCP server in your own settings, and offers to import past sessions.
    Nothing in the working tree changes without --team, or --git-hook where hooks are committed.
    """
    workspace = open_workspace(prepare=not dry_run)
    setups = [] if plugin else installing.setups_for(workspace, chosen, is_team=team)
    setups, left_out = installing.without_obstructed(workspace, setups)
    for reason in left_out:
        say(f"stillgood: {reason}", to_stderr=True)
    optional = installing.optional_entries(workspace, setups, skills=skills, trailers=git_hook)
    planned = installing.plan_init(workspace, setups, optional)
    if planned or not workspace.store.enabled:
        say("This will:")
        say(f"  keep a private journal in {workspace.store.folder}")
        _say_changes(planned)
        if dry_run:
            return
        confirm("Go ahead?", yes=yes, default=True)
    else:
        say("Already set up; nothing to change.")
        if dry_run:
            return
    installing.init(workspace, setups, planned)
    if plugin:
        installing.expect_plugin(workspace)
    if not no_import:
        _offer_import(workspace, yes)
    for setup in setups:
        for obstacle in installing.obstacles_to(workspace, setup):
            say(f"stillgood: {obstacle}", to_stderr=True)
    _say_findings(workspace)
    sys.exit(1 if left_out else 0)


def _offer_import(workspace: Workspace, yes: bool) -> None:
    past = transcripts.past_transcripts(workspace)
    question = f"Import {counted(len(past), 'past session')} of this repository?"
    if past and (yes or ask(question, default=True)):
        for path, message in transcripts.import_transcripts(workspace, past).problems:
            say(f"stillgood: {path}: {message}", to_stderr=True)


def _say_changes(changes: Sequence[Change]) -> None:
    for change in changes:
        say(f"  {'remove from' if change.is_removal else 'add to'} {change.file}: {_described(change)}")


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
        say(f"  {counted(others, 'other record')}")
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
    repairs = []
    for done in repairing.repair(workspace) if repair else ():
        repairs.append(done._asdict())
        if not as_json:  # at once, as the next one may fail
            say(f"Repaired {done.file}\n  {done.message}")
            say(f"  The damaged file is kept as {done.backup}\n" if done.backup else "")
    if repair and not repairs and not as_json:
        say("Nothing to repair.\n")
    diagnoses = examine(workspace)
    is_well = all(diagnosis.ok for diagnosis in diagnoses)
    if as_json:
        checks = [diagnosis._asdict() for diagnosis in diagnoses]
        say_json({"ok": is_well, "checks": checks} | ({"repairs": repairs} if repair else {}))
    else:
        say_table([("ok" if found.ok else "PROBLEM", found.name, found.message) for found in diagnoses])
    sys.exit(0 if is_well else 1)


@click.command()
@yes_option
def uninstall(yes: bool) -> None:
    """Switch stillgood off here and restore the settings.

    Records and the journal are kept.
    """
    workspace = open_workspace()
    require_the_user(caller_in(workspace), "uninstall stillgood")
    removal = installing.plan_uninstall(workspace)
    if not removal.changes and not workspace.store.enabled:
        installing.uninstall(workspace, removal)  # or a team's committed hooks would switch it on
        say("stillgood is not switched on here; nothing to change.")
        return
    say("This will:")
    say("  stop capturing in this repository")
    _say_changes(removal.changes)
    if removal.still_used_by:
        say(f"  leave the hooks in your settings, which are still used by {some_of(removal.still_used_by)}")
    confirm("Go ahead?", yes=yes)
    installing.uninstall(workspace, removal)
    say(f"\nDone. Your records are kept, and so is the journal in {workspace.store.folder}")
