"""Where the working tree breaks its guards now. Only files that changed since the last scan are read."""

import json
import os
import time
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from stillgood.checks.guards.edits import forbids_in
from stillgood.model.errors import BadFileError
from stillgood.model.guards import Guard
from stillgood.records.guard_table import NOTHING_SEALED
from stillgood.repo.content import Content
from stillgood.system import files
from stillgood.system.files import Document

_MAX_FILE_BYTES = 2 * 1024 * 1024

# For one guard: each offending file, with its lines. A broken seal has the one key "".
Hits = dict[str, list[int]]


class Scan:
    def __init__(self, root: str, cache: str, content: Content, now: str) -> None:
        self._root = root
        self._memo = os.path.join(cache, "guard-scan")
        self._content = content
        self._now = now

    def hits(self, guards: Sequence[Guard], seconds: float = float("inf")) -> dict[str, Hits]:
        """By guard's id. One that there was no time for, or whose pattern is invalid, is missing."""
        deadline = time.monotonic() + seconds
        keys = {guard.id: json.dumps([guard.scope, guard.forbid, guard.seal]) for guard in guards}
        tree, known = self._recall()
        changed = self._content.changes([tree], self._now).get(tree) if tree else None
        found = {} if changed is None else {g.id: known[keys[g.id]] for g in guards if keys[g.id] in known}
        old, new = [g for g in guards if g.id in found], [g for g in guards if g.id not in found]
        if changed or new:
            for hits in found.values():
                for path in changed or ():
                    hits.pop(path, None)
            found |= {guard.id: {} for guard in new}
            unfinished = self._search(old, sorted(changed or ()), found, deadline)
            unfinished += self._search(new, sorted(self._listing), found, deadline) if new else []
            for guard in guards:
                if guard.seal and (guard in new or any(map(guard.covers, changed or ()))):
                    found[guard.id].pop("", None)
                    found[guard.id] |= {} if self.seal_of(guard) == guard.seal else {"": []}
            found = {name: hits for name, hits in found.items() if name not in unfinished}
            with suppress(OSError):
                memo = [self._now, {keys[name]: hits for name, hits in found.items()}]
                files.write(self._memo, json.dumps(memo), durable=False)
        return found

    def seal_of(self, guard: Guard) -> str:
        import hashlib

        covered = [
            [path, self._listing[path]] for path in _within(guard.scope, self._paths) if guard.covers(path)
        ]
        return hashlib.sha256(json.dumps(covered).encode()).hexdigest()[:16] if covered else NOTHING_SEALED

    def text_of(self, path: str) -> bytes:
        """Empty for what is not a text file of modest size."""
        from stillgood.checks.guards.patterns import as_searched

        absolute = os.path.join(self._root, path)
        try:
            return (
                b""
                if os.path.islink(absolute)
                else as_searched(Document(absolute, limit=_MAX_FILE_BYTES).text)
            )
        except (BadFileError, OSError):
            return b""

    @cached_property
    def _listing(self) -> dict[str, str]:
        return self._content.listing(self._now)

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._listing)

    def _recall(self) -> tuple[str, Mapping[str, Hits]]:
        try:
            tree, known = json.loads(files.read(self._memo) or "")
        except (ValueError, TypeError):
            return "", {}
        return tree, known

    def _search(
        self, guards: list[Guard], paths: list[str], found: dict[str, Hits], deadline: float
    ) -> list[str]:
        """Add the forbidden patterns' matches to `found`, and return the guards that are not done."""
        from stillgood.checks.guards.patterns import Pattern, Patterns

        unfinished = []
        by_scope: dict[tuple[str, ...], list[tuple[Guard, Pattern]]] = {}
        for guard in (guard for guard in guards if guard.forbid):
            try:
                by_scope.setdefault(tuple(guard.scope), []).append((guard, Pattern(guard.forbid)))
            except ValueError:
                unfinished.append(guard.id)
        for scope, group in ((scope, group) for scope, group in by_scope.items() if group):
            candidates = [path for path in _within(scope, paths) if forbids_in(group[0][0], path)]
            patterns = Patterns([guard.forbid for guard, _ in group]) if candidates else None
            for path in candidates:
                if patterns is None or time.monotonic() > deadline:
                    unfinished += [guard.id for guard, _ in group]
                    break
                text = self.text_of(path)
                for guard, pattern in map(group.__getitem__, patterns.candidates(text) if text else ()):
                    if lines := [line for line, _ in pattern.matches(text)]:
                        found[guard.id][path] = lines
        return unfinished


def _within(scope: Sequence[str], paths: list[str]) -> Iterator[str]:
    """The run of sorted paths that begin as all of the patterns do."""
    heads = [_fixed_start(pattern) for pattern in scope]
    start = os.path.commonprefix(heads)  # noqa: RUF071 - by character is what a sorted list needs
    for index in range(bisect_left(paths, start), len(paths)):
        if not paths[index].startswith(start):
            return
        yield paths[index]


def _fixed_start(pattern: str) -> str:
    head = pattern.partition("*")[0].partition("?")[0].partition("{")[0]
    return head if "/" in pattern or head == pattern else ""
