"""What shells, task runners and clients say about a run, whatever was being run."""

import re
from collections.abc import Iterator
from itertools import islice

from stillgood.capture.verdicts.output import Output, excerpt

_NOT_STARTED = (
    r"(?:\S*sh|\(eval\)|make(?:\[\d+\])?|env|timeout|source):.{0,300}"
    r"(?:not found|[Nn]o such file or directory|[Pp]ermission denied|can't cd|[Nn]ot a directory)"
    r"|cd: |\S*python[\d.]*(?:\.exe)?: (?:No module named|can't open file)|error: Failed to spawn"
    r"|.{0,200}(?:executable file not found in|is not recognized as )"
    r"|.{0,20}(?:Missing script|Command \".{1,100}\" not found|no test specified)"
    r"|.{0,20}could not determine executable"
    r"|make: \*\*\* No (?:rule to make target|targets)(?!.*needed by)|error: [Jj]ustfile does not contain"
    r"|mise ERROR no task|task: Task .{1,100} does not exist"
    r"|Don't know how to build task|Task '.{1,100}' not found"
    r"|ERROR: (?:usage: |(?:file or directory )?not found: )"
    r"|bundler: command not found|error: no such command"
)
_STILL_RUNNING = ("Command running in background with ID", "Command was manually backgrounded")
_INTERRUPTED = (
    "The user doesn't want to proceed with this tool use",
    "[Request interrupted by user",
    "Command timed out after",
    "! KeyboardInterrupt !",
)
_CUT_MARKERS = (
    "characters truncated]",
    "lines truncated]",
    " tokens truncated",
    " chars truncated",
    "<persisted-output>",
    "[output truncated",
    "[Output truncated",
)
# Claude Code cuts a successful command's output here, and leaves no mark.
_SILENT_CUT = range(29_900, 30_001)

# How each task runner says that a task failed: its programs, a cue, and the line.
_TASK_FAILURES = (
    ("make gmake", "*** [", r"g?make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?(?P<task>\S+)\] Error"),
    ("just", "ecipe `", r"error: [Rr]ecipe `(?P<task>[^`\n]+)` failed"),
    ("mise", "task failed", r"\[(?P<task>\S+)\] ERROR task failed"),
    ("task", "Failed to run task", r'task: Failed to run task "(?P<task>[^"\n]+)"'),
    ("npm", "Lifecycle script", r"npm (?:error|ERR!) Lifecycle script `(?P<task>[^`\n]+)` failed"),
    ("bun", "error: script", r'error: script "(?P<task>[^"\n]+)" exited'),
    ("pnpm", "ELIFECYCLE", r"\W{0,2}ELIFECYCLE\b"),
    ("yarn", "Command failed with", r"error Command failed with exit code"),
    ("turbo", "run failed", r" ?ERROR +run failed"),
    ("rake", "rake aborted!", r"rake aborted!"),
    ("nox", "nox > ", r"nox > (?:Session|\*) .{1,100} failed"),
    ("mvn mvnw", "[ERROR] Failed", r"\[ERROR\] Failed to execute goal"),
    ("mvn mvnw", "BUILD FAILURE", r"\[INFO\] BUILD FAILURE"),
    ("gradle gradlew", "BUILD FAILED", r"BUILD FAILED"),
)


def why_not_started(output: Output) -> str | None:
    return next(map(excerpt, output.lines(_NOT_STARTED)), None)


def is_still_running(output: Output) -> bool:
    return output.text.startswith(_STILL_RUNNING, 1)


def was_interrupted(output: Output) -> bool:
    return output.mentions(_INTERRUPTED)


def was_cut_by_client(raw_output: str) -> bool:
    return len(raw_output) in _SILENT_CUT or any(marker in raw_output for marker in _CUT_MARKERS)


def task_failures(output: Output) -> Iterator[tuple[list[str], re.Match[str]]]:
    """Lines that report a failed task, each with the programs that print it."""
    for programs, cue, pattern in _TASK_FAILURES:
        if cue in output.text:
            for line in islice(output.lines(pattern), 20):
                yield programs.split(), line
