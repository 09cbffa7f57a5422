import os
import subprocess

import pytest

from stillgood.checks.anchors.inspector import Inspector
from stillgood.model.records import Anchor
from stillgood.repo.layout import require_repository


class Project:
    """A throwaway repository. Every question goes to a new inspector, as every command does."""

    def __init__(self, root, cache):
        self.root = root
        self.cache = cache
        self.pinned_at = ""

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, *arguments]
        return subprocess.run(
            command, cwd=self.root, check=True, capture_output=True, text=True
        ).stdout.strip()

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)

    def commit(self, files=None):
        for path, content in (files or {}).items():
            self.write(path, content)
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", "Work")
        return self.git("rev-parse", "HEAD")

    def inspector(self):
        return Inspector(require_repository(str(self.root)), str(self.cache))

    def pin(self, path, symbol="", lines=""):
        head = subprocess.run(
            ["git", "rev-parse", "-q", "--verify", "HEAD"], cwd=self.root, capture_output=True
        )
        self.pinned_at = head.stdout.decode().strip()
        return self.inspector().pin(Anchor(path, symbol, lines))

    def examine(self, anchor, commit=None):
        commit = self.pinned_at if commit is None else commit
        sighting = self.inspector().examine(anchor, commit)
        assert self.inspector().examine(anchor, commit) == sighting, "the cache gives another answer"
        return sighting

    def after_edit(self, path, before, after, symbol="", lines=""):
        self.commit({path: before})
        anchor = self.pin(path, symbol, lines)
        self.write(path, after)
        return self.examine(anchor)

    def clone(self, *options):
        root = self.root.with_name("clone")
        self.git("clone", *options, self.root.as_uri(), str(root))
        return Project(root, self.cache)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    project = Project(tmp_path / "my project", tmp_path / "cache")
    project.root.mkdir()
    project.git("init", "--initial-branch", "main")
    return project
