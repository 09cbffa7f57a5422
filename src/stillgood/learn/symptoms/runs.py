"""How a command or check ended, and whether a later one is the same run again."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.model.events import Event

_MAX_ADDED_WORDS = 12
_NOT_A_RUN = ("--help", "-h", "--version", "--dry-run")


def has_failed(run: Event) -> bool:
    if run.kind == "check":
        return run.data.get("result") == "fail"
    return bool(run.data.get("exit") or run.data.get("failures"))


def has_passed(run: Event) -> bool:
    if run.kind == "check":
        return run.data.get("result") == "pass"
    return run.data.get("exit") == 0 and not has_failed(run)


def plain_command(text: str) -> str:
    return " ".join(word for word in text.split() if word != "2>&1")


def repeated_commands(run: Event) -> list[str]:
    """The commands that have passed if this one has: itself, and itself without a preparation or options."""
    words = plain_command(run.text).split(" ")
    shorter = []
    for count in range(1, min(len(words), _MAX_ADDED_WORDS + 1)):
        before, after = words[count - 1], words[-count:]
        if before in ("&&", "sudo") or before.endswith(";") or "=" in before.lstrip("-")[1:]:
            shorter.append(words[count:])
        are_options = after[0].startswith("-") and not any(set(word) & set("|;&") for word in after)
        # A check's options may select only some of its tests.
        if are_options and run.kind == "command" and set(after).isdisjoint(_NOT_A_RUN):
            shorter.append(words[:-count])
    return [" ".join(each) for each in (words, *shorter)]
