"""The task board, arranged by what someone could do next."""

import shlex
from typing import NamedTuple

from stillgood.app.tasks.board import Fields, board
from stillgood.app.workspace import Workspace
from stillgood.model.tasks import FINISHED

COLUMNS = ("waiting", "ready", "in-progress", "done")


class Card(NamedTuple):
    task: Fields  # as `task show --json` gives it
    columns: dict[str, list[Fields]]  # the steps in each of COLUMNS
    gates: list[tuple[Fields, str]]  # milestones that wait only for approval, with the command that gives it

    @property
    def claimed(self) -> list[Fields]:
        return [step for step in self.columns["in-progress"] if step["claim"]]


def cards(workspace: Workspace, with_archived: bool) -> list[Card]:
    """Those that wait for the user come first, then those being worked on, and finished ones last."""
    found = map(card_of, board(workspace, with_archived=with_archived))
    return sorted(
        found,
        key=lambda card: (card.task["status"] in ("finished", "archived"), not card.gates, not card.claimed),
    )


def card_of(task: Fields, milestone_id: str = "") -> Card:
    """With a milestone, the columns hold only its steps."""
    columns: dict[str, list[Fields]] = {name: [] for name in COLUMNS}
    for milestone in task["milestones"]:
        for step in milestone["steps"] if milestone_id in ("", milestone["id"]) else ():
            columns[_column(task, step)].append(step)
    gates = [
        (milestone, shlex.join(["stillgood", "task", "approve", task["name"], milestone["id"]]))
        for milestone in task["milestones"]
        if milestone["status"] == "at-gate" and task["status"] != "archived"
    ]
    return Card(task, columns, gates)


def _column(task: Fields, step: Fields) -> str:
    if step["status"] in FINISHED or (step["claim"] and step["claim"]["finished"]):
        return "done"
    if step["claim"] or step["status"] == "in-progress":
        return "in-progress"
    return "ready" if step["ready"] and not task["obstacles"] else "waiting"
