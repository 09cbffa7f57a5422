"""Each error of a session from its first sighting on: what was tried against it, and what fixed it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from stillgood.checks.evidence import Part
from stillgood.checks.guards.commands import brings_in_commits, may_write_unseen
from stillgood.learn.symptoms.errors import Failure
from stillgood.learn.symptoms.runs import has_failed, has_passed, plain_command, repeated_commands
from stillgood.model.events import Event
from stillgood.model.tuples import NamedTuple
from stillgood.records.places import is_prose
from stillgood.repo.shell import Command, commands

# With more than this between a failure and a pass, nothing can be named as the fix.
_MAX_STEPS = 8
_MAX_OPEN = 40
_NOT_A_REMEDY = ("gh", "awk", "sort", "xargs", "for", "curl")


class Patch(NamedTuple):
    """The net effect of some edits on one file, as fingerprints of lines."""

    removed: set[str]
    added: set[str]


class Attempt(NamedTuple):
    steps: list[Event]  # edits and commands
    began: Event  # the failure that it answered
    run: Event  # the one that showed whether it worked


class Trouble:
    def __init__(self, subject: str, failure: Failure, run: Event) -> None:
        self.subject, self.line, self.is_a_test = subject, failure.line_of(subject), subject in failure.tests
        self.keys = set(failure.subjects[subject])
        self.runs = [run]  # that showed it
        self.failed: list[Attempt] = []
        self.fix: Attempt | None = None
        self.pending: list[Event] = []
        self._has_passed = False

    @property
    def may_yet_be_solved(self) -> bool:
        return not self._has_passed and _are_few(self.pending)

    def seen_again(self, failure: Failure, run: Event) -> None:
        self.keys |= failure.subjects[self.subject]
        if steps := [step for step in self.pending if not _syncing(step)]:
            self.failed.append(Attempt(steps, self.runs[-1], run))
        self.pending = []
        self.runs.append(run)

    def passed(self, run: Event) -> None:
        """A pass after no change is luck, and one on another branch's code is no fix of this."""
        is_altered = run.kind == "command" and plain_command(run.text) not in map(_command_of, self.runs)
        steps = [*self.pending, run] if is_altered else self.pending
        self._has_passed = True
        if steps and _are_few(steps) and not any(map(_swaps_code, steps)):
            self.fix = Attempt(steps, self.runs[-1], run)


def troubles_in(events: Iterable[Event]) -> list[Trouble]:
    """Oldest first, solved or not."""
    found: list[Trouble] = []
    unsolved: dict[str, Trouble] = {}
    for event in events:
        if has_failed(event):
            failure = Failure(event.data.get("failures", []))
            for subject in failure.subjects:
                if subject in unsolved:
                    unsolved[subject].seen_again(failure, event)
                else:
                    found.append(unsolved.setdefault(subject, Trouble(subject, failure, event)))
            unsolved = dict(list(unsolved.items())[-_MAX_OPEN:])
        elif has_passed(event):
            for trouble in [trouble for trouble in unsolved.values() if _settles(event, trouble)]:
                unsolved.pop(trouble.subject).passed(event)
        if unsolved and _is_a_step(event):
            for trouble in unsolved.values():
                trouble.pending.append(event)
    return found


def patches(steps: Sequence[Event]) -> dict[str, Patch]:
    """By path. A file is left out if one of its edits has no fingerprints."""
    edits = [step for step in steps if step.kind == "edit"]
    unknown = {edit.text for edit in edits if "added" not in edit.data}
    balances: dict[str, Counter[str]] = {edit.text: Counter() for edit in edits if edit.text not in unknown}
    for edit in (edit for edit in edits if edit.text not in unknown):
        balances[edit.text].update(edit.data["added"].split())
        balances[edit.text].subtract(edit.data["removed"].split())
    return {path: Patch(set(-lines), set(+lines)) for path, lines in balances.items() if any(lines.values())}


def _are_few(steps: list[Event]) -> bool:
    return len({step.text for step in steps}) <= _MAX_STEPS


def _settles(run: Event, trouble: Trouble) -> bool:
    is_the_same = not set(repeated_commands(run)).isdisjoint(map(_command_of, trouble.runs))
    if is_the_same or run.kind == "command":
        return is_the_same
    if trouble.is_a_test and trouble.subject.rpartition(":")[2] in run.text.replace(":", " ").split():
        return True
    passed = [Part(**part) for part in run.data.get("parts", ())]
    return any(_covers(passed, [Part(**part) for part in old.data.get("parts", ())]) for old in trouble.runs)


def _covers(passed: list[Part], earlier: list[Part]) -> bool:
    """`make test` does not say what it ran, but it stands for a run of a few tests."""
    whole = {part.kind for part in passed if not part.filtered and part.directory == ""}
    failed = [part for part in earlier if part.result == "fail"] or earlier
    return bool(failed) and all(
        (old.filtered and old.kind in whole) or any(part.includes(old) for part in passed) for old in failed
    )


def _command_of(run: Event) -> str:
    return plain_command(run.text)


def _is_a_step(event: Event) -> bool:
    if event.kind == "edit":
        return not is_prose(event.text)
    return event.kind == "command" and not has_failed(event) and _may_remedy(event.text)


@lru_cache(512)
def _may_remedy(script: str) -> bool:
    return any(may_write_unseen(c) and c.program not in _NOT_A_REMEDY for c in commands(script))


def _syncing(step: Event) -> list[Command]:
    script = step.text if step.kind == "command" and "git " in step.text else ""
    return list(filter(brings_in_commits, commands(script)))


def _swaps_code(step: Event) -> bool:
    """A last word with a dot in it names files to restore, not a branch."""
    return any(
        {"stash", "switch", "checkout"} & set(c.words) and "." not in c.words[-1] for c in _syncing(step)
    )
