"""Writing a handoff from the journal and git.

On a clone with no journal, what only a journal could know is carried over from the last version.
"""

import os
import re
from typing import NamedTuple

from stillgood.app.evidence.freshness import recent_evidence
from stillgood.app.handoffs.finding import branch_handoff
from stillgood.app.handoffs.recovering import read_handoff
from stillgood.app.records.lookup import is_in_scope
from stillgood.app.records.standing import standing
from stillgood.app.sessions.catching_up import catch_up_on_branch
from stillgood.app.workspace import Workspace
from stillgood.checks.evidence import Evidence, last_words
from stillgood.model import paths
from stillgood.model.errors import BadFileError
from stillgood.model.paths import task_name
from stillgood.model.records import BINDING, Record
from stillgood.model.text import one_line, some_of
from stillgood.recall.work import Work, is_request, last_sessions, work_of
from stillgood.records import handoff
from stillgood.records.claims.reading import claims_in
from stillgood.records.places import handoff_path
from stillgood.system import files

_TABLE_HEAD = ("| Check | Result | Code state |", "| --- | --- | --- |")
_RESULTS = {"pass": "Pass", "fail": "Fail", "unknown": "Not run to a clear result"}
_BY_THE_AGENT = " (the agent's own account)"
_ABOUT_A_CHECK = ("- `", "- The result of ")  # how a risk begins that only a journal could know
_MAX_FILES, _MAX_ITEMS = 200, 15


class Written(NamedTuple):
    path: str
    text: str


def write_handoff(workspace: Workspace, task: str = "") -> Written:
    if workspace.journal.is_partial and workspace.journal.obstacle:
        raise workspace.journal.obstacle  # or a good handoff would lose its request and its evidence
    path = (
        handoff_path(task_name(task)) if task else branch_handoff(workspace) or handoff_path(workspace.task)
    )
    task = path.split("/")[-2]
    document = read_handoff(workspace, path) if os.path.exists(workspace.repository.absolute(path)) else None
    before = document.text if document else ""
    try:
        text = handoff.rewrite(before, task, _Draft(workspace, before).sections())
    except ValueError as error:
        raise BadFileError(path, str(error), "Upgrade stillgood.") from None
    if document:
        document.save(text)
    else:
        files.write(workspace.repository.absolute(path), text)
    return Written(path, text)


