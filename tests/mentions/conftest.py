import os
import subprocess
import textwrap

import pytest

from stillgood.checks.mentions.source import Source
from stillgood.checks.mentions.stale import stale_mentions
from stillgood.repo.inventory import Inventory
from stillgood.repo.layout import require_repository


class Project:
    """A real git repository, and notes to check against it."""

    def __init__(self, root):
        self.root = root

    def git(self, *arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True, text=True
        )
        return done.stdout.strip()

    def write(self, *paths):
        """Each path gets content of its own, so that git can tell renames apart. Or give a dictionary."""
        for each in paths:
            contents = each if isinstance(each, dict) else {each: f"# {each.encode().hex()}\n"}
            for path, text in contents.items():
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                (self.root / path).write_bytes(textwrap.dedent(text).encode())

    def commit(self, *paths):
        self.write(*paths)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", "Change")
        return self.git("rev-parse", "--short", "HEAD")

    def remove(self, *paths):
        self.git("rm", "-r", "--quiet", *paths)
        return self.commit()

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        return self.commit()

    def clone(self, *options):
        copy = self.root.with_name("clone")
        self.git("clone", "--quiet", *options, self.root.as_uri(), str(copy))
        return Project(copy)

    def inventory(self):
        return Inventory(require_repository(str(self.root)))

    def findings(self, text, path="CLAUDE.md", folder=""):
        return stale_mentions(self.inventory(), [Source(path, textwrap.dedent(text), folder)])

    def reported(self, text, **place):
        """The mentions that are shown by default."""
        return [each.mention for each in self.findings(text, **place) if each.severity != "info"]


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (tmp_path / "project").mkdir()
    made = Project(tmp_path / "project")
    made.git("init", "--quiet")
    return made
