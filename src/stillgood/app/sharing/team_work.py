"""What the brief says of work in other clones. It reads only what the last sync left in the journal."""

import time

from stillgood.app.workspace import Workspace
from stillgood.journal import teammates
from stillgood.journal.ledger import Ledger
from stillgood.model.events import Event
from stillgood.model.text import one_line, some_of
from stillgood.model.times import minute_of
from stillgood.recall.wording import quoted, teammate

_IN_FULL, _IN_SHORT, _CLAIMS = 2, 3, 5
_RECENT_SECONDS = 7 * 24 * 3600
_CANDIDATES = 200


def team_lines(workspace: Workspace) -> list[str]:
    """The last sessions on this branch in full, who holds which step, and this week's other work."""
    journal, ledger = workspace.journal, Ledger(workspace.journal)
    failure = ledger.get("failure")
    if not (ledger.get("lineage") or failure):  # no sync was ever begun
        return []
    from stillgood.app.sharing.claims import held_elsewhere

    latest: dict[tuple[str, str], Event] = {}
    for episode in teammates.from_teammates(journal, "episode", _CANDIDATES):
        if time.time() - episode.at < _RECENT_SECONDS:
            latest.setdefault((episode.data["author"], episode.branch), episode)
    # In a busy team, what the user left on another machine must not be crowded out.
    role = ledger.get("role")
    own = [episode for (author, _), episode in latest.items() if author == role]
    on_branch = teammates.episodes_on(journal, workspace.branch, _IN_FULL)
    here = _distinct([*(e for e in own if e.branch == workspace.branch), *on_branch])[:_IN_FULL]
    rest = _distinct([*here, *own[:2], *latest.values()])[len(here) :]
    held = [
        f"- [{teammate(claim.author)}] Holds step {quoted(claim.step, 40)} of {quoted(claim.task, 80)}"
        for claim in held_elsewhere(workspace)
    ]
    return [
        *([f"- This may be out of date. {one_line(failure)}"] if failure else []),
        *map(_in_full, here),
        *held[:_CLAIMS],
        *map(_in_short, rest[:_IN_SHORT]),
    ]


def _distinct(episodes: list[Event]) -> list[Event]:
    return list({episode.number: episode for episode in episodes}.values())


def _in_full(episode: Event) -> str:
    data = episode.data
    failed = [item for item in data["failed"] if not any(item in line for line in data["open"][-3:])]
    facts = {
        "Asked": _joined([*data["asked"][:1], *data["asked"][1:][-1:]], 400),
        "Edited": some_of(data["files"], 6),
        "Left open": _joined(data["open"][-3:], 400),
        "Tried and failed": _joined(failed[-2:], 240),
        "Done": _joined(data["done"][-2:], 240),
    }
    told = " ".join(f"{name}: {quoted(text, 400)}" for name, text in facts.items() if text)
    return f"{_label(episode)} On this branch, {minute_of(episode.at)}. {told}"


def _in_short(episode: Event) -> str:
    request = quoted(next(iter(episode.data["asked"]), episode.text), 160)
    return f"{_label(episode)} On {quoted(episode.branch, 60)}, {minute_of(episode.at)}. Asked: {request}"


def _joined(items: list[str], limit: int) -> str:
    return " | ".join(one_line(item, limit // len(items)) for item in items)


def _label(episode: Event) -> str:
    return f"- [{episode.id} | {teammate(episode.data['author'])}]"
