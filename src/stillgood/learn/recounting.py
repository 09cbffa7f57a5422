"""What was asked, done, tried and left open in a session, according to its events."""

import re
from collections.abc import Iterator, Sequence

from stillgood.learn.dependencies import dependency_changes
from stillgood.learn.habits import runs_in
from stillgood.model.events import Event
from stillgood.model.sentences import sentences
from stillgood.model.text import one_line
from stillgood.recall.work import is_request, todos_in
from stillgood.repo.shell import commands

Lists = dict[str, list[str]]

_ITEM_BYTES, _REQUEST_BYTES = 200, 300
# Every stop comes here, so patterns are compiled only when they are needed.
_ASIDE = r"(?is)(?!.{0,40}\b(?:(?:can|could|would) (?:you|we)|let's|please)\b).*\?\W{0,5}"
_COMMIT = r"commit .*-(?:a?m|-message) (?!\"\$)"
_SETBACK_CUES = ("t work", "t help", "t fix", "approach fail", "ead end", " worse", "reverted", "rolled back")
_SETBACK = (
    r"(?i)\b(?:did(?:n't| not) (?:work|help|fix)|(?:that|this) approach (?:fails|failed|won't work)|dead end"
    r"|made (?:it|things) worse|(?:I've|I have|I) (?:reverted|rolled back))\b"
)


def lists_of(events: Sequence[Event]) -> Lists:
    prompts = [event for event in events if event.kind == "prompt"]
    requests = [prompt for prompt in prompts if is_request(prompt)] or prompts
    todos = todos_in(events)
    results = _last_results(events)
    # A user who steers by declining edits would otherwise crowd out every real failure.
    older_refusals = [event for event in events if event.kind == "rejection"][:-2]
    done = [
        *(todo.text for todo in todos if todo.status == "completed"),
        *(f"Decided: {event.text}" for event in events if event.kind == "decided"),
        *(f"Committed: {subject}" for event in events for subject in _commit_subjects(event)),
        *(f"Last reply, not verified: {e.text}" for e in _own(events, "reply")[-1:]),
        *(line for line, passed in results if passed),
    ]
    left = [
        *(todo.text for todo in todos if todo.status != "completed"),
        *_unanswered(events),
        *(line for line, passed in results if not passed),
    ]
    lists = {
        "done": done,
        "failed": [line for event in events if event not in older_refusals for line in _setbacks(event)],
        "dependencies": dependency_changes(events),
        "open": left,
    }
    return {
        "asked": [one_line(e.text, _REQUEST_BYTES) for e in _without_asides(requests)],
        **{name: [one_line(item, _ITEM_BYTES) for item in items] for name, items in lists.items()},
        "files": [event.text for event in reversed(events) if event.kind == "edit"],
        "ran": runs_in(events),
    }


def _without_asides(requests: list[Event]) -> list[Event]:
    """A question along the way says less of the work than the first and the last message do."""
    ends = requests[:1] + requests[-1:]
    return [event for event in requests if event in ends or not re.fullmatch(_ASIDE, event.text.strip())]


def _own(events: Sequence[Event], *kinds: str) -> list[Event]:
    return [event for event in events if event.kind in kinds and not event.agent]


def _unanswered(events: Sequence[Event]) -> list[str]:
    """A session that ends on the user's message or on a tool call was cut short."""
    turns = _own(events, "prompt", "reply", "edit", "command", "check")
    asked = [event for event in turns if is_request(event)] or _own(events, "prompt")
    return [f"Unfinished: {asked[-1].text}"] if asked and turns[-1].kind != "reply" else []


def _last_results(events: Sequence[Event]) -> list[tuple[str, bool]]:
    """The last run of the tests, and the very last check. Each with whether it passed and still counts."""
    checks = [event for event in events if event.kind == "check"]
    tests = [check for check in checks if any(part["kind"] == "test" for part in check.data.get("parts", ()))]
    last_edit = max((event.at for event in events if event.kind == "edit"), default=0.0)
    results = []
    for check in dict.fromkeys([*tests[-1:], *checks[-1:]]):
        result, is_stale = check.data["result"], last_edit > check.at
        label = f"Last {'test run' if check in tests else 'check'}: {result}"
        line = f"{label}{', edited since' if is_stale else ''}: {_outcome(check)}"
        results.append((line, result == "pass" and not is_stale))
    return results


def _outcome(run: Event) -> str:
    detail = next(iter(run.data.get("failures", ())), "") or run.data.get("summary", "")
    return f"`{one_line(run.text, 70)}`" + (f": {detail}" if detail else "")


def _commit_subjects(event: Event) -> Iterator[str]:
    if subject := event.data.get("committed"):
        yield subject
    elif event.data.get("exit") == 0 and re.search(_COMMIT, event.text):
        for command in commands(event.text):
            for option, message in zip(command.tokens, command.tokens[1:], strict=False):
                is_commit = command.program == "git" and "commit" in command.words
                if is_commit and option.text in ("-m", "-am", "--message") and not message.expands:
                    yield message.text.strip().partition("\n")[0]
                    break


def _setbacks(event: Event) -> Iterator[str]:
    if event.kind == "ruled-out":
        yield f"Ruled out: {event.text}"
    elif event.kind == "rejection":
        yield f"The user declined {event.data.get('tool') or 'a tool call'}: {event.text}"
    elif event.kind == "reply" and any(cue in event.text for cue in _SETBACK_CUES):
        yield from (sentence for sentence in sentences(event.text) if re.search(_SETBACK, sentence))
    elif event.data.get("result") == "fail" or (event.kind == "command" and event.data.get("failures")):
        yield _outcome(event)
