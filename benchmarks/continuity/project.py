"""A small shop in a throwaway repository, with a throwaway home."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

# Some tools say nothing about a file that is quicker to read than to describe.
_BODY = "".join(
    f"\n\ndef line_{n}(amount, rate):\n    return round(amount * rate + {n}, 2)\n" for n in range(30)
)
CHARGE = """def charge(gateway, order):
    for attempt in range(3):
        if gateway.send(order, "capture"):
            return True
    return False
"""
FILES = {
    ".gitignore": "__pycache__/\n",
    "package.json": json.dumps({"scripts": {"lint": "eslint ."}, "dependencies": {"mysql2": "^3"}}, indent=2),
    "shop/__init__.py": "",
    "shop/cart.py": "def total(items):\n    return sum(items)\n" + _BODY,
    "shop/payments.py": CHARGE + _BODY,
    "shop/invoices.py": "def number(invoice):\n    return invoice.serial\n" + _BODY,
    "shop/users.py": "def name(user):\n    return user.name\n" + _BODY,
    "test_cart.py": "import unittest\n\nfrom shop.cart import total\n\n\nclass Cart(unittest.TestCase):\n"
    "    def test_total(self):\n        self.assertEqual(total([1, 2]), 3)\n",
}


class Project:
    def __init__(self, folder: Path, files: dict[str, str]) -> None:
        self.folder = folder.resolve()
        self.root, self.home, self.bin = (self.folder / name for name in ("shop", "home", "bin"))
        self.home.mkdir()
        self.bin.mkdir()
        (self.bin / "python").symlink_to(Path(sys.executable).resolve())
        self.environment = {"HOME": str(self.home), "PATH": f"{self.bin}:{os.defpath}", "LANG": "C.UTF-8"}
        self.write(self.home / ".gitconfig", "[user]\nname = Dev\nemail = dev@example.com\n")
        for name, text in (FILES | files).items():
            self.write(name, text)
        self.run("git", "init", "--quiet", "--initial-branch=main")

    def write(self, name: str | Path, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def read(self, name: str) -> str:
        return (self.root / name).read_text("utf-8")

    def replace(self, name: str, old: str, new: str) -> None:
        text = self.read(name)
        assert old in text, f"{name} lacks {old!r}"
        self.write(name, text.replace(old, new, 1))

    def attempt(self, *command: str | Path) -> tuple[int, str]:
        """Output goes to a file, as a daemon that the command starts would hold a pipe open."""
        with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            done = subprocess.run(command, cwd=self.root, env=self.environment, timeout=120, **streams)
            output.seek(0)
            return done.returncode, output.read()

    def run(self, *command: str | Path) -> str:
        status, output = self.attempt(*command)
        if status:
            raise RuntimeError(f"{' '.join(map(str, command))} exited {status}:\n{output}")
        return output

    def commit(self) -> None:
        self.run("sh", "-c", "git add --all && git commit --quiet --allow-empty --message Work")

    def files_with(self, text: str) -> list[Path]:
        """Wherever a tool may have put it. The client's own transcripts do not count."""
        transcripts = set(self.home.glob(".claude/projects/*/*.jsonl"))
        files = (path for path in self.folder.rglob("*") if path.is_file() and not path.is_symlink())
        return [path for path in files if path not in transcripts and text.encode() in path.read_bytes()]
