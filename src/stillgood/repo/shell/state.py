"""What earlier commands change for later ones: the directory and the shell's options."""

from __future__ import annotations

from stillgood.repo.shell.syntax import Command

# Longer than any real path. A script cannot make each `cd` cost more than the one before.
_MAX_PATH = 4096


def join_path(directory: str, path: str) -> str:
    """`path` as seen from `directory`, with `/` and without `.`; "" is the starting directory itself."""
    path = path.replace("\\", "/")
    if directory and not path.startswith(("/", "~", "$", "`")) and path[1:3] != ":/":
        path = f"{directory.rstrip('/')}/{path}"
    root = "/" if path.startswith("/") else ""
    parts: list[str] = []
    for part in path.split("/"):
        if part == ".." and parts and parts[-1] not in ("..", "~") and "$" not in parts[-1]:
            parts.pop()
        elif part not in ("", "."):
            parts.append(part)
    return root + "/".join(parts)


class ShellState:
    __slots__ = ("_previous", "_pushed", "directory", "errexit", "pipefail")

    def __init__(self, directory: str = "", *, errexit: bool = False, pipefail: bool = False) -> None:
        self.directory = directory
        self.errexit = errexit
        self.pipefail = pipefail
        self._previous = directory
        self._pushed: list[str] = []

    def subshell(self) -> ShellState:
        return ShellState(self.directory, errexit=self.errexit, pipefail=self.pipefail)

    def apply(self, command: Command) -> None:
        if command.program in ("cd", "Set-Location"):
            self._change_directory(command.words[1:])
        elif command.program == "pushd":
            self._pushed.append(self.directory)
            self._change_directory(command.words[1:])
        elif command.program == "popd" and self._pushed:
            self.directory = self._pushed.pop()
        elif command.program == "set":
            self.set_options(command.words[1:])

    def set_options(self, arguments: list[str]) -> None:
        enable = True
        for argument in arguments:
            is_flags = argument.startswith(("-", "+")) and not argument.startswith("--")
            if is_flags:
                enable = argument[0] == "-"
            if argument == "errexit" or (is_flags and "e" in argument):
                self.errexit = enable
            elif argument == "pipefail":
                self.pipefail = enable

    def _change_directory(self, arguments: list[str]) -> None:
        target = next((word for word in reversed(arguments) if word == "-" or word[:1] != "-"), "~")
        destination = self._previous if target == "-" else join_path(self.directory, target)[:_MAX_PATH]
        self._previous, self.directory = self.directory, destination
