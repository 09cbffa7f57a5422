"""brief and sessions."""

import click

from stillgood.app import reports
from stillgood.app.config import MIN_BUDGET
from stillgood.app.sessions import briefing
from stillgood.app.sessions.catching_up import catch_up_on_branch
from stillgood.app.sessions.listing import History, history
from stillgood.cli.context import open_workspace
from stillgood.cli.search import open_with_journal
from stillgood.cli.terminal import json_option, say, say_json, say_table
from stillgood.model.events import USER_WORDS
from stillgood.model.text import counted, one_line, tokens
from stillgood.recall.brief import session_brief


@click.command()
@click.option("--budget", type=click.IntRange(min=MIN_BUDGET), help="In tokens. Default: 2000.")
@json_option
def brief(budget: int | None, as_json: bool) -> None:
    """Show what the next session will be told."""
    workspace = open_workspace()
    catch_up_on_branch(workspace)
    delivery = session_brief(briefing.at_start(workspace), budget or workspace.config.budget)
    if as_json:
        say_json({"text": delivery.text, "tokens": tokens(delivery.text), "omitted": delivery.omitted})
    else:
        say(delivery.text)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def sessions(context: click.Context, as_json: bool) -> None:
    """List the sessions in the journal, latest first."""
    if context.invoked_subcommand:
        return
    found = open_with_journal().journal.sessions()
    if as_json:
        say_json([reports.session_fields(session) for session in found])
    elif found:
        rows = [(s.id, s.client, s.branch, str(s.prompts), reports.moment(s.ended)) for s in found]
        say_table([("ID", "CLIENT", "BRANCH", "PROMPTS", "LAST ACTIVE"), *rows])
    else:
        say("No sessions yet.")


@sessions.command("show")
@click.argument("name", metavar="ID")
@json_option
@click.pass_context
def show_session(context: click.Context, name: str, as_json: bool) -> None:
    """Show a session: your messages in full, and what each compaction lost."""
    found = history(open_with_journal(), name)
    if as_json or (context.parent and context.parent.params["as_json"]):
        compactions = [
            {
                "id": c.summary.id,
                "report": c.tally,
                "kept": [e.text for e in c.kept],
                "lost": [e.text for e in c.lost],
            }
            for c in found.compactions
        ]
        events = [reports.event_fields(event) for event in found.events if event.kind != "episode"]
        episode = next((reports.event_fields(e) for e in found.events if e.kind == "episode"), None)
        fields = {"compactions": compactions, "events": events, "episode": episode}
        say_json(reports.session_fields(found.session) | fields)
    else:
        _say_history(found)


def _say_history(found: History) -> None:
    session = found.session
    say(
        f"Session {session.id} ({session.client}) on {session.branch}, {counted(session.prompts, 'prompt')}\n"
    )
    compactions = {compaction.summary.id: compaction for compaction in found.compactions}
    for event in found.events:
        label = f"{event.id:<7} {event.kind:<10}"
        if compaction := compactions.get(event.id):
            say(f"{label} {compaction.tally} typed messages")
            for verdict, messages in (("kept", compaction.kept), ("lost", compaction.lost)):
                for message in messages:
                    say(f"{'':<19}{verdict} {message.id}: {one_line(message.text, 80)}")
        elif event.kind in USER_WORDS:
            question = f"({event.data['question']}) " if event.kind == "answer" else ""
            say(f"{label} {question}{event.text}")
        elif event.text and event.kind not in ("read", "episode"):
            result = f"{event.data['result']}: " if event.kind == "check" else ""
            say(f"{label} {result}{one_line(event.text, 120)}")
    for episode in (event for event in found.events if event.kind == "episode"):
        say(f"\nIn short ({episode.id})\n{episode.text}")
