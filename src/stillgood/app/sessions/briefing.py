"""Gathering what each kind of brief draws on."""

from stillgood.app import health
from stillgood.app.evidence.freshness import recent_evidence, session_evidence
from stillgood.app.handoffs.finding import current_handoff
from stillgood.app.records.lookup import applies, session_note, wording
from stillgood.app.records.memory_bank import bank_lines
from stillgood.app.records.standing import violated
from stillgood.app.sharing.team_work import team_lines
from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import last_words
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.model.tasks import TaskBrief
from stillgood.recall.brief import Memory
from stillgood.recall.work import last_sessions, lineage, work_of
from stillgood.records.tasks.places import task_folders

_CONCLUSIONS = ("ruled-out", "decided")
_MAX_CONCLUSIONS = 10


def at_start(workspace: Workspace, session: str = "") -> Memory:
    journal = workspace.journal
    conclusions = [
        e for kind in _CONCLUSIONS for e in journal.latest(kind, workspace.branch, _MAX_CONCLUSIONS)
    ]
    return of_sessions(workspace, last_sessions(journal, workspace.branch, apart_from=session))._replace(
        evidence=last_words(recent_evidence(workspace)),
        conclusions=_distinct(conclusions),
        handoff=_handoff_verdict(workspace),
        task=_task(workspace),
        team=team_lines(workspace),
        bank=bank_lines(workspace),
        warnings=health.warnings(workspace),
    )


def within(workspace: Workspace, session: str) -> Memory:
    """Only what this session said, did or took over: another may be running in the same folder."""
    return of_sessions(workspace, lineage(workspace.journal, session))._replace(
        evidence=session_evidence(workspace, session),
        conclusions=workspace.journal.recent(session, _CONCLUSIONS, _MAX_CONCLUSIONS)[::-1],
        task=_task(workspace),
        warnings=health.warnings(workspace),
    )


def of_sessions(workspace: Workspace, sessions: list[str]) -> Memory:
    catalog, broken = workspace.catalog, violated(workspace)
    candidates = dict.fromkeys([*catalog.briefed(), *filter(None, map(catalog.get, sorted(broken)))])
    records = [record for record in candidates if applies(workspace, record)]
    for session in sessions or [""]:
        records += map(session_note, workspace.journal.recent(session, ("note",), 50))
    live, waiting = catalog.tally()
    work = work_of(workspace.journal, sessions)
    return Memory(
        records, wording(workspace), work, violated=broken, needs_legend=live > 0, proposals=waiting
    )


def _task(workspace: Workspace) -> TaskBrief:
    if not task_folders(workspace.root):
        return TaskBrief()
    from stillgood.app.tasks.briefing import task_brief

    return task_brief(workspace)


def _distinct(events: list[Event]) -> list[Event]:
    return list({event.text: event for event in events}.values())


def _handoff_verdict(workspace: Workspace) -> list[str]:
    path = current_handoff(workspace)
    if not path:
        return []
    from stillgood.app.handoffs.recovering import verdict_lines

    try:
        return verdict_lines(workspace, path)
    except (StillgoodError, OSError) as error:
        return [f"- {path} could not be checked: {error}"]
