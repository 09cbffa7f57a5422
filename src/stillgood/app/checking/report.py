"""From all findings to those that the user asked to see."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.app.checking.findings import all_findings
from stillgood.app.checking.memory import Memory
from stillgood.app.checking.snapshot import fork_point, snapshot
from stillgood.app.workspace import Workspace
from stillgood.capture.redact import redact
from stillgood.checks.gaps import gaps_in
from stillgood.checks.instructions import FACTS
from stillgood.checks.triage import baseline
from stillgood.checks.triage.fixes import apply_renames
from stillgood.model import paths
from stillgood.model.errors import StillgoodError
from stillgood.model.findings import Finding
from stillgood.records.instructions.startup import Startup, startups
from stillgood.repo.inventory import Inventory
from stillgood.system import files

BASELINE_FILE = f"{paths.RECORDS_FOLDER}/baseline.jsonl"


class Request(NamedTuple):
    paths: Sequence[str] = ()  # as the user typed them
    since: str = ""
    fix: bool = False
    use_baseline: bool = True


class Report(NamedTuple):
    findings: list[Finding]
    fixed: list[Finding]
    known: int  # how many were left out for being in the baseline, or there before `since`
    files: int
    startups: list[Startup]
    not_checked: list[str]

    @property
    def has_problems(self) -> bool:
        return any(finding.severity != "info" for finding in self.findings)

    def certain(self, with_facts: bool) -> list[Finding]:
        """The errors and warnings, and if wanted the info that is in no doubt."""
        return [
            each for each in self.findings if each.severity != "info" or (with_facts and each.code in FACTS)
        ]


def check(workspace: Workspace, request: Request, cwd: str) -> Report:
    named = [_inside(workspace, path, cwd) for path in request.paths]
    before = fork_point(workspace, request.since) if request.since else ""
    inventory = Inventory(workspace.repository)
    memory = Memory(workspace, inventory, named)
    wanted = {*named, *filter(None, map(memory.reader.resolve, named))}
    found = [each for each in all_findings(workspace, inventory, memory) if _concerns(each, wanted)]
    shown = list(map(_redacted, found))

    # The baseline and the past each on its own, as a finding may well be in both.
    unknown = baseline.without_known(shown, _baseline(workspace) if request.use_baseline else [])
    past = _known_at(workspace, before, named) if before and (unknown or request.fix) else []
    recent = set(baseline.without_known(shown, past))

    to_fix = [each for each in found if _redacted(each) in recent] if request.fix else []
    fixed = dict.fromkeys(map(_redacted, apply_renames(workspace.repository, to_fix)))
    new = [finding for finding in unknown if finding in recent and finding not in fixed]
    return Report(
        new,
        list(fixed),
        known=sum(finding not in fixed for finding in shown) - len(new),
        files=sum(_is_under(source.path, wanted) for source in memory.sources),
        startups=startups(memory.library.instructions),
        not_checked=[redact(gap.note) for gap in gaps_in(inventory)],
    )


def save_baseline(workspace: Workspace) -> int:
    """Accept every present error and warning, apart from those in this machine's own files."""
    findings = check(workspace, Request(use_baseline=False), workspace.root).findings
    entries = baseline.known(each for each in findings if not _is_private(each.path))
    files.write(workspace.repository.absolute(BASELINE_FILE), baseline.write_baseline(entries))
    return len(entries)


def _is_private(path: str) -> bool:
    return paths.is_absolute(path) or path.startswith((".git/", "../")) or path.endswith(".local.md")


def _baseline(workspace: Workspace) -> list[baseline.Known]:
    if not os.path.exists(os.path.join(workspace.root, BASELINE_FILE)):
        return []
    document = files.Document(workspace.repository.absolute(BASELINE_FILE), BASELINE_FILE)
    return baseline.read_baseline(BASELINE_FILE, document.text)


def _known_at(workspace: Workspace, commit: str, named: Sequence[str]) -> list[baseline.Known]:
    with snapshot(workspace, commit) as past:
        inventory = Inventory(past.repository)
        return baseline.known(map(_redacted, all_findings(past, inventory, Memory(past, inventory, named))))


def _inside(workspace: Workspace, path: str, cwd: str) -> str:
    relative = workspace.repository.relative(path, cwd)
    if relative is None:
        raise StillgoodError(f"{path} is outside the repository. Name a path inside it.")
    if not os.path.lexists(os.path.join(workspace.root, relative)):
        raise StillgoodError(f"{path} does not exist. Check the path.")
    return relative


def _concerns(finding: Finding, wanted: set[str]) -> bool:
    return any(_is_under(path, wanted) for path, _ in ((finding.path, finding.line), *finding.related))


def _is_under(path: str, wanted: set[str]) -> bool:
    while path and path not in wanted:
        path = path.rpartition("/")[0]
    return not wanted or path in wanted


def _redacted(finding: Finding) -> Finding:
    mention, message, suggestion = map(redact, (finding.mention, finding.message, finding.suggestion))
    return finding._replace(mention=mention, message=message, suggestion=suggestion)
