"""task approve, waive and gate."""

import sys

import click

from stillgood.app.tasks import approving
from stillgood.app.tasks.finding import find_milestone
from stillgood.cli.task_context import Opened, open_task, task_option
from stillgood.cli.task_text import entry_fields
from stillgood.cli.terminal import ask, can_ask, json_option, report, say, say_json
from stillgood.model.errors import RefusedError
from stillgood.records.tasks.places import CONTEXT_LOG
from stillgood.tasks.consent import Subject

_key_option = click.option(
    "--key", default="", metavar="FILE", help="The SSH key to sign with. Default: git's user.signingkey."
)


@click.command()
@click.argument("words", nargs=-1, metavar="[TASK] [MILESTONE|plan]")
@task_option
@click.option("--reason", default="", metavar="TEXT", help="A remark for the log.")
@_key_option
@json_option
def approve(words: tuple[str, ...], name: str, reason: str, key: str, as_json: bool) -> None:
    """Approve a milestone as it now reads, or sign off a complex plan. Only at a terminal."""
    opened = open_task(name, words)
    _require_a_person(opened, "Approving")
    _consent(opened, approving.approval_of(opened.progress, opened.subject), reason, key, as_json)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="[TASK] FINDING")
@task_option
@click.option("--reason", required=True, metavar="TEXT", help="Why it does not matter.")
@_key_option
@json_option
def waive(words: tuple[str, ...], name: str, reason: str, key: str, as_json: bool) -> None:
    """Let execution go on despite a CRITICAL finding. Only at a terminal."""
    opened = open_task(name, words)
    _require_a_person(opened, "Waiving")
    if not reason.strip():
        raise click.UsageError("--reason is empty.")
    _consent(opened, approving.waiver_of(opened.workspace, opened.task, opened.subject), reason, key, as_json)


@click.command()
@click.argument("words", nargs=-1, required=True, metavar="[TASK] MILESTONE")
@task_option
@json_option
def gate(words: tuple[str, ...], name: str, as_json: bool) -> None:
    """Exit 1 unless a milestone is approved as it now reads. For CI and deploy scripts."""
    opened = open_task(name, words)
    if not opened.subject:
        raise click.UsageError(f"Name a milestone, as in `stillgood task gate {opened.task.name} 2`.")
    milestone = find_milestone(opened.task, opened.subject)
    consent = opened.progress.consents.to(Subject.of_milestone(milestone))
    if as_json:
        stated = {"by": consent.by, "at": consent.date, "flaw": consent.flaw}
        say_json({"approved": bool(consent.by), **{name: value or None for name, value in stated.items()}})
    elif consent.by:
        say(f"Milestone {milestone.id} was approved by {consent.by} on {consent.date[:10]}.")
    else:
        say(f"Milestone {milestone.id} is not approved. {consent.flaw}".strip())
    sys.exit(0 if consent.by else 1)


def _require_a_person(opened: Opened, action: str) -> None:
    if opened.caller.is_agent or not can_ask():
        raise RefusedError(f"{action} needs a person at a terminal. The user must run this in their own.")


def _consent(opened: Opened, request: approving.Request, reason: str, key: str, as_json: bool) -> None:
    say(f"{request.shown.strip()}\n", to_stderr=True)
    if not ask("Approve this?" if request.kind == "approval" else "Waive this?"):
        raise RefusedError("Nothing was recorded.")
    entry = approving.consent(opened.workspace, opened.task, request, reason, key)
    signed = ", signed," if entry.field("signature") else ""
    text = f"Recorded{signed} in {opened.task.path(CONTEXT_LOG)}: {entry.text}"
    report(as_json, entry_fields(entry) | {"signed": bool(signed)}, text)
