"""An FCoP workspace is one task: each TASK file is a step, and each thread a milestone."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.sources.values import joined, strings
from stillgood.importers.tasks.fields import criteria_in, details, status_in
from stillgood.importers.tasks.headings import criteria_and_rest, tree_of
from stillgood.importers.tasks.pages import Page, pages_in
from stillgood.model.tasks import Milestone, Step
from stillgood.records.tasks import places

FOLDERS = ("_lifecycle", "history", "tasks", "reports", "log")
LETTER = re.compile(r"(TASK|REPORT)-(\d{8}(?:-[A-Z]?\d+)+)", re.IGNORECASE)

# Since version 3 the folder is the state, whatever the front matter says.
_STAGES = {"inbox": "pending", "active": "in-progress", "review": "in-progress"}
_NEEDS_A_PERSON = ("high", "irreversible")
_KEPT = ("protocol", "version", "type", "subject", "task_id", "thread_key")


def read(root: str) -> Iterator[ForeignTask]:
    pages = [
        page for page in pages_in(root, recursively=True) if page.is_markdown and LETTER.match(page.name)
    ]
    letters = sorted(pages, key=lambda page: page.name)
    tasks = [page for page in letters if page.name.startswith("task")]
    reports = [page for page in letters if page.name.startswith("report")]
    answers = {name: report for report in reports for name in _answered_by(report)}
    replaced = {name for page in tasks for name in _tasks_in(page, "supersedes")}
    threads: dict[str, list[Step]] = defaultdict(list)
    for page in tasks:
        folders = [part.lower() for part in page.path.relative_to(root).parts[:-1]]
        step = _step(page, folders, answers.get(_id(page.name)))
        is_void = step.id in replaced and step.status != "done"
        threads[page.field("thread_key")].append(step._replace(status="skipped") if is_void else step)
    milestones = [
        Milestone(str(number), thread or "Tasks of no thread", tuple(steps), depends_on=())
        for number, (thread, steps) in enumerate(threads.items(), 1)
    ]
    log = joined(*(joined(f"## {page.path.stem}", _whole(page)) for page in reports))
    if tasks:
        sources = [str(page.path) for page in (*tasks, *reports)]
        yield ForeignTask("fcop", "FCoP tasks", milestones, sources, {places.CONTEXT_LOG: log})


def _step(page: Page, folders: Sequence[str], report: Page | None) -> Step:
    criteria, rest = criteria_and_rest(page.text)
    risk = re.match(r"\w*", page.field("risk_level").lower(), re.ASCII)
    is_for_a_person = page.field("recipient").upper() == "ADMIN" or "review" in folders
    return Step(
        _id(page.name),
        page.field("subject", "title") or page.heading or page.path.stem,
        _status(page, folders, report),
        "HITL" if is_for_a_person or (risk and risk[0] in _NEEDS_A_PERSON) else "AFK",
        tuple(_tasks_in(page, "depends_on", "blocked_by")),
        criteria=criteria_in(criteria),
        notes=joined(rest, details(page.fields, _KEPT)),
        result=f"See {report.path.stem} in {places.CONTEXT_LOG}" if report else "",
    )


def _status(page: Page, folders: Sequence[str], report: Page | None) -> str:
    stated = status_in(page.field("status"))
    if stage := next(filter(_STAGES.__contains__, folders), None):
        return _STAGES[stage]
    if {"done", "archive", "history", "log"}.intersection(folders):
        return "skipped" if stated == "skipped" else "done"
    return status_in(report.field("status") or "done") if report and stated != "skipped" else stated


def _id(name: str) -> str:
    found = LETTER.match(name)
    return f"TASK-{found[2].upper()}" if found else name


def _tasks_in(page: Page, *fields: str) -> list[str]:
    stated = " ".join(text for field in fields for text in strings(page.fields.get(field)))
    return [_id(found[0]) for found in LETTER.finditer(stated) if found[1].upper() == "TASK"]


def _answered_by(report: Page) -> list[str]:
    named = _tasks_in(report, "ref_task", "related_task", "task_id", "parent")
    return named or _tasks_in(report, "references", "reference")[:1]


def _whole(report: Page) -> str:
    """With its headings in bold, so that it stays one entry of the log."""
    return joined(tree_of(report.text).text(), details(report.fields, _KEPT))
