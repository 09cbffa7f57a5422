"""A shell call as events: the files it read and wrote, and the command or the check that it was."""

from __future__ import annotations

import os

from stillgood.capture.redact import redact
from stillgood.capture.verdicts.detect import edits_around_checks, edits_before_checks, find_checks
from stillgood.model import paths
from stillgood.model.events import Event
from stillgood.repo.shell import Command, commands, without_heredocs
from stillgood.repo.shell_files import files_read, files_written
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
    written = files_written(parsed)
    if not any("restore" in command.words or "checkout" in command.words for command in parsed):
        return written
    from stillgood.capture.restores import files_restored

    return written + files_restored(parsed)


def _without_echoed_files(source: str, parsed: list[Command]) -> str:
    for command, following in zip(parsed, [*parsed[1:], None], strict=False):
        is_saved = any(each.writes_file for each in command.redirections) or (
            following and following.program == "tee"
        )
        if command.program in ("echo", "printf") and command.tokens[1:] and is_saved:
            first, last = command.tokens[1], command.tokens[-1]
            written = source[first.start : last.start + len(last.source)]
            source = source.replace(
                written if written.startswith(first.source) else last.source, "…".ljust(len(written)), 1
            )
    if "…" not in source:
        return source
    import re

    return re.sub("… +", "… ", source)


def _judge(script: _Script, exit_code: int | None, output: str) -> Outcome | None:
    from stillgood.capture.verdicts.judge import judge

    return judge(script.commands, output, exit_code, tasks_are_tests=not script.has_checks)


# A session runs the same few commands over and over, and reading them is most of an import's work.
_remembered_script = remembered(_Script, 1024)
_remembered_judge = remembered(_judge, 1024)


def shell_events(event: Event, cwd: str, locate: Locator) -> list[Event]:
    exit_code, output = event.data.get("exit"), event.data.get("output", "")
    is_small = len(event.text) <= _MAX_COMMAND_CHARACTERS
    script = (_remembered_script if is_small else _Script)(event.text)
    start, text = _starting_folder(cwd, script.commands), script.text
    events = []
    for kind, named in script.files.items():
        named = _expanded(named, start) if event.origin == "live" else named
        located = dict.fromkeys(filter(None, (locate(path, start) for path in named[:_MAX_FILES])))
        events += [event.derive(kind, redact(path), part=f"{kind}{n}") for n, path in enumerate(located)]
    if script.has_checks or script.ran_tests(output):
        judge = _remembered_judge if is_small and len(output) <= _MAX_COMMAND_CHARACTERS else _judge
        data = check_data(lambda shown: judge(script, exit_code, shown), output, exit_code, start, locate)
        if data["result"] == "fail" and not data["failures"]:
            data["failures"] = _complaints(output)
        if event.origin == "live":
            data["edits_first"] = edits_before_checks(script.commands)
            data["edits_around"] = edits_around_checks(script.commands)
        if event.data.get("background"):
            data |= {"result": "unknown", "summary": "started in the background"}
        return [*events, event.derive("check", text, data)]
    data = {"exit": exit_code}
    if exit_code:
        data["failures"] = _complaints(output)
    elif "git commit" in text and (subject := _subject_committed(output)):
        data["committed"] = redact(subject)[:200]  # its message was most often in a heredoc
    elif "2>&1" in event.text and (hidden := _errors_behind_a_pipe(script.commands, output)):
        data["failures"] = hidden
    return [*events, event.derive("command", text, data)] if text.strip() else events


def _subject_committed(output: str) -> str:
    import re

    made = re.search(r"(?m)^\[.+ [0-9a-f]{7,}\] (.+)", output)
    return made[1] if made else ""


def _complaints(output: str) -> list[str]:
    from stillgood.capture.complaints import complaints

    return complaints(redact(output))


def _errors_behind_a_pipe(parsed: list[Command], output: str) -> list[str]:
    """`program 2>&1 | tail` exits 0 whatever became of the program."""
    sources = [parsed[n - 1] for n in range(1, len(parsed)) if parsed[n].joint == "|" != parsed[n - 1].joint]
    only_shows = (each.program in _SHOWING or "logs" in each.words for each in sources)
    if all(only_shows) or not any(cue in output for cue in _ERROR_CUES):
        return []
    from stillgood.capture.verdicts.output import error_lines

    return error_lines(redact(output))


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
    if outcome.failures and (redacted := redact(output)) != output:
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
