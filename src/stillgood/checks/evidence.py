"""What the recorded checks prove about the code as it is now."""

from collections.abc import Mapping, Sequence

from stillgood.model.events import Event
from stillgood.model.text import some_of
from stillgood.model.tuples import NamedTuple


class Part(NamedTuple):
    """One check within a shell call."""

    kind: str
    runner: str
    command: str
    directory: str | None  # None outside the repository
    filtered: bool
    result: str

    @property
    def script(self) -> str:
        """What runs this check again from the repository's root."""
        if not self.directory:
            return self.command
        from stillgood.repo.shell.syntax import quote

        return f"cd {quote(self.directory)} && {self.command}"

    def includes(self, other: "Part") -> bool:
        """Whether running this also runs all of `other`."""
        if (self.kind, self.runner) != (other.kind, other.runner) or self.directory != other.directory:
            return False
        is_wider = other.command.startswith((f"{self.command}::", f"{self.command} -"))
        return self.command == other.command or (self.kind != "other" and (is_wider or not self.filtered))


class Evidence(NamedTuple):
    id: str
    command: str
    result: str
    fresh: bool
    changed: list[str]
    summary: str
    failures: list[str]
    parts: list[Part]
    content: str  # empty if the code it ran on is unknown
    at: float
    session: str
    branch: str
    author: str = ""  # a teammate's role on the hub; empty for a run in this clone
    exit_code: int | None = None  # of the whole command, which may hold more than its checks

    @property
    def script(self) -> str:
        return " && ".join(part.script for part in self.parts) or self.command

    @property
    def filtered(self) -> bool:
        return any(part.filtered for part in self.parts)

    @property
    def freshness(self) -> str:
        if self.fresh:
            return "fresh"
        return f"stale, changed since: {some_of(self.changed)}" if self.changed else "code state unknown"


def fingerprints_in(events: Sequence[Event]) -> set[str]:
    return {
        event.data[name] for event in events for name in ("content", "content_after") if event.data.get(name)
    }


def assess(event: Event, now: str, changes: Mapping[str, list[str]]) -> Evidence:
    """`changes` gives the files that differ between each earlier fingerprint and the present one."""
    before = event.data.get("content", "")
    after = event.data.get("content_after", before)
    return Evidence(
        event.id,
        event.text,
        event.data["result"],
        fresh=bool(now) and before == after == now,
        changed=sorted({*changes.get(before, ()), *changes.get(after, ())}),
        summary=event.data["summary"],
        failures=event.data["failures"],
        parts=[Part(**part) for part in event.data["parts"]],
        content=before if before == after else "",
        at=event.at,
        session=event.session,
        branch=event.branch,
        author=event.data.get("author", ""),
        exit_code=event.data.get("exit"),
    )


def last_words(evidence: Sequence[Evidence]) -> list[Evidence]:
    """Of runs given newest first, those that no later run has answered."""
    kept: list[Evidence] = []
    for earlier in evidence:
        if not any(_answers(later, earlier) for later in kept):
            kept.append(earlier)
    # An inconclusive run adds nothing to a clear one of the same check on the same code.
    clear = {(run.script, run.content) for run in kept if run.result != "unknown"}
    return [run for run in kept if run.result != "unknown" or (run.script, run.content) not in clear]


def _answers(later: Evidence, earlier: Evidence) -> bool:
    if earlier.fresh and not later.fresh:
        return False
    if earlier.fresh and earlier.result == "fail" and later.author != earlier.author:
        return False  # that it passes on another machine does not mend it on this one
    if later.script == earlier.script:
        return later.result != "unknown" or earlier.result == "unknown" or later.content != earlier.content
    passed = [part for part in later.parts if part.result == "pass"]
    if earlier.filtered and not earlier.fresh:
        # `make test` does not say what it ran, but it outdates a stale run of a few tests.
        whole_kinds = {part.kind for part in passed if not part.filtered and part.directory == ""}
        if whole_kinds.issuperset(part.kind for part in earlier.parts):
            return True
    return bool(earlier.parts) and all(any(part.includes(old) for part in passed) for old in earlier.parts)
