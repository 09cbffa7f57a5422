"""Whether an edit undoes what fixed an error, or repeats what failed against it and was taken back."""

from collections.abc import Iterator, Sequence

from stillgood.capture.lines import Change
from stillgood.learn.symptoms.troubles import Attempt, Patch, Trouble, patches
from stillgood.model.events import Event
from stillgood.model.tuples import NamedTuple

_RESETS = ("git checkout", "git restore", "git reset", "git stash")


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
        fix = trouble.fix
        overall = patches([step for each in (*trouble.failed, fix) for step in each.steps]) if fix else {}
        for attempt in trouble.failed:
            for path, patch in patches(attempt.steps).items():
                # What was in place when the error ended was too little, perhaps, but no dead end.
                if not (patch.added and path in overall and patch.added <= overall[path].added):
                    yield Lesson(trouble, attempt, path, patch)
        for path, patch in patches(fix.steps).items() if fix else ():
            # Taking a failed attempt back is no part of the fix.
            if fix and (net := overall.get(path)):
                kept = patch.added & net.added
                yield Lesson(
                    trouble, fix, path, Patch(net.removed | patch.removed if kept else net.removed, kept)
                )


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


def was_taken_back(lesson: Lesson, history: Sequence[Event]) -> bool:
    """Going by the edits after it. One without fingerprints, or a reset by git, may have done it."""
    later = [event for event in history if event.at > lesson.attempt.run.at]
    resets = (e for e in later if e.kind == "command" and any(reset in e.text for reset in _RESETS))
    edits = [event for event in later if event.kind == "edit" and event.text == lesson.path]
    if any(resets) or any("added" not in edit.data for edit in edits):
        return True
    tried, since = lesson.patch, patches(edits).get(lesson.path, Patch(set(), set()))
    return bool(tried.added & since.removed) if tried.added else tried.removed <= since.added
