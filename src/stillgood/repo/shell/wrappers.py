"""Programs whose job is to run another command."""

from __future__ import annotations

from stillgood.repo.shell.syntax import Word, program_name

_UV = (
    "--with --with-requirements --with-editable --python -p --project --directory --package --extra --group "
    "--only-group --no-group --env-file --from --index"
)
_NPX = "-p --package -w --workspace --prefix"
_PNPM = "-F --filter -C --dir --package"
_CONDA = "-n --name -p --prefix --cwd"

# Each wrapper, with those of its options that take a value.
_WRAPPERS = {
    **dict.fromkeys(("builtin", "command", "nohup", "bunx", "bun x", "bundle exec", "yarn exec"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "rye run"), "-C --directory"),
    **dict.fromkeys(("uv run", "uvx"), _UV),
    **dict.fromkeys(("npx", "npm exec", "pnpx", "yarn dlx"), _NPX),
    **dict.fromkeys(("pnpm exec", "pnpm dlx"), _PNPM),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    **dict.fromkeys(("mise exec", "mise x"), "-C --cd -E --env -j --jobs"),
    **dict.fromkeys(("timeout", "gtimeout"), "-k --kill-after -s --signal"),
    **dict.fromkeys(("sudo", "doas"), "-u --user -g --group -C -D -h -p -R -T -U"),
    "cross-env": "",
    "env": "-u --unset -C --chdir",
    "exec": "-a",
    "nice": "-n --adjustment",
    "pipx run": "--spec --python",
    "pixi run": "-e --environment --manifest-path",
    "stdbuf": "-i -o -e",
    "time": "-f --format -o --output",
    "xargs": "-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter",
    "xvfb-run": "-n -s --server-args",
}
_TAKE_SUBCOMMAND = {name.partition(" ")[0]: options for name, options in _WRAPPERS.items() if " " in name}
# These leave a command's result as it is, so running it again does not need them.
_TRANSPARENT = frozenset(
    ("builtin", "command", "exec", "gtimeout", "nice", "nohup", "stdbuf", "time", "timeout")
)
_POSIX_SHELLS = frozenset(("bash", "dash", "ksh", "sh", "zsh"))
_WINDOWS_SHELLS = {"cmd": ("/c",), "powershell": ("-c", "-command"), "pwsh": ("-c", "-command")}


def unwrap(words: list[Word]) -> tuple[int, list[Word]]:
    """Where the wrapped command starts, and the earlier words that running it again needs."""
    start = 0
    launcher: list[Word] = []
    while start < len(words):
        name = program_name(words[start].text)
        end = start + 1 if _is_assignment(words[start].text) else _end_of_wrapper(name, words, start)
        if end == start:
            break
        if name not in _TRANSPARENT:
            launcher += words[start:end]
        start = end
    return start, launcher


def inline_script(program: str, words: list[Word]) -> list[Word]:
    """The words that `bash -c`, `eval` and their like run as a script; none for any other command."""
    if program == "eval":
        return words[1:]
    if program in _POSIX_SHELLS:
        start = _skip_options(words, 1, "-o -O -eo -euo -euxo")
        has_script = any(
            word.text[:2] != "--" and word.text[:1] == "-" and "c" in word.text for word in words[1:start]
        )
        return words[start : start + 1] if has_script else []
    if program in _WINDOWS_SHELLS:
        for index, word in enumerate(words):
            if word.text.lower() in _WINDOWS_SHELLS[program]:
                return words[index + 1 :]
    return []


def _is_assignment(text: str) -> bool:
    return "=" in text and text.partition("=")[0].removesuffix("+").isidentifier()


def _end_of_wrapper(name: str, words: list[Word], start: int) -> int:
    """The index after the wrapper at `start`, or `start` if no wrapper with a command is there."""
    end = start + 1
    if name in _TAKE_SUBCOMMAND:
        end = _skip_options(words, end, _TAKE_SUBCOMMAND[name]) + 1
        name = f"{name} {words[end - 1].text}" if end <= len(words) else name
    if name not in _WRAPPERS:
        return start
    end = _skip_options(words, end, _WRAPPERS[name])
    if name == "command" and words[end - 1].text in ("-v", "-V"):
        return start
    if name.endswith("timeout"):
        end += 1  # the duration
    if name.startswith("mise") and words[end - 1].text != "--":
        end = next((i + 1 for i in range(end, len(words)) if words[i].text == "--"), len(words))
    return end if end < len(words) else start


def _skip_options(words: list[Word], index: int, taking_value: str) -> int:
    while index < len(words) and (option := words[index].text).startswith("-"):
        index += 2 if option in taking_value.split() else 1
        if option == "--":
            break
    return index
