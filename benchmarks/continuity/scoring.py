"""Plays one scenario against one tool."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from .hooks import Hooks
from .judging import Finding
from .project import Project
from .scenarios import SCENARIOS, NothingToJudgeError
from .tools.base import Tool


@dataclass(frozen=True)
class Score:
    verdict: str
    findings: list[Finding] = field(default_factory=list)


@contextmanager
def set_up(kind: type[Tool], installation: Path, files: dict[str, str]) -> Iterator[Tool]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as resources:
        project = Project(Path(folder), files)
        project.commit()
        tool = kind(project, installation, resources)
        tool.set_up()
        project.commit()
        tool.hooks = Hooks(project, tool.plugin)
        yield tool


def score(kind: type[Tool], installation: Path, name: str) -> Score:
    scenario = SCENARIOS[name]
    with set_up(kind, installation, scenario.files) as tool:
        if not (
            tool.hooks.listen_to(scenario.events) or (scenario.may_check and kind.check is not Tool.check)
        ):
            return Score("no hook")
        try:
            findings = list(scenario.play(tool))
        except NothingToJudgeError as reason:
            return Score(str(reason))
    if all(finding.met for finding in findings):
        return Score("pass", findings)
    if name in kind.left_to_a_model:
        return Score("needs a model", findings)
    return Score("part" if any(f.met and not f.is_control for f in findings) else "miss", findings)
