"""Run stillgood from a checkout, on a machine with only Python and git.

python dev.py demo     see the product work
python dev.py lint     check style, types and layers
python dev.py test     lint, and run the tests; further arguments go to pytest
python dev.py record   write the generated pages, and record additions to the public surface
python dev.py bench    measure the hooks and the import
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")

LINTERS = [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]]
TASKS = {
    "demo": (".", [["stillgood", "demo"]]),
    "lint": (".[dev]", LINTERS),
    "test": (".[dev]", [*LINTERS, ["pytest", "-q", "-n", "auto"]]),
    "record": (".[dev]", [["pytest", "-q", "-m", "recorded", "--record"]]),
    "bench": (".[dev]", [["python", "benchmarks/speed.py"]]),
}


def install(requirement: str) -> None:
    """Set up .venv, unless that was done for this very pyproject.toml."""
    wanted = hashlib.sha256(f"{ROOT} {requirement}".encode() + (ROOT / "pyproject.toml").read_bytes())
    stamp = VENV / f"installed-{wanted.hexdigest()[:12]}"
    if stamp.exists():
        return
    print(f"Setting up {VENV.name} (once)", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    run(["python", "-m", "pip", "install", "--quiet", "--editable", requirement])
    stamp.touch()


def run(command: list[str]) -> None:
    status = subprocess.call([str(SCRIPTS / command[0]), *command[1:]], cwd=ROOT)
    if status:
        sys.exit(status)


def main(task: str = "", *arguments: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an older Python meets first
        sys.exit("stillgood needs Python 3.11 or later.")
    if task not in TASKS:
        sys.exit(__doc__)
    requirement, commands = TASKS[task]
    install(requirement)
    for command in commands[:-1]:
        run(command)
    run([*commands[-1], *arguments])


if __name__ == "__main__":
    main(*sys.argv[1:])
