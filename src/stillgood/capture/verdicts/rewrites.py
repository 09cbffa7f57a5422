"""Commands that change the files a check would look at."""

from __future__ import annotations

from stillgood.capture.verdicts import task_names
from stillgood.capture.verdicts.invocation import invocation_of, real_program
from stillgood.repo.shell import Command
from stillgood.repo.shell_files import files_written

# Each program, with the arguments of which one makes it rewrite files. With none listed, it always does.
_REWRITERS = {
    **dict.fromkeys(("black", "isort", "rustfmt", "patch", "autopep8", "pyupgrade"), ""),
    **dict.fromkeys(("gofmt", "goimports", "gofumpt", "prettier", "shfmt"), "-w --write"),
    **dict.fromkeys(("rubocop", "standardrb"), "-a -A -x --autocorrect --autocorrect-all --fix"),
    **dict.fromkeys(("eslint", "oxlint", "biome", "golangci-lint"), "--fix --write fmt"),
    **dict.fromkeys(("jest", "vitest"), "-u --updateSnapshot --update"),
    "ruff": "format --fix --fix-only",
    "go": "fmt generate tidy get fix",
    "cargo": "fmt fix --fix add remove update",
    "dotnet": "format",
    "deno": "fmt",
}
_ONLY_REPORTS = frozenset(("--check", "--check-only", "--diff", "--dry-run", "--verify-no-changes"))
_GIT_REWRITERS = {
    *("checkout", "switch", "restore", "reset", "stash", "clean"),
    *("am", "apply", "cherry-pick", "merge", "pull", "rebase", "revert"),
}
_RUNS_HEREDOC = frozenset(("python", "node", "ruby", "perl", "bash", "sh", "ed", "apply_patch"))
_SCRATCH_FOLDERS = ("/tmp/", "/var/tmp/", "/var/folders/", "/private/")
_SCRATCH_SUFFIXES = (".log", ".out")


def writes_project_files(command: Command) -> bool:
    paths = files_written([command])
    return any(not (path.startswith(_SCRATCH_FOLDERS) or path.endswith(_SCRATCH_SUFFIXES)) for path in paths)


def is_rewriting_tool(command: Command) -> bool:
    """Whether the program changes files that the command line does not name as its output."""
    program, arguments = real_program(command)
    if program == "git":
        return _git_rewrites(arguments)
    if program in _REWRITERS:
        triggers = _REWRITERS[program].split()
        is_triggered = not triggers or any(trigger in arguments for trigger in triggers)
        return is_triggered and _ONLY_REPORTS.isdisjoint(arguments)
    if any(redirection.operator in ("<<", "<<-") for redirection in command.redirections):
        return program.rstrip("0123456789.") in _RUNS_HEREDOC
    invocation = invocation_of(command)
    if invocation is None:
        return False
    return "--fix" in invocation.options or any(map(task_names.rewrites, invocation.tasks))


def _git_rewrites(arguments: list[str]) -> bool:
    while arguments[:1] in (["-C"], ["-c"]):
        arguments = arguments[2:]
    if not arguments or arguments[:2] in (["stash", "list"], ["stash", "show"]):
        return False
    only_names_a_branch = len(arguments) == 3 and arguments[1] in ("-b", "-c")
    return arguments[0] in _GIT_REWRITERS and not only_names_a_branch
