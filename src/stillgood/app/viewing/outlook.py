"""What the next session will be told, section by section, with what each costs."""

import re
from typing import NamedTuple

from stillgood.app.sessions import briefing
from stillgood.app.sessions.catching_up import catch_up_on_branch
from stillgood.app.workspace import Workspace
from stillgood.model.text import CLOSING, OPENING, tokens
from stillgood.recall.brief import session_brief

_LABELLED = re.compile(r"- \[(?P<id>[^\] ]+) \| (?P<source>[^\]|]+) \| (?P<state>[^\]|]+)\] (?P<text>.*)")


class BriefLine(NamedTuple):
    text: str
    record: str = ""  # the id in its label, if that names a record
    source: str = ""
    state: str = ""


class BriefSection(NamedTuple):
    heading: str
    lines: list[BriefLine]
    tokens: int


class Brief(NamedTuple):
    text: str
    sections: list[BriefSection]
    tokens: int
    budget: int
    omitted: int
    warnings: list[str]


def next_brief(workspace: Workspace) -> Brief:
    catch_up_on_branch(workspace)
    memory, budget = briefing.at_start(workspace), workspace.config.budget
    delivery = session_brief(memory, budget)
    body = delivery.text.removeprefix(OPENING).removesuffix(CLOSING).strip()
    sections = [_section(workspace, block) for block in body.split("\n\n") if block]
    return Brief(delivery.text, sections, tokens(delivery.text), budget, delivery.omitted, [*memory.warnings])


def _section(workspace: Workspace, block: str) -> BriefSection:
    lines = block.split("\n")
    heading = lines.pop(0).removeprefix("## ") if block.startswith("## ") else ""
    return BriefSection(heading, [_line(workspace, line) for line in lines], tokens(block))


def _line(workspace: Workspace, line: str) -> BriefLine:
    label = _LABELLED.fullmatch(line)
    if label and workspace.catalog.get(label["id"]):
        return BriefLine(label["text"], label["id"], label["source"], label["state"])
    return BriefLine(line)
