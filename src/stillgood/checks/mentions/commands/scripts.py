"""Judges calls of package scripts and of make, just, Task and mise targets."""

import difflib
import re
from collections.abc import Iterable, Iterator
from functools import cache

from stillgood.checks.mentions.commands.invocations import Invocation
from stillgood.checks.mentions.commands.runners import Call, Runner, calls
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import COMMAND, Absence
from stillgood.model import paths
from stillgood.repo.manifests.manifest import Manifest

_MAX_LISTED = 12
# Programs that are not named after their package.
_PROGRAMS = ("tsc", "tsgo", "ng", "nest", "cap", "svelte-kit", "node")
# These are scripts by convention, even where a package's name starts the same way.
_CONVENTIONAL = ("build", "check", "clean", "dev", "format", "lint", "start", "test", "type")


class _Defined:
    """The scripts of one runner. Any manifest will do: a note seldom says which package it means."""

    def __init__(self, runner: Runner, facts: Facts) -> None:
        self.manifests = [each for each in facts.inventory.manifests if each.kind in runner.kinds]
        self._names = {name for each in self.manifests for name in each.scripts}
        self._patterns = [name for name in self._names if "*" in name and name != "*"]
        packages = (needed.name for each in self.manifests for needed in each.dependencies)
        parts = {part for name in packages for part in (*re.split("[/@]", name), *re.split("[/@-]", name))}
        self._programs = {*parts, *_PROGRAMS} if runner.runs_programs else set()
        read = {each.path.rpartition("/")[2] for each in self.manifests}
        included = {path.rpartition("/")[2] for each in self.manifests for path in each.includes}
        self.has_unread_includes = not included <= read

    def __contains__(self, script: str) -> bool:
        return (
            script in self._names
            or any(paths.covers(pattern, script) for pattern in self._patterns)
            or (
                script not in _CONVENTIONAL
                and not self._programs.isdisjoint((script, f"{script}s", f"{script}js"))
            )
        )

    def nearest(self, folder: str) -> Manifest:
        around = (each for each in self.manifests if not each.folder or paths.covers(each.folder, folder))
        return max(around, key=lambda each: (len(each.folder), len(each.scripts)), default=self.manifests[0])


def absent_scripts(facts: Facts, invocations: Iterable[Invocation]) -> Iterator[Absence]:
    defined = cache(lambda runner: _Defined(runner, facts))
    for invocation in invocations:
        for call in calls(invocation.command.program, invocation.command.words):
            if call.script not in defined(call.runner) and not _is_prose(invocation, call):
                yield _absence(invocation, call, defined(call.runner), facts)


def _is_prose(invocation: Invocation, call: Call) -> bool:
    """A sentence such as "make sure that it works", in a block or span that names no language."""
    words = invocation.command.words
    is_sentence = len(words) > 3 and all(map(str.isalpha, words[:4]))
    return is_sentence and not call.runner.verbs and not invocation.script.line.language


def _absence(invocation: Invocation, call: Call, defined: _Defined, facts: Facts) -> Absence:
    mention, noun = invocation.mention(0, call.position), call.runner.noun
    directory = paths.join(invocation.directory, call.directory)
    folder = paths.join(mention.source.folder, directory)
    dropped = facts.dropped.script(call.runner.kinds, call.script)
    message = f"there is no {noun} {call.script}"
    if dropped:
        message = f"the {noun} {call.script} was removed from {dropped.path} in {dropped.commit}"
    removed = bool(dropped) and not defined.has_unread_includes
    if not defined.manifests:
        return Absence(mention, COMMAND, message, removed)
    nearest = defined.nearest(folder)
    is_here = folder in facts.present.folders or bool(facts.present.ending_with(directory))
    is_complete = not defined.has_unread_includes and "*" not in nearest.scripts
    message += f"; available {noun}s: {_listing(nearest, call.script)}"
    return Absence(mention, COMMAND, message, removed, expected=is_here and is_complete)


def _listing(manifest: Manifest, wanted: str) -> str:
    """The likeliest replacements come first."""
    names = [name for name in manifest.scripts[:200] if "*" not in name]
    ordered = list(dict.fromkeys([*difflib.get_close_matches(wanted, names), *names]))
    return ", ".join(ordered[:_MAX_LISTED]) + (", …" if len(ordered) > _MAX_LISTED else "") or "none"
