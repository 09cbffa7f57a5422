"""The files that shell commands name as read or written. Nothing here looks at the disk."""

from __future__ import annotations

from stillgood.repo.shell import Command, Redirection, Step, Word
from stillgood.repo.shell.state import join_path

_GREP = (
    "-e -f -m -A -B -C -d --regexp --file --max-count --context --after-context --before-context "
    "--include --exclude --exclude-dir"
)
_RIPGREP = (
    f"{_GREP} -g -t -T -r -j -M -E --glob --iglob --type --type-not --replace --max-depth --sort --color"
)

# Each program, with those of its options that take a value.
_READERS = {
    **dict.fromkeys(("cat", "tac", "less", "more", "diff"), "-U"),
    **dict.fromkeys(("head", "tail"), "-n -c --lines --bytes"),
    **dict.fromkeys(("bat", "batcat"), "-l -r -H --language --line-range --style --theme --paging"),
    **dict.fromkeys(("awk", "gawk"), "-F -v -f"),
    **dict.fromkeys(("grep", "egrep", "fgrep"), _GREP),
    **dict.fromkeys(("Get-Content", "get-content", "gc"), "-TotalCount -Head -First -Tail -Last -Encoding"),
    "jq": "-f --indent",
    "nl": "-b -n -s -v -w",
    "rg": _RIPGREP,
    "sed": "-e -f --expression --file",
}
_WRITERS = {
    **dict.fromkeys(("tee", "rm", "unlink", "git rm", "git mv"), ""),
    **dict.fromkeys(("cp", "mv"), "-S -t"),
    "touch": "-d -r -t",
    "truncate": "-s -r",
}
_IN_PLACE_EDITORS = {"sed": _READERS["sed"], "gsed": _READERS["sed"], "perl": "-e -E -I -M"}
# The first operand of these is a script or a pattern, unless an option supplied it.
_SCRIPTED = frozenset(("awk", "gawk", "grep", "egrep", "fgrep", "rg", "jq", *_IN_PLACE_EDITORS))
_SCRIPT_OPTIONS = ("-e", "-f", "--regexp", "--expression", "--file")
_SEARCHERS = frozenset(("grep", "egrep", "fgrep", "rg"))


def files_read(commands: list[Command]) -> list[str]:
    return _paths([(command, word) for command in commands for word in _read_by(command)])


def files_written(commands: list[Command]) -> list[str]:
    """Files created, changed, moved or removed."""
    return _paths([(command, word) for command in commands for word in _written_by(command)])


def files_restored(commands: list[Command]) -> list[str]:
    """Files that git is told to put back. That is an edit too, and a common way to lose a fix."""
    return _paths([(command, word) for command in commands for word in _restored_by(command)])


def _read_by(command: Command) -> list[Word]:
    words = [redirection.target for redirection in _redirections(command) if redirection.operator == "<"]
    if command.program not in _READERS or _edits_in_place(command):
        return words
    operands = _operands(command.program, command.tokens[1:], _READERS[command.program])
    if command.program == "rg" or (command.program in _SEARCHERS and _has_flag(command, "rR", "--recursive")):
        # These take folders too, and only a suffix tells a file from one.
        operands = [word for word in operands if _suffix(word)]
    return [word for word in operands if not ("awk" in command.program and "=" in word.text)] + words


def _written_by(command: Command) -> list[Word]:
    words = [redirection.target for redirection in _redirections(command) if redirection.writes_file]
    name, arguments = command.program, command.tokens[1:]
    if name == "git" and arguments and "--cached" not in command.words:
        name, arguments = f"git {arguments[0].text}", arguments[1:]
    if _edits_in_place(command):
        return _operands(name, arguments, _IN_PLACE_EDITORS[name]) + words
    if name not in _WRITERS:
        return words
    operands = _operands(name, arguments, _WRITERS[name])
    if name in ("cp", "mv") and "-t" in command.words[:-1]:
        operands.append(command.tokens[command.words.index("-t") + 1])
    return (operands[-1:] if name == "cp" else operands) + words


def _restored_by(command: Command) -> list[Word]:
    words = command.words
    if command.program != "git" or words[1:2] not in (["restore"], ["checkout"]):
        return []
    if "-b" in words or ("--staged" in words and "--worktree" not in words):
        return []
    operands = command.tokens[words.index("--") + 1 if "--" in words else 2 :]
    # Only a suffix tells a file from a folder or a branch.
    return [word for word in operands if not word.text.startswith("-") and _suffix(word).isalpha()]


def _suffix(word: Word) -> str:
    _, dot, suffix = word.text.rpartition("/")[2].lstrip(".").rpartition(".")
    return suffix if dot else ""


def _redirections(command: Command) -> list[Redirection]:
    """Its own, and those of each group that it opens, as in `{ a; b; } > file`."""
    step: Step = command
    redirections = list(step.redirections)
    while step.parent and step.parent.steps[0] is step:
        step = step.parent
        redirections += step.redirections
    return redirections


def _edits_in_place(command: Command) -> bool:
    return command.program in _IN_PLACE_EDITORS and _has_flag(command, "i", "--in-place")


def _has_flag(command: Command, letters: str, long_form: str) -> bool:
    """Whether the flag is given, perhaps in a cluster such as `-pi.bak`. Perl's `-Mstrict` is no cluster."""
    for word in command.words[1:]:
        is_cluster = word[:1] == "-" and word[1:2] not in "-MI"
        if word.startswith(long_form) or (is_cluster and any(letter in word for letter in letters)):
            return True
    return False


def _operands(program: str, arguments: list[Word], options_taking_value: str) -> list[Word]:
    taking_value = options_taking_value.split()
    operands: list[Word] = []
    awaits_script = program in _SCRIPTED
    remaining = iter(arguments)
    for word in remaining:
        if word.text == "--":
            operands += remaining
        elif word.text.startswith("-"):
            option, equals, _ = word.text.partition("=")
            if option[1:].isalpha() and option.endswith("e") and program in _SCRIPTED:
                option = "-e"  # the end of a cluster such as `-ne`
            awaits_script &= option not in _SCRIPT_OPTIONS
            if option in taking_value and not equals:
                next(remaining, None)
        elif word.text or program not in _IN_PLACE_EDITORS:  # BSD sed spells "no backup" `-i ''`
            operands.append(word)
    return operands[1:] if awaits_script else operands


def _paths(named: list[tuple[Command, Word]]) -> list[str]:
    paths: dict[str, None] = {}
    for command, word in named:
        path = join_path(command.directory, word.text)
        is_in_unknown_directory = ("$" in command.directory or "`" in command.directory) and path[:1] != "/"
        is_placeholder = word.expands or word.text in ("", "{}", "NUL", "nul")
        if path and not (is_placeholder or is_in_unknown_directory or path.startswith("/dev/")):
            paths[path] = None
    return list(paths)
