"""An edit has undone a fix, or returned to a dead end. It is said, not denied: the edit may well be right."""

from collections.abc import Iterator

from stillgood.app.records.standing import standing
from stillgood.app.symptoms.lessons import history_of
from stillgood.app.symptoms.speaking import Speech
from stillgood.app.workspace import Workspace
from stillgood.capture.lines import Change
from stillgood.journal.hindsight import talk_after
from stillgood.learn.symptoms.reversals import Lesson, lessons_of, repeats, undoes, was_taken_back
from stillgood.learn.symptoms.troubles import troubles_in
from stillgood.learn.symptoms.wording import fix_lines
from stillgood.model.events import Event, HookCall
from stillgood.model.times import day_of
from stillgood.recall.wording import quoted
from stillgood.records.touch_table import id_in

_MAX_SESSIONS = 4
_MAX_TALK = 30
_IF_MEANT = "If you mean it, carry on; otherwise take it back."


def warning(workspace: Workspace, call: HookCall, edit: Event, sessions: list[str], marks: list[str]) -> str:
    speech, path = Speech(workspace, call), edit.text
    records = speech.records([mark for mark in marks if not _is_intact(workspace, mark)], "against")
    fixes, dead_ends = ([record for record in records if record.kind == kind] for kind in ("fix", "dead-end"))
    speech.add_records(f"This edit to {path} may undo a recorded fix. {_IF_MEANT}", fixes)
    speech.add_records(f"This edit to {path} returns to a recorded dead end. {_IF_MEANT}", dead_ends)

    change = call.changes.get(path)
    found = _contradicted(workspace, edit, change, sessions[:_MAX_SESSIONS]) if change else ()
    lesson = max(found, key=lambda each: each.attempt.run.at, default=None)
    if lesson and speech.is_news(f"against {lesson.attempt.run.id} {path}"):
        speech.add(*_said_of(workspace, lesson))
    is_undoing = fixes or (lesson and lesson.is_a_fix)
    return speech.deliver("undone-fix" if is_undoing else "dead-end", path)


def _is_intact(workspace: Workspace, mark: str) -> bool:
    """A fix's lines change when a formatter wraps them, but its standing goes by syntax."""
    record = workspace.catalog.get(id_in(mark))
    return record is not None and record.kind == "fix" and standing(workspace, record).state == "holds"


def _contradicted(workspace: Workspace, edit: Event, change: Change, sessions: list[str]) -> Iterator[Lesson]:
    for session in sessions:
        history = [event for event in history_of(workspace.journal, session) if event.at < edit.at]
        lessons = [lesson for lesson in lessons_of(troubles_in(history)) if lesson.path == edit.text]
        for lesson in lessons:
            if lesson.is_a_fix:
                is_against = undoes(change, lesson.patch)
            else:
                is_against = repeats(change, lesson.patch) and was_taken_back(lesson, history)
            if is_against:
                yield lesson


def _said_of(workspace: Workspace, lesson: Lesson) -> tuple[str, list[str]]:
    trouble, run, fix = lesson.trouble, lesson.attempt.run, lesson.trouble.fix
    lines = fix_lines(trouble, fix, talk_after(workspace.journal, fix.began, _MAX_TALK)) if fix else []
    if lesson.is_a_fix:
        heading = f"This edit to {lesson.path} undoes a fix of {day_of(run.at)}. {_IF_MEANT}"
        return heading, [f"- [{trouble.runs[0].id}] The error was: {quoted(trouble.line, 200)}", *lines[:2]]
    heading = f"This edit to {lesson.path} returns to a dead end of {day_of(run.at)}. {_IF_MEANT}"
    outcome = (
        f"- [{run.id}] The same change was tried and taken back. It still gave {quoted(trouble.line, 200)}"
    )
    return heading, [outcome, *lines[:1]]
