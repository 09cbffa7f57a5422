"""Where the working tree breaks its guards now. Only files that changed since the last scan are read."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial

from stillgood.checks.covering import covered
from stillgood.checks.guards.edits import forbids_in
from stillgood.model.errors import BadFileError
from stillgood.model.guards import Guard
from stillgood.records.guard_table import NOTHING_SEALED
from stillgood.repo.content import Content
from stillgood.system import files
from stillgood.system.files import Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.checks.guards.patterns import Pattern

_MAX_BYTES = 2 * 1024 * 1024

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
        if not changed and not new:
            return found
        found |= {guard.id: {} for guard in new}
        unfinished = self._look_again(old, sorted(changed or ()), found, deadline)
        unfinished += self._look_again(new, self._paths, found, deadline) if new else []
        self._check_seals([*new, *(g for g in old if g.seal and any(map(g.covers, changed or ())))], found)
        found = {name: hits for name, hits in found.items() if name not in unfinished}
        with suppress(OSError):
            memo = [self._now, {keys[name]: hits for name, hits in found.items()}]
            files.write(self._memo, json.dumps(memo), durable=False)
        return found

    def seal_of(self, guard: Guard) -> str:
        import hashlib

        sealed = [[path, self._listing[path]] for path in _under(guard.scope, self._paths)]
        return hashlib.sha256(json.dumps(sealed).encode()).hexdigest()[:16] if sealed else NOTHING_SEALED

    def text_of(self, path: str) -> bytes:
        """Empty for what is not a text file of modest size."""
        from stillgood.checks.guards.patterns import as_searched

        absolute = os.path.join(self._root, path)
        try:
            return b"" if os.path.islink(absolute) else as_searched(Document(absolute, limit=_MAX_BYTES).text)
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

    def _check_seals(self, guards: list[Guard], found: dict[str, Hits]) -> None:
        for guard in guards:
            found[guard.id].pop("", None)
            if guard.seal and self.seal_of(guard) != guard.seal:
                found[guard.id][""] = []

    def _look_again(
        self, guards: list[Guard], paths: list[str], found: dict[str, Hits], deadline: float
    ) -> list[str]:
        """Bring `found` up to date for these sorted paths, and return the guards that are not done."""
        from stillgood.checks.guards.patterns import Pattern

        unfinished = []
        by_scope: dict[tuple[str, ...], dict[Guard, Pattern]] = {}
        stale = set(paths)
        for guard in guards:
            found[guard.id] = {path: lines for path, lines in found[guard.id].items() if path not in stale}
            if guard.forbid:
                try:
                    pattern = Pattern(guard.forbid)
                except ValueError:
                    unfinished.append(guard.id)
                else:
                    by_scope.setdefault(tuple(guard.scope), {})[guard] = pattern
        for scope, patterns in by_scope.items():
            forbids = partial(forbids_in, next(iter(patterns)))
            searched = list(filter(forbids, _under(scope, paths) if scope else paths))
            if searched and not self._search(patterns, searched, found, deadline):
                unfinished += [guard.id for guard in patterns]
        return unfinished

    def _search(
        self, patterns: dict[Guard, Pattern], paths: list[str], found: dict[str, Hits], deadline: float
    ) -> bool:
        """False if the time ran out."""
        from stillgood.checks.guards.patterns import Patterns

        guards = list(patterns)
        together = Patterns([guard.forbid for guard in guards])
        for path in paths:
            if time.monotonic() > deadline:
                return False
            text = self.text_of(path)
            for guard in (guards[index] for index in together.candidates(text)) if text else ():
                if lines := [line for line, _ in patterns[guard].matches(text)]:
                    found[guard.id][path] = lines
        return True


def _under(scope: Sequence[str], sorted_paths: list[str]) -> list[str]:
    return sorted({path for pattern in scope for path in covered(pattern, sorted_paths)})
