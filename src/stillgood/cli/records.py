"""note, list, show, accept and lift."""

import codecs
import os
import sys
from typing import Any

import click

from stillgood.app import reports
from stillgood.app.learning.consolidating import consolidate
from stillgood.app.records import noting
from stillgood.app.records.lookup import all_records, require_record
from stillgood.app.records.standing import standing, standings
from stillgood.app.retention.usage import note_shown
from stillgood.app.workspace import Workspace
from stillgood.cli.context import caller_in, open_as_the_user, open_workspace, warn_of_unread
from stillgood.cli.terminal import json_option, say, say_json, say_table, warn
from stillgood.model.records import KINDS, SCOPES, STATUSES, Record
from stillgood.model.text import one_line

_SECONDS_TO_LEARN = 3


@click.command()
@click.argument("kind", type=click.Choice(KINDS, case_sensitive=False), metavar="KIND")
@click.argument("text")
@click.option("--why", default="", help="The reason.")
@click.option("--file", "files", multiple=True, metavar="PATH[#symbol|:L1-L2]", help="The code it is about.")
@click.option(
    "--scope", type=click.Choice(SCOPES, case_sensitive=False), default="repo", help="Default: repo."
)
@click.option("--quote", default="", help="The user's own words. Kept only if the journal confirms them.")
@click.option("--supersedes", default="", metavar="ID", help="The record that this one replaces.")
@click.option("--forbid", default="", metavar="REGEX", help="Guard: deny edits that add this to the files.")
@click.option("--protect", is_flag=True, help="Guard: deny every edit to the files.")
@click.option("--forbid-command", default="", metavar="WORDS", help="Guard: deny this command.")
@click.option("--enforces", default="", metavar="ID", help="The decision that this guard upholds.")
@json_option
def note(as_json: bool, **fields: Any) -> None:
    """Save a record.

    KIND is decision, rule, fact, deliberate, dead-end, fix or procedure. With - as TEXT, it is read
    from standard input. What an agent saves is a proposal until you accept it.
    """
    workspace = open_workspace()
    request = noting.Note(**fields)
    if request.text == "-":
        typed = sys.stdin.buffer.read(len(codecs.BOM_UTF8) + noting.MAX_TEXT_BYTES + 1)
        request = request._replace(text=typed.decode("utf-8-sig", "replace"))
    record = noting.note(workspace, request, caller_in(workspace), os.getcwd())
    if request.quote and not record.quote:
        warn("the quote is in none of the user's messages, so it was left out.")
    for old in filter(None, map(workspace.catalog.get, record.supersedes)):
        if old.has_a_wall and not record.has_a_wall:
            warn(f"{old.id} was a guard. Its successor is none, and denies nothing.")
    _warn_if_broken(workspace, record)
    if as_json:
        say_json(reports.record_fields(workspace, record))
    else:
        say(reports.saved_text(record))


def _warn_if_broken(workspace: Workspace, record: Record) -> None:
    """Or the user would first hear of it from CI."""
    if record.is_guard and (found := standing(workspace, record)).state == "violated":
        warn(f"this guard is already {found.detail}. `stillgood check` lists each place as an error.")


@click.command("list")
@click.option(
    "--kind",
    "kinds",
    multiple=True,
    type=click.Choice(KINDS, case_sensitive=False),
    help="Only this kind. May be repeated.",
)
@click.option("--status", type=click.Choice(STATUSES, case_sensitive=False), help="Only this status.")
@json_option
def list_records(kinds: tuple[str, ...], status: str | None, as_json: bool) -> None:
    """List the records, with how each stands against the code."""
    workspace = open_workspace()
    if workspace.store.enabled:
        consolidate(workspace, _SECONDS_TO_LEARN)  # from sessions that never reached a pause
    records = [
        r for r in all_records(workspace) if (not kinds or r.kind in kinds) and status in (None, r.status)
    ]
    found = standings(workspace, records)
    if as_json:
        say_json([reports.record_fields(workspace, record) for record in records])
    elif records:
        rows = [
            (r.id, r.status, s.state, one_line(r.title, 100)) for r, s in zip(records, found, strict=True)
        ]
        say_table([("ID", "STATUS", "STANDING", "TITLE"), *rows])
    else:
        say("No such records." if kinds or status else 'No records yet. Try: stillgood note rule "…"')
    warn_of_unread(workspace)


@click.command()
@click.argument("name", metavar="ID")
@json_option
def show(name: str, as_json: bool) -> None:
    """Show one record, or one event of the journal."""
    workspace = open_workspace()
    if not as_json:
        say(reports.shown_text(workspace, name))
    elif event := workspace.journal.event(name):
        say_json(reports.event_fields(event))
    else:
        say_json(reports.record_fields(workspace, require_record(workspace, name)))
    note_shown(workspace, name)


@click.command()
@click.argument("name", metavar="ID")
@json_option
def accept(name: str, as_json: bool) -> None:
    """Accept a proposal, or confirm a record whose code has changed."""
    workspace = open_as_the_user("accept a record")
    record = noting.accept(workspace, name)
    if as_json:
        say_json(reports.record_fields(workspace, record))
    else:
        say(f"Accepted {reports.record_text(workspace, record)}")


@click.command()
@click.argument("name", metavar="ID")
@click.option("--for-good", is_flag=True, help="Stop enforcing it, until `accept`.")
@json_option
def lift(name: str, for_good: bool, as_json: bool) -> None:
    """Let the agent past a guard, once or for good."""
    workspace = open_as_the_user("lift a guard")
    record = noting.lift(workspace, name, for_good=for_good)
    if as_json:
        say_json(reports.record_fields(workspace, record))
    elif for_good:
        say(f"{record.id} is no longer enforced. `stillgood accept {record.id}` enforces it again.")
    else:
        say(f"The next call that breaks {record.id} will be let through.")
