"""From events as a client reported them to events that the journal may keep."""

from __future__ import annotations

from stillgood.capture.redact import redact
from stillgood.model.events import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    # Given a path and the folder it starts from, the path in the repository; None outside it.
    Locator = Callable[[str, str], str | None]

MAX_TYPED_CHARACTERS = 200_000
_LIMITS = {"reply": 4000, "plan": 8000, "todo": 500}
_MEANINGFUL_WITHOUT_TEXT = ("todos", "todo", "compaction", "withdrawal")


def refine(event: Event, cwd: str, locate: Locator) -> list[Event]:
    """Redacted, cut to size, with paths relative to the repository. Hooks and imports both use it."""
    if event.kind in ("read", "edit"):
        path = locate(event.text, cwd)
        if not path or not is_work(path):
            return []
        return [event.derive(event.kind, redact(path), _fingerprints(event))]
    if event.kind == "shell":
        from stillgood.capture.commands import shell_events

        return shell_events(event, cwd, locate)
    if event.kind == "summary":
        from stillgood.capture.summaries import summary_events

        return summary_events(event)
    if event.kind == "background-end":  # it means something only beside the run that it ends
        return []
    text = redact(event.text)
    if event.kind in ("reply", "plan"):
        text = without_code(text)
    if not text.strip() and event.kind not in _MEANINGFUL_WITHOUT_TEXT:
        return []
    data = dict(event.data)
    if "question" in data:
        data["question"] = redact(data["question"])[:500]
    if "items" in data:
        data["items"] = [{**item, "text": redact(item["text"])[:500]} for item in data["items"]]
    return [event.derive(event.kind, text[: _LIMITS.get(event.kind, MAX_TYPED_CHARACTERS)], data)]


def is_work(path: str) -> bool:
    """Git's own files, such as a stale `index.lock`, are no part of it."""
    return "/.git/" not in f"/{path}/"


def _fingerprints(event: Event) -> dict[str, str]:
    if not event.data:
        return {}
    from stillgood.capture.lines import reported_change

    return reported_change(event.data).data


def without_code(text: str) -> str:
    """Fenced blocks are usually file contents, which the journal never holds."""
    return "[code]".join(text.split("```")[::2])
