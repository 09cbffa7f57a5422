"""What an adapter provides: how to install a tool, set it up, save a note and ask what is out of date."""

import json
import os
import subprocess
import sysconfig
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from ..hooks import Heard, Hooks
from ..project import Project

ROOT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Note:
    kind: str  # decision, rule, fact, deliberate or fix
    title: str
    why: str
    file: str = ""
    symbol: str = ""
    error: str = ""  # the message that a fix is for

    @property
    def text(self) -> str:
        return f"{self.title}. {self.why} {self.error}".strip()


class Tool:
    name: str
    version = ""
    plugin: Path | None = None  # a Claude Code plugin's folder, if the hooks are in one
    left_to_a_model: tuple[str, ...] = ()  # scenarios in which a miss may be the stand-in model's fault
    hooks: Hooks

    def __init__(self, project: Project, installation: Path, resources: ExitStack) -> None:
        self.project, self.installation, self.resources = project, installation, resources
        project.environment["PATH"] += f":{installation / 'bin'}"

    @classmethod
    def install(cls, folder: Path, python: str) -> None:
        """This step has the network, so it must run none of the tool's code."""
        install_wheels(folder, python, f"{cls.name}=={cls.version}")

    def set_up(self) -> None:
        """Leaves the hooks in Claude Code's settings, or sets `plugin`."""
        raise NotImplementedError

    def save(self, note: Note) -> Heard:
        raise NotImplementedError

    def check(self, subject: str) -> Heard:
        """What the tool's own command for finding outdated knowledge prints, if it has one."""
        return Heard()

    def hand_off(self, objective: str, file: str) -> None:
        self.save(Note("fact", f"Handoff: {objective}", f"It is written, in `{file}`.", file))

    def check_handoff(self, subject: str) -> Heard:
        return self.check(subject)

    def settle(self) -> None:
        """Waits for work that hooks left to the background."""

    def register_hooks(self, commands: dict[str, str]) -> None:
        """For a plugin whose manifest is not in its package."""
        hooks = {
            event: [{"hooks": [{"type": "command", "command": text}]}] for event, text in commands.items()
        }
        self.project.write(self.project.home / ".claude/settings.json", json.dumps({"hooks": hooks}))


def install_wheels(folder: Path, python: str, *arguments: str | Path) -> None:
    uv = Path(sysconfig.get_path("scripts")) / "uv"
    subprocess.run([uv, "venv", "--quiet", "--allow-existing", "--python", python, folder], check=True)
    options = ["--quiet", "--compile-bytecode", "--python", folder / "bin/python"]
    subprocess.run([uv, "pip", "install", *options, "--only-binary", ":all:", *arguments], check=True)


def wait_until(done: Callable[[], bool], seconds: float = 90) -> None:
    deadline = time.monotonic() + seconds
    while not done():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still busy after {seconds} seconds")
        time.sleep(0.1)


def other_processes() -> list[Path]:
    """In the run's PID namespace, all but its shell and this process are the tool's."""
    return [path for path in Path("/proc").glob("[0-9]*") if int(path.name) not in (1, os.getpid())]
