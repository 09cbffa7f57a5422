"""A shell call as events: the files it read and wrote, and the command or the check that it was."""

from __future__ import annotations

import os

from stillgood.capture.intake import is_work
from stillgood.capture.redact import redact
from stillgood.capture.verdicts.detect import edits_around_checks, edits_before_checks, find_checks
from stillgood.model import paths
from stillgood.model.events import Event
from stillgood.repo.shell import Command, commands, without_heredocs
from stillgood.repo.shell.syntax import replaced
from stillgood.repo.shell_files import files_read, files_restored, files_written
from stillgood.system.caching import remembered

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from stillgood.capture.intake import Locator
    from stillgood.capture.verdicts.judge import Outcome

_MAX_COMMAND_CHARACTERS = 2000
_MAX_FILES = 50
_TEST_TALLY = r"\b\d+ (?:passed|passing|failed|failing)\b|[#ℹ] (?:pass|fail) \d"
# An error in the output of these is quoted from elsewhere.
_SHOWING = ("cat", "head", "tail", "grep", "rg", "sed", "awk", "diff", "echo", "git", "gh", "journalctl")
_ERROR_CUES = (
    "rror",
    "ERR",
    "Exception",
    "fatal",
    "panic",
    "***",
    "not found",
    "o such",
    "denied",
    "refused",
)


class _Script:
    """What a script's text alone tells."""

    def __init__(self, source: str) -> None:
        self.commands = commands(source)
        self.text = command_text(_without_echoed_files(source, self.commands))
        self.files = {"read": files_read(self.commands), "edit": files_edited(self.commands)}
        self.has_checks = bool(find_checks(self.commands))

    def ran_tests(self, output: str) -> bool:
        """For a task whose name does not give it away, such as `npm run unit`."""
        if not (("pass" in output or "fail" in output) and find_checks(self.commands, tasks_are_tests=True)):
            return False
        import re

        return bool(re.search(_TEST_TALLY, output[-2000:]))


def files_edited(parsed: list[Command]) -> list[str]:
    return files_written(parsed) + files_restored(parsed)


def _without_echoed_files(source: str, parsed: list[Command]) -> str:
    """What `echo` and `printf` put into a file is its content."""
    before_tee = {parsed[n - 1] for n in range(1, len(parsed)) if parsed[n].program == "tee"}
    echoes = (command for command in parsed if command.program in ("echo", "printf") and command.tokens[1:])
    saved = [echo for echo in echoes if echo in before_tee or any(r.writes_file for r in echo.redirections)]
    return replaced(source, [(*span, "…") for echo in saved if (span := _span_of_arguments(echo, source))])


def _span_of_arguments(command: Command, source: str) -> tuple[int, int] | None:
    name, first, last = command.tokens[0], command.tokens[1], command.tokens[-1]
    if all(source.startswith(word.source, word.start) for word in (name, first, last)):
        return first.start, last.start + len(last.source)
    # Inside `bash -c`, a word's place counts from the start of the inner script.
    written = " ".join(word.source for word in command.tokens)
    start = source.find(written, name.start)
    return (start + len(name.source) + 1, start + len(written)) if start >= 0 else None


def _judge(script: _Script, exit_code: int | None, output: str) -> Outcome | None:
    from stillgood.capture.verdicts.judge import judge

    return judge(script.commands, output, exit_code, tasks_are_tests=not script.has_checks)


# A session runs the same few commands over and over, and reading them is most of an import's work.
_remembered_script = remembered(_Script, 1024)
_remembered_judge = remembered(_judge, 1024)


def shell_events(event: Event, cwd: str, locate: Locator) -> list[Event]:
    is_small = len(event.text) <= _MAX_COMMAND_CHARACTERS
    script = (_remembered_script if is_small else _Script)(event.text)
    start = _starting_folder(cwd, script.commands)
    events = []
    for kind, named in script.files.items():
        named = _expanded(named, start) if event.origin == "live" else named
        located = dict.fromkeys(locate(path, start) for path in named[:_MAX_FILES])
        kept = enumerate(path for path in located if path and is_work(path))
        events += [event.derive(kind, redact(path), part=f"{kind}{n}") for n, path in kept]
    if script.has_checks or script.ran_tests(event.data.get("output", "")):
        events.append(event.derive("check", script.text, _about_check(event, script, start, locate)))
    elif script.text.strip():
        events.append(event.derive("command", script.text, _about_command(event, script)))
    return events


