"""The forgetting curve: what is not used halves in strength at a pace set by its kind."""

from stillgood.model.events import USER_WORDS

DAY = 86_400
PROPOSAL_DAYS = 28
SESSION_NOTE_DAYS = 3  # of silence, for a session that never reported its end
TEAM_DAYS = 90  # for copies of teammates' events, which the hub still has
TASK_KINDS = ("checkpoint", "message")
TASK_DAYS = 90  # not even the size cap takes these sooner

_HALF_LIVES = {
    **dict.fromkeys(("read", "todo", "todos"), 10),
    **dict.fromkeys(("command", "edit", "check", "delivery", "compaction", "summary"), 30),
    **dict.fromkeys(("reply", "plan", *TASK_KINDS), 60),
}
_LONG_HALF_LIFE = 365  # episodes, conclusions, the user's words, and whatever another tool had saved
_HALVINGS = 3
_MAX_DOUBLINGS = 4


def half_life(kind: str, uses: int = 0) -> int:
    """In days. Each day of real use doubles it."""
    return _HALF_LIVES.get(kind, _LONG_HALF_LIFE) << min(uses, _MAX_DOUBLINGS)


def lifetime(kind: str, uses: int = 0) -> int:
    """The unused days after which an eighth of the strength is left, and the event goes."""
    return _HALVINGS * half_life(kind, uses)


def halvings(kind: str, idle_seconds: float, uses: int = 0) -> float:
    """How far down the curve an event is. The strength itself would round to nothing for old ones."""
    return idle_seconds / DAY / half_life(kind, uses)


def fades(kind: str) -> bool:
    """Only the size cap takes what the user typed."""
    return kind not in USER_WORDS
