"""How each runner is told which script to run."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple


class Runner(NamedTuple):
    kinds: tuple[str, ...]  # of the manifests that define its scripts
    noun: str = "script"
    verbs: str = ""  # subcommands that a script's name follows
    builtins: str | None = None  # None if a script needs a verb; otherwise the words that are not scripts
    valued: str = ""  # options that take a value
    runs_programs: bool = False  # a dependency's program may stand where a script does
    takes_many: bool = False


class Call(NamedTuple):
    runner: Runner
    script: str
    position: int  # of the script among the command's words
    directory: str  # where an option sends the runner


_PACKAGE_MANAGER = (
    "add audit bin cache ci config create dedupe dlx exec help i info init install link list login logout ls "
    "outdated pack patch patch-commit pm publish rebuild remove rm un uninstall unlink up update upgrade "
    "version view why"
)
_PNPM = (
    "approve-builds deploy doctor env fetch ignored-builds import install-test licenses patch-remove prune "
    "recursive root self-update setup store t"
)
_YARN = (
    "autoclean check constraints explain global import licenses node npm plugin policies set unplug "
    "upgrade-interactive workspace workspaces"
)

RUNNERS = {
    "npm": Runner(("npm",), verbs="run run-script", valued="-w --workspace --prefix"),
    "pnpm": Runner(
        ("npm",),
        verbs="run",
        builtins=f"{_PACKAGE_MANAGER} {_PNPM}",
        valued="-F --filter -C --dir",
        runs_programs=True,
    ),
    "yarn": Runner(
        ("npm",), verbs="run", builtins=f"{_PACKAGE_MANAGER} {_YARN}", valued="--cwd", runs_programs=True
    ),
    "bun": Runner(
        ("npm",),
        verbs="run",
        builtins=f"{_PACKAGE_MANAGER} build repl test x",
        valued="-F --filter --cwd",
        runs_programs=True,
    ),
    "deno": Runner(("deno", "npm"), "task", verbs="task", valued="--cwd -c --config -f --filter"),
    "composer": Runner(("composer",), verbs="run run-script"),
    "make": Runner(
        ("make",), "target", builtins="", valued="-C --directory -f --file -j -I -o -W", takes_many=True
    ),
    "just": Runner(("just",), "recipe", builtins="", valued="-f --justfile -d --working-directory --show"),
    "task": Runner(("task",), "task", builtins="", valued="-d --dir -t --taskfile"),
    "mise": Runner(("mise",), "task", verbs="run r", valued="-C --cd -E --env -j --jobs"),
}

_DIRECTORY_OPTIONS = ("-C", "-d", "--cd", "--cwd", "--dir", "--directory", "--prefix")
_SCRIPT_NAME = re.compile(r"[A-Za-z][\w:-]*+(?<!:)")


def calls(program: str, words: Sequence[str]) -> Iterator[Call]:
    runner = RUNNERS.get(program)
    if runner is None or "--if-present" in words:
        return
    operands = list(_operands(words, runner.valued.split()))
    first = words[operands[0]] if operands else ""
    is_a_script = runner.builtins is not None and first not in runner.builtins.split()
    if first in runner.verbs.split():
        operands = operands[1:]
    elif not is_a_script and (program, first) != ("npm", "test"):
        return
    directory = next((value for option, value in pairwise(words) if option in _DIRECTORY_OPTIONS), "")
    for index in operands if runner.takes_many else operands[:1]:
        if _SCRIPT_NAME.fullmatch(words[index]):
            yield Call(runner, words[index], index, directory)


def _operands(words: Sequence[str], valued: list[str]) -> Iterator[int]:
    for index in range(1, len(words)):
        if words[index] == "--":
            return
        if not words[index].startswith("-") and "=" not in words[index] and words[index - 1] not in valued:
            yield index