class _Draft:
    def __init__(self, workspace: Workspace, before: str) -> None:
        self._workspace = workspace
        self._earlier = handoff.generated_lines(before)
        self._changes = workspace.changes
        self._work = self._read_journal()
        self._base = self._find_base(before)
        self._changed = sorted(self._changes.since(self._base))
        self._content = workspace.fingerprint
        own_runs = [run for run in recent_evidence(workspace) if not run.author]
        self._runs = [run for run in last_words(own_runs) if run.parts][:_MAX_ITEMS]
        self._records = self._relevant_records()

    def sections(self) -> dict[str, list[str]]:
        unfinished = self._unfinished()
        return {
            "objective": self._objective(),
            "state": self._state(),
            "decisions": self._recorded(("decision", "rule", "deliberate"))
            + self._concluded("decided", "decisions"),
            "completed": self._completed(),
            "evidence": self._evidence(),
            "unfinished": unfinished,
            "risks": self._risks(),
            "ruled-out": self._recorded(("dead-end",)) + self._concluded("ruled-out", "ruled-out"),
            "next": self._next(unfinished),
        }

    def _read_journal(self) -> Work:
        journal, branch = self._workspace.journal, self._workspace.branch
        # A branch is one piece of work. On the trunk, only the latest sessions belong together.
        sessions = (
            journal.sessions_on(branch, 20)[::-1]
            if self._changes.fork_point
            else last_sessions(journal, branch)
        )
        catch_up_on_branch(self._workspace)
        return work_of(journal, sessions)

    def _find_base(self, before: str) -> str:
        """The commit that the work began from."""
        changes = self._changes
        stated = next(
            (changes.commit(claim.value) for claim in claims_in(before) if claim.kind == "base"), ""
        )
        began = self._work.said[0].at if self._work.said else self._work.ended
        return (
            changes.fork_point
            or (stated if stated and changes.is_ancestor(stated) else "")
            or changes.before_first_change(self._work.edited, began)
            or changes.head
        )

    def _relevant_records(self) -> list[Record]:
        """Those about the changed files first. Personal and unreviewed ones stay out of git."""
        shared = [
            record
            for record in self._workspace.catalog.all()
            if record.status in BINDING and record.scope != "user" and is_in_scope(self._workspace, record)
        ]
        shared.sort(key=lambda record: record.date, reverse=True)
        changed = self._changed[:_MAX_FILES]
        return sorted(
            shared, key=lambda r: not any(paths.covers(a.path, p) for a in r.anchors for p in changed)
        )

    def _objective(self) -> list[str]:
        prompts = [event for event in self._work.said if event.kind == "prompt"]
        requests = [_plain(event.text, 600) for event in list(filter(is_request, prompts)) or prompts]
        if not requests:
            return self._earlier["objective"]
        first = next(iter(self._earlier["objective"]), f"- Request: {requests[0]}")
        return [first] if first.endswith(requests[-1]) else [first, f"- Latest request: {requests[-1]}"]

    def _state(self) -> list[str]:
        facts = {"Branch": self._workspace.branch, "Commit": self._changes.head[:12], "Base": self._base[:12]}
        lines = [
            f"- {label}: {_code(value)}"
            for label, value in {**facts, "Content": self._content[:16]}.items()
            if value
        ]
        listed = self._changed
        if len(listed) > _MAX_FILES:
            listed = sorted({path.partition("/")[0] for path in listed})
        for path in listed:
            is_deleted = not os.path.lexists(os.path.join(self._workspace.root, path))
            lines.append(f"  - {_code(path)}{' (deleted)' if is_deleted else ''}")
        if listed:
            lines.insert(len(lines) - len(listed), "- Changed since the base:")
        return lines

    def _recorded(self, kinds: tuple[str, ...]) -> list[str]:
        records = [record for record in self._records if record.kind in kinds][:_MAX_ITEMS]
        return [f"- {record.id}: {_plain(record.title)}" for record in records]

    def _concluded(self, kind: str, role: str) -> list[str]:
        events = self._workspace.journal.latest(kind, self._workspace.branch, _MAX_ITEMS)[::-1]
        earlier = [line for line in self._earlier[role] if line.endswith(_BY_THE_AGENT)]
        return list(
            dict.fromkeys([*earlier, *(f"- {_plain(event.text, 400)}{_BY_THE_AGENT}" for event in events)])
        )

    def _completed(self) -> list[str]:
        commits = self._changes.commits_since(self._base, _MAX_ITEMS) if self._base else []
        done = [
            f"- {_plain(todo.text)}{_BY_THE_AGENT}" for todo in self._work.todos if todo.status == "completed"
        ]
        earlier = [line for line in self._earlier["completed"] if line.endswith(_BY_THE_AGENT)]
        made = [f"- Commit `{commit}`: {_plain(subject)}" for commit, subject in commits]
        return [*made, *dict.fromkeys([*earlier, *done])]

    def _unfinished(self) -> list[str]:
        known = {f"- {_plain(todo.text)}": todo.status for todo in self._work.todos}
        lines = dict.fromkeys([*self._earlier["unfinished"], *known])
        return [line for line in lines if known.get(line) != "completed"]

    def _evidence(self) -> list[str]:
        rows = {}
        for line in self._earlier["evidence"][len(_TABLE_HEAD) :]:
            check, _, rest = line[2:].partition(" | ")
            content = re.search(r"content `(\w+)`", rest)
            is_stale = content and not self._content.startswith(content[1]) and "stale" not in rest
            rows[check] = line.removesuffix(" |") + ", stale |" if is_stale else line
        for run in reversed(self._runs):
            check = _code(run.script).replace("|", "\\|")
            rows[check] = f"| {check} | {_RESULTS[run.result]} | {_code_state(run)} |"
        return [*_TABLE_HEAD, *rows.values()] if rows else ["Not run: no check has been recorded."]

    def _risks(self) -> list[str]:
        lines = []
        for run in self._runs:
            if run.result == "fail":
                lines.append(
                    f"- {_code(run.script)} fails: {_plain('; '.join(run.failures[:2]) or run.summary)}"
                )
            elif not run.fresh:
                lines.append(f"- The result of {_code(run.script)} is not current ({_plain(run.freshness)}).")
        if not self._runs:
            lines = [line for line in self._earlier["risks"] if line.startswith(_ABOUT_A_CHECK)]
        for record in self._records[:_MAX_ITEMS]:
            found = standing(self._workspace, record)
            if found.state not in ("holds", "unchecked"):
                lines.append(f"- {record.id} is {found.state}: {_plain(found.detail)}")
        return lines

    def _next(self, unfinished: list[str]) -> list[str]:
        failing = [f"- Make {_code(run.script)} pass." for run in self._runs if run.result == "fail"]
        in_hand = [f"- {_plain(todo.text)}" for todo in self._work.todos if todo.status == "in_progress"]
        unproven = [f"- Run {_code(run.script)} again." for run in self._runs if not run.fresh]
        if not self._work.ended and not self._runs:
            return self._earlier["next"]
        return [*failing, *in_hand, *unfinished, *unproven][:1]


def _code_state(run: Evidence) -> str:
    state = f"content `{run.content[:16]}`" if run.content else "unknown"
    return (
        f"{state}, stale: {_plain(some_of(run.changed, 3))} changed since".replace("|", "\\|")
        if run.changed
        else state
    )


def _plain(text: str, limit: int = 300) -> str:
    """On one line, and unable to open a comment or an HTML element."""
    return re.sub(r"<(?=[!/\w])", r"\\<", one_line(text, limit))


def _code(text: str) -> str:
    text = " ".join(text.splitlines())
    return f"`` {text} ``" if "`" in text else f"`{text}`"
