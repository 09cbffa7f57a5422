"""Testing a handoff against git, the records and the evidence."""

from __future__ import annotations

import os

from stillgood.app.evidence.freshness import recent_evidence
from stillgood.app.handoffs.finding import current_handoff, handoffs
from stillgood.app.records.harm import harm_to, harmed
from stillgood.app.records.standing import standing
from stillgood.app.workspace import Workspace
from stillgood.checks.contradictions.succession import successions
from stillgood.checks.recovery.decisions import judge_decisions
from stillgood.checks.recovery.report import Item, Recovery
from stillgood.checks.recovery.repository import RepositoryClaims
from stillgood.checks.recovery.verification import judge_checks
from stillgood.model.errors import StillgoodError
from stillgood.model.paths import TASKS_FOLDER, task_name
from stillgood.model.text import counted, one_line, some_of
from stillgood.records.claims.claim import Claim
from stillgood.records.claims.reading import claims_in
from stillgood.records.places import handoff_path
from stillgood.records.tasks.places import STATE, file_in, is_task, task_folders
from stillgood.system import files
from stillgood.system.files import Document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from stillgood.model.guards import Guard
    from stillgood.model.records import Record
    from stillgood.records.tasks.folder import Task

_MAX_HANDOFF_BYTES = 1024 * 1024


def find_handoff(workspace: Workspace, task: str = "", cwd: str = "") -> str:
    """The handoff of a task or of this branch, a file that is named, or else the only one there is.

    A task without a handoff has its tasks.md instead.
    """
    named = workspace.repository.relative(task, cwd) if task else None
    if named and os.path.isfile(os.path.join(workspace.root, named)):
        return named
    wanted = (
        handoff_path(task_name(task)) if task else current_handoff(workspace) or handoff_path(workspace.task)
    )
    found = handoffs(workspace)
    if matches := [path for path in found if path.lower() == wanted.lower()]:
        return matches[0]
    if is_task(workspace.root, folder := wanted.rpartition("/")[0]) and folder:
        return file_in(workspace.root, folder, STATE)
    if len(found) == 1 and not task:
        return found[0]
    if not found and not task and len(folders := task_folders(workspace.root)) == 1:
        return file_in(workspace.root, folders[0], STATE)
    fix = f"Name one of {some_of(found)}." if found else "Write one with `stillgood handoff`."
    raise StillgoodError(f"There is no handoff at {wanted}. {fix}")


def read_handoff(workspace: Workspace, path: str) -> Document:
    return Document(workspace.repository.absolute(path), path, _MAX_HANDOFF_BYTES)


def listed_checks(workspace: Workspace, path: str) -> list[str]:
    listed = [claim.value for claim in _claims(workspace, path) if claim.kind == "check"]
    if task := _task_around(workspace, path):
        from stillgood.app.tasks.reopening import commands_of_done_steps

        listed += commands_of_done_steps(task)
    return list(dict.fromkeys(listed))


def _claims(workspace: Workspace, path: str) -> list[Claim]:
    is_a_handoff = not path.lower().endswith(f"/{STATE}") or not _task_around(workspace, path)
    return claims_in(read_handoff(workspace, path).text) if is_a_handoff else []


def _task_around(workspace: Workspace, path: str) -> Task | None:
    folder = path.rpartition("/")[0]
    if not folder.startswith(f"{TASKS_FOLDER}/") or not is_task(workspace.root, folder):
        return None
    from stillgood.records.tasks.folder import Task

    return Task(folder, workspace.repository.absolute)


def recover(workspace: Workspace, path: str, later_work: Set[str] = frozenset()) -> Recovery:
    claims = _claims(workspace, path)
    report = Recovery(path)
    content = workspace.fingerprint
    if claims:
        about_git = RepositoryClaims(workspace.repository, workspace.changes, claims, report)
        about_git.test(content, workspace.is_memory, later_work)
    records = workspace.catalog.citable_by("\n".join(claim.value for claim in claims))
    judge_decisions(claims, records, lambda record: standing(workspace, record), report)
    judge_checks(claims, recent_evidence(workspace, any_branch=True), content, report)
    if task := _task_around(workspace, path):
        from stillgood.app.tasks.reopening import judge_task

        judge_task(workspace, task, report)
    report.contradictions += _leftovers(workspace, records) + _broken_guards(workspace)
    if report.contradictions:
        first = report.contradictions[0]
        advice = (
            f"Settle {counted(len(report.contradictions), 'contradiction')} before building on this handoff."
        )
        report.next_actions.insert(0, first._replace(text=advice))
    kind = "next" if any(claim.kind == "next" for claim in claims) else "unfinished"
    for claim in (claim for claim in claims if claim.kind == kind):
        report.add(report.next_actions, f"The handoff says: {claim.value}", claim.line)
    if not claims and not task:
        report.add(report.not_verified, "The handoff makes no claim that can be checked.", 1)
    return report


def _broken_guards(workspace: Workspace) -> list[Item]:
    unsound = harmed(workspace)
    found = [harm for guard in workspace.guards if guard.id in unsound for harm in harm_to(workspace, guard)]
    if not all(_is_known_to_hold(workspace, guard) for guard in workspace.guards):
        from stillgood.app.records.guarding import violations

        found += violations(workspace)
    return [Item(f"{each.path}:{each.line}: {each.message}", each.path, each.line) for each in found]


def _is_known_to_hold(workspace: Workspace, guard: Guard) -> bool:
    """By the scan alone, which spares a session's start the closer look."""
    if guard.protect and not guard.seal:
        return False
    return not (guard.forbid or guard.protect) or workspace.guard_hits.get(guard.id) == {}


def _leftovers(workspace: Workspace, records: list[Record]) -> list[Item]:
    """Code that still follows a superseded decision. A session's start loads no more unless there is one."""
    superseded = successions(records)
    if not superseded:
        return []
    from stillgood.checks.contradictions.leftovers import leftovers
    from stillgood.checks.triage.ignores import without_ignored

    inventory = workspace.inventory
    found = without_ignored(leftovers(inventory, superseded, workspace.is_memory), inventory.text)
    return [Item(f"In {each.path}, {each.message}.", each.path, each.line) for each in found]


def verdict_lines(workspace: Workspace, path: str) -> list[str]:
    """For the brief, which tells of later sessions itself: their edits are no news, and no contradiction."""
    written = files.modified(os.path.join(workspace.root, path))
    later_work = workspace.journal.edited_in_sessions_after(written, workspace.branch) - {path}
    report = recover(workspace, path, later_work)
    tally = (
        f"{len(report.recovered)} recovered, {len(report.not_verified)} not verified, "
        f"{counted(len(report.contradictions), 'contradiction')}"
    )
    labelled = (
        ("CONTRADICTION", report.contradictions[:5]),
        ("NEXT ACTION", [item for item in report.next_actions if not item.text.startswith("Settle")][-2:]),
        ("NOT VERIFIED", sorted(report.not_verified, key=lambda item: not item.text.startswith("`"))[:3]),
    )
    lines = [f"- {label}: {one_line(item.text, 240)}" for label, items in labelled for item in items]
    age = " Later sessions have gone on from it: delete it, or run `stillgood handoff`." if later_work else ""
    return [f"- {path}: {tally}. `stillgood recover` has the details.{age}", *lines]
