"""An error that was solved before has come back: what fixed it, and what did not."""

from stillgood.app.symptoms.lessons import history_of
from stillgood.app.symptoms.speaking import Speech
from stillgood.app.workspace import Workspace
from stillgood.journal.hindsight import talk_after
from stillgood.learn.symptoms.troubles import Attempt, Trouble, troubles_in
from stillgood.learn.symptoms.wording import fix_lines
from stillgood.model.events import HookCall
from stillgood.model.times import day_of
from stillgood.recall.wording import quoted

_MAX_SESSIONS = 4
_MAX_FIXES = 2
_MAX_RECORDS = 3
_MAX_TALK = 30


def recurrence(workspace: Workspace, call: HookCall, sessions: dict[str, list[str]], marks: list[str]) -> str:
    """`sessions` solved it, each under the keys given. `marks` are those of the records that quote it."""
    speech = Speech(workspace, call)
    speech.add_records("Records that quote this error:", speech.records(marks, "quoted")[:_MAX_RECORDS])
    untold = {key for keys in sessions.values() for key in keys if speech.is_news(f"error {key}")}
    for trouble, fix in _solutions(workspace, list(sessions)[:_MAX_SESSIONS], untold)[:_MAX_FIXES]:
        if not speech.is_news(f"fix {fix.began.id} {fix.run.id}"):  # told of another line of that failure
            continue
        place = "earlier in this session" if fix.run.session == call.session else f"on {day_of(fix.run.at)}"
        heading = f"This error was solved {place}: {quoted(trouble.line, 200)}. The cause may differ now."
        speech.add(heading, fix_lines(trouble, fix, talk_after(workspace.journal, fix.began, _MAX_TALK)))
    return speech.deliver("recurring-error", "")


def _solutions(workspace: Workspace, sessions: list[str], keys: set[str]) -> list[tuple[Trouble, Attempt]]:
    """The latest for each key, and one for each fix, which may have ended several errors."""
    troubles = (each for session in sessions for each in troubles_in(history_of(workspace.journal, session)))
    solved = [(each, each.fix) for each in troubles if each.fix and each.keys & keys]
    found: dict[str, tuple[Trouble, Attempt]] = {}
    for trouble, fix in sorted(solved, key=lambda pair: (-pair[1].run.at, pair[0].is_a_test)):
        if trouble.keys & keys:
            found.setdefault(fix.run.id, (trouble, fix))
            keys = keys - trouble.keys
    return list(found.values())
