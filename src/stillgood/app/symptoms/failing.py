"""After a command or check: whether its error was solved before, or whether it has just solved one."""

from __future__ import annotations

from stillgood.app.hooks.containing import Contained
from stillgood.learn.symptoms.runs import has_failed, has_passed, plain_command, repeated_commands
from stillgood.system import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace
    from stillgood.model.events import Event, HookCall

TROUBLED = "troubled"  # the mark of a session in which something has failed
_PREPARED = "tables prepared"


def prepare_tables(workspace: Workspace, call: HookCall) -> None:
    """At a start or a pause, when the journal is open anyway."""
    from stillgood.app.symptoms.lessons import learn_lessons
    from stillgood.app.symptoms.watchlist import Watchlist

    with Contained(workspace):
        learn_lessons(workspace)
        Watchlist(workspace, finish=True)
        workspace.store.running(call.session).claim(_PREPARED)


def about_runs(workspace: Workspace, call: HookCall, runs: list[Event]) -> str:
    running, due = workspace.store.running(call.session), f"recurrence {call.agent}"
    for run in runs:
        if has_passed(run) and TROUBLED in running:
            _learn_from(workspace, call, run)
        elif has_failed(run) and run.data.get("failures") and (known := _look_up(workspace, call, run)):
            running.put(due, quick_json.dumps(known))
    # Cursor drops what is said after a failure, so it may have waited for this call.
    if not call.may_tell or due not in running or not (stored := running.take(due)):
        return ""
    from stillgood.app.symptoms.recurring import recurrence

    return recurrence(workspace, call, *quick_json.loads(stored))


def _learn_from(workspace: Workspace, call: HookCall, run: Event) -> None:
    """What failed may have passed now. The lesson is needed from the very next call on."""
    running = workspace.store.running(call.session)
    names = repeated_commands(run) + (["check"] if run.kind == "check" else [])
    if failing := [f"failing {name}" for name in names if f"failing {name}" in running]:
        from stillgood.app.symptoms.lessons import learn_lessons

        # A passing check need not be the one that failed.
        if call.session not in learn_lessons(workspace) or run.kind != "check":
            for name in failing:
                running.discard(name)


def _look_up(
    workspace: Workspace, call: HookCall, run: Event
) -> tuple[dict[str, list[str]], list[str]] | None:
    """The sessions that solved the error, each with the keys that match, and the records that quote it."""
    from stillgood.app.symptoms.watchlist import Watchlist
    from stillgood.journal.lesson_table import LessonTable
    from stillgood.learn.symptoms.errors import Failure

    running, window = workspace.store.running(call.session), workspace.store.window(call.session, call.agent)
    for name in (TROUBLED, f"failing {plain_command(run.text)}", f"failing {run.kind}"):
        running.claim(name)
    if _PREPARED not in running:
        prepare_tables(workspace, call)
    failure, table = Failure(run.data["failures"]), LessonTable(workspace.store.folder)
    sessions: dict[str, list[str]] = {}
    for key in (key for key in sorted(failure.keys) if f"error {key}" not in window):
        for session, _ in table.find(key):
            sessions.setdefault(session, []).append(key)
    marks = []
    if rows := Watchlist(workspace).rows("error"):
        from stillgood.learn.symptoms.quotations import quoting

        marks = [mark for mark in quoting(rows, failure) if f"quoted {mark}" not in window]
    return (sessions, marks) if sessions or marks else None
