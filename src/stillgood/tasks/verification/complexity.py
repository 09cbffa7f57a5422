"""How demanding the work that is left is. docs/tasks.md explains the weights."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.tasks.clearance import INFO
from stillgood.tasks.verification.clarity import files_of
from stillgood.tasks.verification.impact import Impact
from stillgood.tasks.verification.risks import domains_of
from stillgood.tasks.verification.subject import Flaw, Plan, words_of

WEIGHTS = {"scope": 25, "architecture": 25, "risk": 20, "dependencies": 15, "ambiguity": 15}

_STRUCTURAL = re.compile(
    r"(?i)\b(?:architectur|breaking|public api|schema|protocol|rewrite|redesign|new service"
    r"|framework|monolith)"
)
_HARD = re.compile(r"(?i)\b(?:concurren|race condition|distributed|encrypt|payment|downtime|irreversible)")
_STATED = re.compile(r"(?i)\bcomplexity(?: score)?[*_:= ]{1,6}(\d{1,3}) ?%")


class Complexity(NamedTuple):
    score: int
    factors: dict[str, int]  # each out of 100
    stated: int  # by the plan itself, which can only raise the score


def complexity_of(plan: Plan, impact: Impact, flaws: Sequence[Flaw]) -> Complexity:
    files = {path for step in plan.open_steps for path in files_of(step, plan)}
    folders = {path.rpartition("/")[0] for path in files}
    users = {path for paths in impact.users.values() for path in paths}
    words = " ".join([plan.part("summary"), *map(words_of, plan.open_steps)]).lower()
    links = sum(len(step.depends_on) for step in plan.open_steps)
    premises = sum("dependencies and assumptions" in passage.parts for passage in plan.task.plan)
    doubts = sum(f.angle in ("assumptions", "criteria", "clarity") and f.severity != INFO for f in flaws)
    shares = {
        "scope": max(len(files) / 30, len(plan.open_steps) / 25),
        "architecture": len(folders) / 12 + len(users) / 40 + len(set(_STRUCTURAL.findall(words))) / 4,
        "risk": (len(domains_of(plan)) + len(set(_HARD.findall(words)))) / 4,
        "dependencies": premises / 8 + links / 30,
        "ambiguity": doubts / 10,
    }
    factors = {name: round(100 * min(share, 1)) for name, share in shares.items()}
    computed = round(sum(WEIGHTS[name] * factor for name, factor in factors.items()) / 100)
    said = " ".join(statement.text for statement in plan.statements if not statement.is_finished)
    stated = min(max(map(int, _STATED.findall(said)), default=0), 100)
    return Complexity(max(computed, stated), factors, stated)
