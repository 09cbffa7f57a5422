"""The trailers that tie a commit to a task and its steps."""

import re
from collections.abc import Sequence

TASK, STEP = "Task", "Task-Step"

# A squash indents, quotes or lists the messages that it joins, so a trailer may be anywhere.
_TRAILER = re.compile(
    rf"(?im)^[ \t>*-]*+(?:{TASK}: *+(?P<task>[\w.-]++)|{STEP}: *+(?P<steps>[\w., -]++))[ \t\r]*+$"
)


def trailers_for(task: str, steps: Sequence[str]) -> list[str]:
    return [f"{TASK}: {task}", *(f"{STEP}: {step}" for step in steps)]


def tasks_in(message: str) -> dict[str, tuple[str, ...]]:
    """Each task that a message names, with its steps. A step belongs to the task above it."""
    found: dict[str, tuple[str, ...]] = {}
    task = ""
    for trailer in _TRAILER.finditer(message.partition("\n")[2]):
        task = trailer["task"] or task
        if task:
            steps = (trailer["steps"] or "").replace(",", " ").split()
            found[task] = tuple(dict.fromkeys([*found.get(task, ()), *steps]))
    return found
