"""Which long-lived process a command runs under, and whether that is still there."""

import os
import socket
from collections.abc import Sequence
from contextlib import suppress

import psutil

# These end with the command that they start.
_LAUNCHERS = (
    "env",
    "flock",
    "nice",
    "pipx",
    "py",
    "stillgood",
    "sudo",
    "time",
    "timeout",
    "uv",
    "uvx",
    "xargs",
)
_SHELLS = ("bash", "cmd", "dash", "fish", "ksh", "powershell", "pwsh", "sh", "zsh")
_RUNS_ONE_COMMAND = ("-c", "-lc", "-ic", "/c", "-command")
_START_TOLERANCE_SECONDS = 2


def named_ancestor(names: Sequence[str]) -> str:
    """The nearest one that is one of these programs, or a script of that name. Empty if none is known."""
    with suppress(psutil.Error, OSError):
        for parent in psutil.Process().parents():
            if any(_program(word) in names for word in parent.cmdline()[:2]):
                return _identity(parent)
    return ""


def lasting_ancestor() -> str:
    """The shell or script that this command was given by."""
    with suppress(psutil.Error, OSError):
        for parent in psutil.Process().parents():
            program, *arguments = [word.lower() for word in parent.cmdline()] or [""]
            is_one_command = _program(program) in _SHELLS and set(arguments[:3]) & set(_RUNS_ONE_COMMAND)
            is_our_launcher = any(_program(word) == "stillgood" for word in arguments[:1])
            if not (is_one_command or is_our_launcher or _program(program) in _LAUNCHERS):
                return _identity(parent)
    return ""


def is_gone(identity: str) -> bool:
    """False also when that cannot be told, as from another container."""
    if not identity.startswith(f"{_machine()} "):
        return False
    number, started = identity.split()[-2:]
    try:
        process = psutil.Process(int(number))
        is_another = abs(_started(process) - float(started)) > _START_TOLERANCE_SECONDS
        return is_another or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
    except psutil.Error:
        return False


def _identity(process: psutil.Process) -> str:
    return f"{_machine()} {process.pid} {_started(process):.0f}"


def _started(process: psutil.Process) -> float:
    # Linux derives the start from the boot time, which moves when the clock is set.
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


def _machine() -> str:
    namespace = os.readlink("/proc/self/ns/pid") if os.path.islink("/proc/self/ns/pid") else ""
    return socket.gethostname() + namespace


def _program(word: str) -> str:
    return os.path.splitext(os.path.basename(word))[0].lower().lstrip("-")
