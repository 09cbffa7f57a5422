"""brief and sessions."""

import click

from stillgood.app import reports
from stillgood.app.config import MIN_BUDGET
from stillgood.app.sessions import briefing
from stillgood.app.sessions.catching_up import catch_up_on_branch
from stillgood.app.sessions.listing import History, history
from stillgood.cli.context import open_with_journal, open_workspace
from stillgood.cli.terminal import json_option, report, say, say_json, say_table
from stillgood.journal.learning import TELLING
from stillgood.model.events import USER_WORDS, Event
from stillgood.model.text import counted, one_line, tokens
from stillgood.model.times import minute_of
from stillgood.recall.brief import session_brief


@click.command()
@click.option(
    "--budget", type=click.IntRange(min=MIN_BUDGET), metavar="N", help="In tokens. Default: the config's."
)
@json_option
def brief(budget: int | None, as_json: bool) -> None:
    """Show what the next session will be told."""
    workspace = open_workspace()
    catch_up_on_branch(workspace)
    delivery = session_brief(briefing.at_start(workspace), budget or workspace.config.budget)
    fields = {"text": delivery.text, "tokens": tokens(delivery.text), "omitted": delivery.omitted}
    report(as_json, fields, delivery.text)


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def sessions(context: click.Context, as_json: bool) -> None:
    """List the sessions in the journal, latest first."""
    if context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"as_json": as_json}}
        return
    found = open_with_journal().journal.sessions()
    if as_json:
        say_json([reports.session_fields(session) for session in found])
    elif found:
        rows = [(s.id, s.client, s.branch, str(s.prompts), minute_of(s.ended)) for s in found]
        say_table([("ID", "CLIENT", "BRANCH", "PROMPTS", "LAST ACTIVE"), *rows])
    else:
        say("No sessions yet.")


@sessions.command("show")
@click.argument("name", metavar="ID")
@json_option
def show_session(name: str, as_json: bool) -> None:
    """Show a session: your messages in full, and what each compaction lost."""
    found = history(open_with_journal(), name)
    if as_json:
        say_json(_history_fields(found))
    else:
        _say_history(found)


def _history_fields(found: History) -> dict[str, object]:
    episodes = (event for event in found.events if event.kind == "episode")
    return reports.session_fields(found.session) | {
        "compactions": [
            {
                "id": compaction.summary.id,
                "report": compaction.tally,
                "kept": [message.text for message in compaction.kept],
                "lost": [message.text for message in compaction.lost],
            }
            for compaction in found.compactions
        ],
        "events": [reports.event_fields(event) for event in found.events if event.kind != "episode"],
        "episode": next(map(reports.event_fields, episodes), None),
    }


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
        say(f"\nIn short ({episode.id}){_extent(episode, found)}\n{episode.text}")


def _extent(episode: Event, found: History) -> str:
    """An episode is renewed at a pause, which a session that is running or was killed has not reached."""
    through = episode.data.get("through")
    is_behind = through and any(e.number > through and e.kind in TELLING for e in found.events)
    return f", only as far as e{through}" if is_behind else ""
