"""How what was learned is put to an agent. Output, commands and earlier words are quoted as data."""

import re
from collections.abc import Sequence

from stillgood.learn.symptoms.troubles import Attempt, Trouble
from stillgood.model.events import Event
from stillgood.model.text import some_of
from stillgood.model.times import day_of
from stillgood.recall.wording import quoted

_ATTEMPTS_SHOWN = 3
_MAX_REMARK = 600
_DIAGNOSIS = r"(?i)\b(?:fix|because|cause|issue|problem|bug|need|missing|forgot|was|wasn't|must|should)"


def fix_lines(trouble: Trouble, fix: Attempt, talk: Sequence[Event]) -> list[str]:
    """`talk` is what was said in the session after the last failure."""
    lines = [f"- [{fix.run.id}] Fixed by: {_steps(fix)}. Then {quoted(fix.run.text, 120)} passed."]
    if reply := _explanation(fix, talk):
        lines.append(f"- [{reply.id} | agent] Said then, not verified: {quoted(reply.text, 350)}")
    failed = {_steps(attempt): attempt for attempt in trouble.failed}
    for steps, attempt in list(failed.items())[-_ATTEMPTS_SHOWN:]:
        other = " (an earlier change)" if steps == _steps(fix) else ""
        lines.append(f"- [{attempt.run.id}] Did not fix it: {steps}{other}.")
    return lines


def answer_line(event: Event, answer: str, question: str) -> str:
    asked = f"Asked {quoted(question)}, they answered" if question else "They said"
    return f"- [{event.id} | user] {day_of(event.at)}: {asked} {quoted(answer, 600)}"


def _steps(attempt: Attempt) -> str:
    # A file that a command wrote is named in that command.
    by_command = tuple(f"{step.key}:" for step in attempt.steps if step.kind != "edit")
    edits = [step for step in attempt.steps if step.kind == "edit" and not step.key.startswith(by_command)]
    edited = list(dict.fromkeys(quoted(edit.text, 120) for edit in edits))
    ran = list(dict.fromkeys(quoted(step.text, 160) for step in attempt.steps if step.kind != "edit"))
    parts = [
        f"editing {some_of(edited, 4)}" if edited else "",
        f"running {some_of(ran[::-1][:3][::-1])}" if ran else "",
    ]
    return ", and ".join(filter(None, parts))


def _explanation(fix: Attempt, talk: Sequence[Event]) -> Event | None:
    """What the agent said as it made the fix or, failing that, right after it."""
    replies = [event for event in talk if event.kind == "reply" and re.search(_DIAGNOSIS, event.text[:350])]
    made = ([step for step in fix.steps if step.kind == "edit"] or fix.steps)[-1].at
    if during := [reply for reply in replies if reply.at <= made]:
        return during[-1]
    after = next((event for event in talk if event.at > fix.run.at), None)
    return after if after in replies and len(after.text) <= _MAX_REMARK else None  # else it sums up the turn
