"""Reads a command's words as a runner and its arguments."""

from __future__ import annotations

from stillgood.capture.verdicts import task_names
from stillgood.capture.verdicts.runners import RUNNERS, SCRIPT, TAKE_MANY_TASKS, TASK_RUNNERS, Runner
from stillgood.repo.shell import Command
from stillgood.repo.shell.syntax import program_name

_INTERPRETERS = frozenset(("python", "py", "pypy", "coverage", "bash", "sh", "zsh", "pwsh", "ruby"))
_PACKAGE_MANAGERS = frozenset(("npm", "pnpm", "yarn", "bun"))
_SCRIPT_SUFFIXES = (".sh", ".bash", ".ps1", ".py", ".rb")
_RUN_VERBS = ("run", "run-script", "r")
_RUNS_PROJECT_TASKS = frozenset(("hatch", "pdm", "pixi", "rye"))
_DEFAULT_TASKS = {"make": "build", "gmake": "build", "rake": "test"}
_BUILT_INS = {
    ("npm", "t"): "test",
    ("pnpm", "t"): "test",
    ("npm", "ci"): "install",
    ("pnpm", "ci"): "install",
    ("bun", "ci"): "install",
    ("mvn", "install"): "build",
    ("mvn", "verify"): "test",
    ("mvn", "test-compile"): "build",
    ("gradle", "check"): "test",
    ("gradle", "compileTestJava"): "build",
    ("gradle", "compileTestKotlin"): "build",
    ("gradle", "testClasses"): "build",
}


class Invocation:
    """`name` is a key of the runner tables, or a script's name. `tasks` is empty unless tasks are run."""

    __slots__ = ("name", "operands", "options", "runner", "tasks")

    def __init__(self, name: str, runner: Runner, arguments: list[str]) -> None:
        self.name = name
        self.runner = runner
        self.tasks: list[str] = []
        self.options: set[str] = set()
        self.operands: list[str] = []
        taking_value = runner.valued.split()
        is_value = False
        for argument in arguments:
            if argument.startswith("-"):
                self.options.add(argument.partition("=")[0])
            elif not is_value:
                self.operands.append(argument)
            is_value = argument in taking_value

    def has(self, options: str) -> bool:
        """Whether any of these options is given, or is the first operand."""
        return not self.options.union(self.operands[:1]).isdisjoint(options.split())


def real_program(command: Command) -> tuple[str, list[str]]:
    """The program and its arguments, looking through `python -m`, `bash script` and `yarn jest`."""
    program, arguments = command.program.partition("@")[0], command.words[1:]
    while program.rstrip("0123456789.") in _INTERPRETERS and (index := _script_index(arguments)) is not None:
        program, arguments = program_name(arguments[index]), arguments[index + 1 :]
    if program in _PACKAGE_MANAGERS and program != "npm" and arguments and arguments[0] in RUNNERS:
        return arguments[0], arguments[1:]
    return program, arguments


def invocation_of(command: Command) -> Invocation | None:
    program, arguments = real_program(command)
    if program == "cargo" and arguments and arguments[0].startswith("+"):
        arguments = arguments[1:]  # a toolchain
    for depth in (2, 1, 0):
        name = " ".join([program, *arguments[:depth]])
        if name in RUNNERS:
            return Invocation(name, RUNNERS[name], arguments[depth:])
    if program in TASK_RUNNERS:
        return _task_invocation(program, arguments)
    if _is_project_script(command, program):
        return _script_invocation(program, arguments)
    return None


def _script_invocation(program: str, arguments: list[str]) -> Invocation:
    invocation = Invocation(program, SCRIPT, arguments)
    name = program.rpartition(".")[0] or program
    # `test_login.py` is a test, but `build_index.py` and `check_user.py` are just programs.
    if task_names.kind_of(name) == "test" or not task_names.narrows(name):
        invocation.tasks = [name]
    return invocation


def _script_index(arguments: list[str]) -> int | None:
    """Where an interpreter's arguments name the script or module to run."""
    for index, argument in enumerate(arguments):
        if argument in ("-", "-c", "-n"):
            return None
        is_value = index > 0 and arguments[index - 1] in ("-W", "-X", "-I", "-r", "--source")
        if not (argument.startswith("-") or argument == "run" or is_value):
            return index
    return None


def _is_project_script(command: Command, program: str) -> bool:
    if program.endswith(_SCRIPT_SUFFIXES) or not _RUNS_PROJECT_TASKS.isdisjoint(command.wrappers):
        return True
    # `script/test` is the project's; `test` and `/usr/bin/test` are the system's.
    return bool(program) and "/" in command.words[0][1:] and not command.words[0].startswith("/")


def _task_invocation(program: str, arguments: list[str]) -> Invocation:
    invocation = Invocation(program, TASK_RUNNERS[program], arguments)
    own = arguments[: arguments.index("--")] if "--" in arguments else arguments
    filters = invocation.runner.filters.split()
    values = {own[index + 1] for index, option in enumerate(own[:-1]) if option in filters}
    candidates = set(own).difference(values, _RUN_VERBS, ["workspace"])
    names = [
        word for word in invocation.operands if word in candidates and "=" not in word and not word.isdigit()
    ]
    tasks = names if program in TAKE_MANY_TASKS else names[:1]
    not_arguments = {*tasks, *_RUN_VERBS}
    invocation.operands = [
        word for word in invocation.operands if word not in not_arguments and not word.isdigit()
    ]
    invocation.tasks = [_usual_name(program, task, arguments) for task in tasks]
    if not tasks and program in _DEFAULT_TASKS:
        invocation.tasks = [_DEFAULT_TASKS[program]]
    return invocation


def _usual_name(program: str, task: str, arguments: list[str]) -> str:
    """What a built-in command amounts to, where its own name would mislead."""
    if "run" in arguments:
        return task
    return _BUILT_INS.get((program.removesuffix("w"), task), task)
