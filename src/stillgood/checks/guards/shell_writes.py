"""What the usual shell commands would do to files, as far as that can be told without running them."""

from __future__ import annotations

import os
import re
from itertools import islice, takewhile

from stillgood.model import paths
from stillgood.model.guards import Write
from stillgood.repo.shell import Command
from stillgood.repo.shell_files import files_written

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

_MAX_EXPANSIONS = 500
_SED_SECONDS = 1
_ESCAPES = {"n": "\n", "t": "\t", "\\": "\\"}
_TEXT_TOOLS = ("awk", "cat", "echo", "printf", "sed", "tee")


def writes_of(commands: list[Command], cwd: str, text_of: Callable[[str], str | None]) -> Iterator[Write]:
    """Paths are absolute, both in the result and for `text_of`."""
    for index, command in enumerate(commands):
        targets = [path for named in files_written([command]) for path in _expanded(cwd, named)]
        source = commands[index - 1] if command.joint == "|" and index else command
        for path in targets:
            yield from _writes(command, source, path, paths.join(cwd, command.directory), text_of)


def _expanded(cwd: str, word: str) -> list[str]:
    """Only the word is a pattern. The folder may well be named `[id]`."""
    if not paths.is_glob(word):
        return [paths.join(cwd, word)]
    from glob import iglob

    return [paths.join(cwd, found) for found in islice(iglob(word, root_dir=cwd), _MAX_EXPANSIONS)]


def _writes(
    command: Command, source: Command, path: str, cwd: str, text_of: Callable[[str], str | None]
) -> Iterator[Write]:
    program = command.words[1] if command.program == "git" and command.words[1:] else command.program
    operators = [each.operator for each in command.redirections if paths.join(cwd, each.target.text) == path]
    if operators:
        yield _output(path, command, _printed(command), text_of(path) or "" if ">>" in operators[0] else None)
    elif program == "tee":
        appends = not {"-a", "--append"}.isdisjoint(command.words)
        printed = _heredoc(command) if source is command else _printed(source)
        yield _output(path, source, printed, text_of(path) or "" if appends else None)
    elif program in ("rm", "unlink"):
        yield Write(path, effect="remove")
    elif program in ("mv", "cp"):
        yield from _moved_or_copied(command, path, cwd, text_of)
    elif program in ("sed", "gsed"):
        yield Write(path, _after_sed(command, path, cwd, text_of(path)))
    elif program != "touch" or not os.path.exists(path):
        yield Write(path)


def _output(path: str, author: Command, printed: str | None, kept: str | None) -> Write:
    """`kept` is the file's text, if the output is appended to it."""
    after = None if printed is None else (kept or "") + printed
    write = Write(path, after, effect="replace" if kept is None else "append")
    write.is_output = printed is None and author.program not in _TEXT_TOOLS
    return write


def _printed(command: Command) -> str | None:
    """What a command writes to its output, if that is plain to see."""
    if any(word.expands for word in command.tokens):
        return None
    arguments = command.words[1:]
    if command.program == "echo":
        return _echoed(arguments)
    if command.program == "printf" and arguments:
        return _formatted(arguments[0], arguments[1:])
    if command.program == "cat" and not arguments:
        return _heredoc(command)
    return "" if command.program in ("", ":", "true") else None


def _echoed(arguments: list[str]) -> str:
    options = list(takewhile(re.compile("-[neE]+").fullmatch, arguments))
    letters, text = "".join(options), " ".join(arguments[len(options) :])
    return (_unescaped(text) if "e" in letters else text) + ("" if "n" in letters else "\n")


def _formatted(form: str, values: list[str]) -> str | None:
    """The form is used again until every value is printed."""
    form = _unescaped(form)
    conversions = re.findall(r"%.?", form, re.DOTALL)
    if not set(conversions) <= {"%s", "%%"}:
        return None
    places = conversions.count("%s")
    starts = range(0, len(values) or 1, places) if places else [0]
    padded = values + [""] * places
    return "".join(form % tuple(padded[start : start + places]) for start in starts)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([nt\\])", lambda escape: _ESCAPES[escape[1]], text)


def _heredoc(command: Command) -> str | None:
    return next((each.body for each in command.redirections if each.body is not None), None)


def _moved_or_copied(
    command: Command, path: str, cwd: str, text_of: Callable[[str], str | None]
) -> Iterator[Write]:
    words = command.words[2 if command.program == "git" else 1 :]
    end = words.index("--") if "--" in words else len(words)
    operands = [word for word in words[:end] if not word.startswith("-")] + list(words[end + 1 :])
    if not operands:
        return
    destination = paths.join(cwd, operands.pop(0 if "-t" in words else -1))
    # The folder may be made earlier in the same script.
    has_several = len(operands) > 1 or any(map(paths.is_glob, operands))
    is_folder = has_several or "-t" in words or words[-1].endswith("/") or os.path.isdir(destination)
    if path != destination:
        # To another name of the same kind, code is still code. To a backup, or elsewhere, it is gone.
        has_same_suffix = os.path.splitext(path)[1] == os.path.splitext(destination)[1]
        if is_folder or has_same_suffix or os.path.isdir(path):
            yield Write(path, effect="move", destination=destination)
        else:
            yield Write(path, effect="remove")
        return
    for origin in (found for operand in operands for found in _expanded(cwd, operand)):
        target = f"{destination}/{os.path.basename(origin)}" if is_folder else destination
        yield Write(target, text_of(origin), moved_from="" if command.program == "cp" else origin)


def _after_sed(command: Command, path: str, cwd: str, before: str | None) -> str | None:
    """GNU sed's sandbox can neither run a command nor open a file, so the edit can be tried on a copy."""
    if before is None or any(
        word.expands and re.search(r"\$[\w{(@*]|`", word.source) for word in command.tokens
    ):
        return None
    import subprocess

    named = {paths.join(cwd, each) for each in files_written([command])} | {path}
    arguments = []
    for word in command.words[1:]:
        if word.startswith("-") and not word.startswith("--") and word[1:].lstrip("Ernsuz").startswith("i"):
            word = word.partition("i")[0].rstrip("-")
        is_file = paths.join(cwd, word) in named or path in _expanded(cwd, word)
        if word not in ("", "--") and not is_file and not word.startswith("--in-place"):
            arguments.append(word)
    if any(word.startswith("-") and not _is_plain_option(word) for word in arguments):
        return None
    try:
        sed = [command.program, "--sandbox", *arguments]
        done = subprocess.run(
            sed, input=before.encode(), capture_output=True, timeout=_SED_SECONDS, check=True
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return done.stdout.decode("utf-8", "replace")


def _is_plain_option(word: str) -> bool:
    """None of these makes sed write anywhere but to its output."""
    return not word[1:].strip("Ernsuze") or word.startswith(("--expression=", "--regexp-extended", "--quiet"))