def _about_check(event: Event, script: _Script, start: str, locate: Locator) -> dict[str, Any]:
    exit_code, output = event.data.get("exit"), event.data.get("output", "")
    is_small = max(len(event.text), len(output)) <= _MAX_COMMAND_CHARACTERS
    judge = _remembered_judge if is_small else _judge
    data = check_data(lambda shown: judge(script, exit_code, shown), output, exit_code, start, locate)
    if data["result"] == "fail" and not data["failures"]:
        data["failures"] = _complaints(output)
    if event.origin == "live":
        data["edits_first"] = edits_before_checks(script.commands)
        data["edits_around"] = edits_around_checks(script.commands)
    if event.data.get("background"):
        data |= {"result": "unknown", "summary": "started in the background"}
    return data


def _about_command(event: Event, script: _Script) -> dict[str, Any]:
    exit_code, output = event.data.get("exit"), event.data.get("output", "")
    data = {"exit": exit_code}
    if exit_code:
        data["failures"] = _complaints(output)
    elif "git commit" in script.text and (subject := _subject_committed(output)):
        data["committed"] = redact(subject)[:200]  # its message was most often in a heredoc
    elif "2>&1" in event.text and (hidden := _errors_behind_a_pipe(script.commands, output)):
        data["failures"] = hidden
    return data


def _subject_committed(output: str) -> str:
    import re

    made = re.search(r"(?m)^\[.+ [0-9a-f]{7,}\] ([^\r\n]+)", output)
    return made[1] if made else ""


def _redacted(output: str) -> str:
    """Made plain first: a colour code beside a secret would hide it from the patterns."""
    from stillgood.capture.verdicts.output import plain

    return redact(plain(output))


def _complaints(output: str) -> list[str]:
    from stillgood.capture.complaints import complaints

    return complaints(_redacted(output))


def _errors_behind_a_pipe(parsed: list[Command], output: str) -> list[str]:
    """`program 2>&1 | tail` exits 0 whatever became of the program."""
    sources = [parsed[n - 1] for n in range(1, len(parsed)) if parsed[n].joint == "|" != parsed[n - 1].joint]
    only_shows = (each.program in _SHOWING or "logs" in each.words for each in sources)
    if all(only_shows) or not any(cue in output for cue in _ERROR_CUES):
        return []
    from stillgood.capture.verdicts.output import error_lines

    return error_lines(_redacted(output))


def _expanded(named: list[str], start: str) -> list[str]:
    if not any(map(paths.is_glob, named)):
        return named
    from glob import iglob
    from itertools import islice

    found = (
        islice(iglob(paths.join(start, name)), _MAX_FILES) if paths.is_glob(name) else [name]
        for name in named
    )
    return [path for matches in found for path in matches]


def command_text(script: str) -> str:
    return redact(without_heredocs(script))[:_MAX_COMMAND_CHARACTERS]


def check_data(
    judge: Callable[[str], Outcome | None], output: str, exit_code: int | None, start: str, locate: Locator
) -> dict[str, Any]:
    outcome = shown = judge(output)
    assert outcome is not None, "the caller found a check"
    # The verdict needs the whole output, but a line must be redacted before it is cut short.
    if outcome.failures and (redacted := _redacted(output)) != output:
        shown = judge(redacted)
    shown = shown or outcome
    return {
        "result": outcome.result,
        "exit": exit_code,
        "summary": redact(shown.summary if shown.result == outcome.result else ""),
        "failures": shown.failures,
        "parts": _parts(outcome, start, locate),
    }


def _parts(outcome: Outcome, start: str, locate: Locator) -> list[dict[str, Any]]:
    return [
        {
            "kind": check.kind,
            "runner": check.invocation.name,
            "command": command_text(check.command),
            "directory": locate(check.directory or ".", start),
            "filtered": check.filtered,
            "result": result,
        }
        for check, result in outcome.checks
    ]


def _starting_folder(cwd: str, parsed: list[Command]) -> str:
    """Afterwards the client reports the folder that the script ended in; undo its `cd` where that shows."""
    moved = paths.normal(parsed[-1].directory) if parsed else ""
    cwd = paths.normal(cwd) if moved else cwd
    if moved and cwd.endswith(f"/{moved}") and not os.path.isdir(f"{cwd}/{moved}"):
        return cwd.removesuffix(f"/{moved}")
    return cwd
