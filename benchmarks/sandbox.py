"""A throwaway repository and home, which this process works in for as long as it is open."""

import os
import subprocess
from pathlib import Path

from click.testing import CliRunner, Result

from stillgood.cli.main import main

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
_MODEL_CACHE = os.environ.get("HF_HOME", os.path.expanduser("~/.cache/huggingface"))


class Sandbox:
    def __init__(self, folder: Path) -> None:
        self.root, self.home = folder.resolve() / "project", folder.resolve() / "home"

    def __enter__(self) -> "Sandbox":
        self._outside = os.getcwd(), dict(os.environ)
        self.root.mkdir(parents=True)
        self.home.mkdir()
        os.chdir(self.root)
        for name in [name for name in os.environ if name.startswith(("CLAUDE", "CODEX", "XDG_", "GIT_"))]:
            del os.environ[name]
        home = str(self.home)
        os.environ.update(HOME=home, USERPROFILE=home, XDG_DATA_HOME=home, HF_HOME=_MODEL_CACHE)
        subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], check=True)
        return self

    def __exit__(self, *_: object) -> None:
        folder, environment = self._outside
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def run(self, *arguments: object) -> Result:
        """The real command, in this process: thousands of calls would spend their time starting Python."""
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result
