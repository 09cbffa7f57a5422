"""All that is known of why one line is there."""

import os
import re
from typing import NamedTuple

from stillgood.app.health import explain
from stillgood.app.tasks.binding import current_step
from stillgood.app.why.records import records_about
from stillgood.app.why.tasks import Decision, Work, decisions_about, work_named
from stillgood.app.why.words import words_before_commit, words_since_commit
from stillgood.app.workspace import Workspace
from stillgood.model.errors import BadFileError, StillgoodError
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.model.text import counted, lines_of
from stillgood.repo.blame import Origin, blame, first_commit
from stillgood.repo.commits import shallow_boundary
from stillgood.repo.layout import find_repository
from stillgood.repo.trailers import tasks_in
from stillgood.system.files import Document

# As compilers, editors and forges write it: a.py:12, a.py:12:5:, a.py:12-20, a.py#L12.
_PLACE = re.compile(r"(.+?)(?::L?|#L)(\d{1,9})(?:[:-]L?\d+)?:?")
_MAX_FILE_BYTES = 64 * 1024 * 1024


class Explanation(NamedTuple):
    path: str
    line: int
    text: str
    origin: Origin | None  # None if the line is not committed
    work: list[Work]
    records: list[Record]
    decisions: list[Decision]
    words: list[Event]
    gaps: list[str]  # what could not be found out, and why


def explain_line(workspace: Workspace, place: str, cwd: str) -> Explanation:
    path, line = _located(workspace, place, cwd)
    text = _line_of(workspace, path, line)
    origin = blame(workspace.git, path, line)
    gaps: list[str] = []
    named: dict[str, tuple[str, ...]]
    if origin is None:
        task, step = current_step(workspace)
        named = {task: (step,) if step else ()} if task else {}
        words = words_since_commit(workspace, path)
    elif origin.commit.id in shallow_boundary(workspace.repository):
        named, words = {}, []
        gaps.append(
            "The history here ends at that commit, so the line may be older. Run `git fetch --unshallow`."
        )
    else:
        first = first_commit(workspace.git, origin)
        # Before a squash, it named only the line's own step.
        named = tasks_in(first.message) or tasks_in(origin.commit.message)
        words = words_before_commit(workspace, first, [origin.path, path])
        gaps += [] if named else ["The commit names no task."]
    if workspace.journal.is_partial and workspace.journal.obstacle:
        gaps.append(explain(workspace, workspace.journal.obstacle))
    elif not words:
        gaps.append("No session on this machine is known to have written it.")
    work = work_named(workspace, named, gaps)
    decisions = decisions_about(workspace, [path, origin.path if origin else path], work, gaps)
    records = records_about(workspace, path, line, origin.commit if origin else None)
    return Explanation(path, line, text, origin, work, records, decisions, words, gaps)


def _located(workspace: Workspace, place: str, cwd: str) -> tuple[str, int]:
    found = _PLACE.fullmatch(place.strip())
    if found is None:
        raise StillgoodError(f"{place!r} names no line. Give FILE:LINE, such as src/cart.py:12.")
    from_here, from_the_root = (workspace.repository.relative(found[1], start) for start in (cwd, ""))
    candidates = [
        os.path.join(workspace.root, path) for path in (from_here, from_the_root) if path is not None
    ]
    file = os.path.realpath(next(filter(os.path.exists, candidates), next(iter(candidates), "/")))
    path = workspace.repository.relative(file) if candidates else None
    if path is None:
        raise BadFileError(found[1], "outside the repository", "Name a file inside it.")
    if not os.path.exists(file):
        raise BadFileError(found[1], "no such file", "Check the path.")
    owner = find_repository(file)
    if owner and owner.root != workspace.root:
        raise BadFileError(found[1], "in another repository", f"Run this in {owner.root}.")
    return path, int(found[2])


def _line_of(workspace: Workspace, path: str, line: int) -> str:
    lines = lines_of(Document(os.path.join(workspace.root, path), path or ".", _MAX_FILE_BYTES).text)
    if not 1 <= line <= len(lines):
        raise BadFileError(path, f"has {counted(len(lines), 'line')}, so no line {line}", "Count from 1.")
    return lines[line - 1].rstrip("\r\n")
