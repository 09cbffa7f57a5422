"""How much of what a command printed is left after its pipes and redirections."""

from enum import IntEnum

from stillgood.repo.shell import Command, Group, Redirection, Step
from stillgood.repo.shell.state import join_path
from stillgood.repo.shell_files import files_read


class View(IntEnum):
    NOTHING = 0  # hidden, or rewritten beyond trust
    LINES = 1  # some lines, each of them intact
    ENDING = 2
    WHOLE = 3


_VIEW_THROUGH = {
    **dict.fromkeys(("cat", "tee"), View.WHOLE),
    "tail": View.ENDING,
    **dict.fromkeys(("head", "grep", "egrep", "rg", "sort", "uniq"), View.LINES),
}
# `grep -o` and `tail -c` can turn "1 failed, 2 passed" into "2 passed".
_CUTS_WITHIN_LINES = {"grep": "o", "egrep": "o", "rg": "or", "head": "c", "tail": "c"}
# Clients trim blank lines from both ends, so a cut output can be this much shorter than its limit.
_TRIMMED_LINES = {"head": 4, "tail": 1}
_MAX_FILTERS = 10
_MAX_COMMANDS_TO_READER = 20


def view_of(command: Command, commands: list[Command], line_count: int) -> View:
    filters, last_stop = _route(command)
    if log := _log_file(last_stop):
        # A log that is appended to also holds the verdicts of earlier runs.
        reader = None if ">>" in log.operator else _reader(log.target.text, command, commands)
        if reader is None:
            return View.NOTHING
        onward, last_stop = _route(reader)
        filters += reader, *onward
    if not (isinstance(last_stop, Group) and last_stop.kind == "sequence") or _is_diverted(last_stop):
        return View.NOTHING
    cutting = [step for step in filters if _view_through(step) < View.WHOLE]
    if len(cutting) == 1 and line_count < _uncut_below(cutting[0]):
        cutting = []
    return min([View.LINES if _may_end_unseen(command) else View.WHOLE, *map(_view_through, cutting)])


def _route(step: Step) -> tuple[list[Step], Step]:
    """The filters that a step's output passes, and where it ends: at the script itself, if it is shown."""
    filters: list[Step] = []
    while step.parent and not _is_diverted(step) and len(filters) < _MAX_FILTERS:
        parent, steps = step.parent, step.parent.steps
        following = steps[steps.index(step) + 1 :][:1]
        if following and following[0].joint == "|":
            step = following[0]
            filters.append(step)
        else:
            step = parent
    return filters, step


def _is_diverted(step: Step) -> bool:
    return step.background or _log_file(step) is not None


def _log_file(step: Step) -> Redirection | None:
    return next((r for r in step.redirections if r.writes_file and r.descriptor != "2"), None)


def _reader(log: str, writer: Command, commands: list[Command]) -> Command | None:
    path = join_path(writer.directory, log)
    following = commands.index(writer) + 1
    later = commands[following : following + _MAX_COMMANDS_TO_READER]
    return None if writer.background else next((c for c in later if path in files_read([c])), None)


def _may_end_unseen(command: Command) -> bool:
    """A timeout stops a run without a word, and a runner's last complaint may go to a discarded stderr."""
    hides_stderr = any(r.writes_file and r.descriptor == "2" for r in command.redirections)
    return hides_stderr or any(word.endswith("timeout") for word in command.wrappers)


def _view_through(step: Step) -> View:
    if not isinstance(step, Command):
        return View.NOTHING
    flags = "".join(word for word in step.words if word.startswith("-") and not word.startswith("--"))
    if "--only-matching" in step.words or set(flags) & set(_CUTS_WITHIN_LINES.get(step.program, "")):
        return View.NOTHING
    return _VIEW_THROUGH.get(step.program, View.NOTHING)


def _uncut_below(step: Step) -> int:
    """An output with fewer lines than this lost none to the filter."""
    if not isinstance(step, Command) or step.program not in _TRIMMED_LINES or not _view_through(step):
        return 0
    options = [word for word in step.words[1:] if word != "-n"]
    count = options[0].removeprefix("-n") if options else "10"
    # `head -5` is five lines, but `head -n -5` is all but five.
    count = count if "-n" in step.words else count.removeprefix("-")
    return int(count) - _TRIMMED_LINES[step.program] if count.isdecimal() and len(count) < 10 else 0
