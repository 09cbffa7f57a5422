"""Entries that an append-only log has lost."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from stillgood.model.findings import Finding
from stillgood.model.paths import TASKS_FOLDER
from stillgood.model.text import counted, one_line
from stillgood.records.tasks.digests import unformatted
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import entries_in
from stillgood.records.tasks.places import LOGS, STATE
from stillgood.repo.git import Git

CODE = "rewritten-log"

_FILE = re.compile(r"^--- (?P<old>.+/.+)\n\+\+\+ (?:/dev/null|(?P<new>.+/.+))$", re.MULTILINE)


def lost_lines(before: Iterable[str], after: str) -> list[str]:
    """Order, spacing, a formatter's escapes, the title and comments are free to change."""
    kept = set(map(_essence, after.split("\n")))
    entries = (line.strip() for line in before if not line.lstrip("\ufeff ").startswith(("# ", "<!--")))
    return [line for line in entries if _essence(line) and _essence(line) not in kept]


class Rewrites:
    def __init__(self, git: Git) -> None:
        self._git = git

    def in_logs_of(self, task: Task) -> Iterator[Finding]:
        for log in LOGS:
            text = task.text(log)
            altered = [entry for entry in entries_in(text) if entry.is_altered]
            for entry in altered:
                message = f"entry {entry.id} was altered. Restore it, and add a new entry that corrects it"
                yield Finding(CODE, "error", task.path(log), entry.line, entry.id, message)
            commits = self._history.get((task.name.lower(), log), {})
            lost = lost_lines(commits, text)
            if lost := [line for line in lost if not any(f"[{entry.id}]" in line for entry in altered)]:
                message = (
                    f"this log is append-only, but has lost or changed {counted(len(lost), 'line')}. "
                    f"Put back what commit {commits[lost[0]]} added: {one_line(lost[0], 160)}"
                )
                yield Finding(CODE, "error", task.path(log), 1, commits[lost[0]], message)

    @cached_property
    def _history(self) -> dict[tuple[str, str], dict[str, str]]:
        return _once_committed(self._git)


def _essence(line: str) -> str:
    # Without accents and symbols, since git's copy may be in Windows-1252.
    return re.sub(r"^[-+]|[^!-~\w]|[\x80-\u036f]", "", unformatted(line))


def _once_committed(git: Git) -> dict[tuple[str, str], dict[str, str]]:
    """For each task's logs, every line that a commit added, with that commit."""
    options = "--full-history --topo-order --patch --unified=0 --find-renames --no-prefix --no-ext-diff"
    wanted = (f":(glob,icase){TASKS_FOLDER}/**/{name}" for name in (*LOGS, STATE))
    patches = git.line("log", *options.split(), "--no-textconv", "--format=%x00%h", "--", *wanted)
    added: dict[tuple[str, str], dict[str, str]] = {}
    ended: set[str] = set()  # an earlier task of the same name is another task
    for commit, _, patch in (each.partition("\n") for each in patches.split("\0")):
        files = [(found, part) for part in patch.split("\ndiff --git ") if (found := _FILE.search(part))]
        deleted = set()
        for found, part in files:
            task, name = (found["new"] or found["old"]).rstrip("\t").lower().split("/")[-2:]
            if name == STATE and not found["new"]:
                deleted.add(task)
            elif name in LOGS and task not in ended:
                lines = (line[1:].strip() for line in part[found.end() :].split("\n") if line.startswith("+"))
                added.setdefault((task, name), {}).update(dict.fromkeys(lines, commit))
        ended |= deleted
    return added
