"""Anchoring an old note to the code as it was when the note was written.

Pinned to today's code, every imported note would hold by definition.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from stillgood.checks.anchors.sources import Source, Sources
from stillgood.checks.anchors.versions import Versions
from stillgood.checks.anchors.whole_files import pin_file
from stillgood.importers.sources.project import Project
from stillgood.model import paths
from stillgood.model.records import Anchor
from stillgood.records.places import is_memory, is_prose
from stillgood.repo.history import MAX_COMMITS
from stillgood.repo.inventory import Inventory

_MAX_ANCHORS = 8
_FILE_NAME = re.compile(r"(?a)(?<![\w./\\@\[\]-])[\w./\\@\[\]-]+\.[A-Za-z]\w*")
_CHANGE = re.compile(r":\d+ \d+ \w+ (\w+) (\w)\0([^\0]+)")
_LOG = ("--first-parent", "-m", "--root", "--raw", "--no-renames", "--no-abbrev", "--no-show-signature", "-z")


class Moment(NamedTuple):
    at: float
    age: int  # how many commits have been made since
    commit: str


class _Version(NamedTuple):
    age: int
    blob: str  # empty where the file was deleted


class Past:
    def __init__(self, inventory: Inventory, project: Project) -> None:
        self._inventory = inventory
        self._project = project
        self._now = Sources(inventory.repository)
        self._blobs = Versions(inventory.git)
        self._commits: list[Moment] = []
        self._versions: dict[str, list[_Version]] = defaultdict(list)  # newest first
        options = (*_LOG, f"--max-count={MAX_COMMITS}", "--format=%x01%H %ct ")
        log = inventory.git.line("log", *options, "HEAD", "--")
        for age, entry in enumerate(re.findall(r"\x01([0-9a-f]{40,}) (\d+) ([^\x01]*)", log)):
            self._commits.append(Moment(float(entry[1]), age, entry[0]))
            for blob, change, path in _CHANGE.findall(entry[2]):
                self._versions[path].append(_Version(age, "" if change == "D" else blob))

    def moment(self, at: float) -> Moment:
        before_all = Moment(at, len(self._commits), "")
        return next((commit for commit in self._commits if commit.at <= at), before_all)._replace(at=at)

    def last_written(self, file: str) -> Moment:
        """By git if it can tell, since a checkout resets the file's own time."""
        path = self._inventory.repository.relative(file) or ""
        versions, now = self._versions.get(path), self._now.get(path)
        if versions and now and versions[0].blob.startswith(now.id):
            return self._commits[versions[0].age]
        return self.moment(os.path.getmtime(file))

    def anchors(self, text: str, listed: Sequence[str], then: Moment) -> tuple[Anchor, ...]:
        """For the files that the source lists, and those in the text that this repository ever had."""
        named = dict.fromkeys([*filter(None, map(self._listed, listed)), *self._mentioned(text)])
        found = (self._anchor(path, then) for path in list(named)[:_MAX_ANCHORS])
        return tuple(filter(None, found))

    def relative(self, path: str) -> str:
        """A listed path as the repository knows it, also from a clone elsewhere; empty if it lies outside."""
        path = paths.normal(path)
        if not paths.is_absolute(path):
            return "" if path.startswith(("..", "~")) else path
        inside = [paths.within(root, path) for root in sorted(self._project.worktrees, key=len, reverse=True)]
        elsewhere = [path.partition(f"/{name}/")[2] for name in self._project.names]
        return next(filter(None, [*inside, *elsewhere]), "")

    def _listed(self, path: str) -> str:
        path = self.relative(path)
        return self._by_ending(path) or (path if path.isprintable() else "")

    def _mentioned(self, text: str) -> Iterator[str]:
        for name in _FILE_NAME.findall(text):
            name = re.sub(r"^(?:\.\./)+", "", paths.normal(name.lstrip("[@")))
            path = self._by_ending(self.relative(name))
            if path and not is_prose(path) and not is_memory(path):
                yield path

    def _by_ending(self, ending: str) -> str:
        """The one file, past or present, whose path ends so."""
        alike = self._by_name.get(ending.rpartition("/")[2], set())
        matches = [ending] if ending in alike else [path for path in alike if path.endswith(f"/{ending}")]
        return matches[0] if len(matches) == 1 else ""

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        named = defaultdict(set)
        for path in filter(str.isprintable, (*self._versions, *self._project.files)):
            named[path.rpartition("/")[2]].add(path)
        return named

    def _anchor(self, path: str, then: Moment) -> Anchor | None:
        versions = self._versions.get(path, [])
        earlier = [version for version in versions if version.age >= then.age]
        if earlier and not earlier[0].blob and not self._now.get(path):
            return None  # deleted before the note was written, so the note tells of its removal
        is_history_cut = self._inventory.shallow or len(self._commits) == MAX_COMMITS
        if not then.commit and is_history_cut:
            return Anchor(path)  # without a fingerprint it is unchecked
        later = [version for version in reversed(versions) if version.age < then.age]
        source = self._first_readable(path, [*earlier[:1], *later])
        return Anchor(path, fingerprint=str(pin_file(source)) if source else "")

    def _first_readable(self, path: str, versions: Sequence[_Version]) -> Source | None:
        stored = (self._blobs.get(version.blob, path) for version in versions if version.blob)
        return next(filter(None, stored), None) or self._now.get(path)
