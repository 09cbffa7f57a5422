"""Whether an edit undoes what fixed an error, or repeats what failed against it and was taken back."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillgood.capture.lines import Change
from stillgood.learn.symptoms.troubles import Attempt, Patch, Trouble, patches
from stillgood.model.events import Event


class Lesson(NamedTuple):
    """What one attempt did to one file."""

    trouble: Trouble
    attempt: Attempt
    path: str
    patch: Patch  # for a fix, `removed` also holds the lines of failed attempts before it

    @property
    def is_a_fix(self) -> bool:
        return self.attempt is self.trouble.fix

    @property
    def signs(self) -> set[str]:
        """An edit that goes against it removes (`-`) or adds (`+`) one of these lines."""
        with_lines, without = ("-", "+") if self.is_a_fix else ("+", "-")
        added = {with_lines + line for line in self.patch.added}
        return added or {without + line for line in self.patch.removed}


def lessons_of(troubles: Sequence[Trouble]) -> Iterator[Lesson]:
    for trouble in troubles:
        for attempt in trouble.failed:
            yield from (Lesson(trouble, attempt, *pair) for pair in patches(attempt.steps).items())
        if trouble.fix:
            overall = patches([step for attempt in (*trouble.failed, trouble.fix) for step in attempt.steps])
            for path, patch in patches(trouble.fix.steps).items():
                # Taking a failed attempt back is no part of the fix; doing it again is a dead end.
                if net := overall.get(path):
                    broken = net.removed | (patch.removed if patch.added & net.added else set())
                    yield Lesson(trouble, trouble.fix, path, Patch(broken, patch.added & net.added))


def undoes(change: Change, fix: Patch) -> bool:
    """A fix that is only reworded or tuned is not undone: the broken code is back, or nothing replaced it."""
    removed, added = set(change.removed), set(change.added)
    if not fix.added:
        return bool(fix.removed) and fix.removed <= added
    return bool(fix.added & removed and fix.removed & added) or change.deletes(fix.added)


def repeats(change: Change, dead_end: Patch) -> bool:
    if dead_end.added:
        return dead_end.added <= set(change.added)
    return change.deletes(dead_end.removed)


def was_taken_back(lesson: Lesson, later: Sequence[Event]) -> bool:
    """Going by the edits after it. One without fingerprints, or a restore by git, may have done it."""
    after = [event for event in later if event.at > lesson.attempt.run.at]
    restores = (e for e in after if e.kind == "command" and ("git checkout" in e.text or "git re" in e.text))
    edits = [event for event in after if event.kind == "edit" and event.text == lesson.path]
    if any(restores) or any("added" not in edit.data for edit in edits):
        return True
    since = patches(edits).get(lesson.path, Patch(set(), set()))
    return (
        bool(lesson.patch.added & since.removed)
        if lesson.patch.added
        else lesson.patch.removed <= since.added
    )
