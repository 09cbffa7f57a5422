"""Which of a task's decisions bear on a file, a step or a prompt."""

import re
from collections.abc import Sequence

from stillgood.model import paths
from stillgood.model.records import Record
from stillgood.model.text import one_line
from stillgood.recall.matching import Prompt
from stillgood.records.tasks.folder import Task
from stillgood.records.tasks.logs import WORTH_KEEPING, Entry


def decisions_of(task: Task) -> list[Entry]:
    return [entry for entry in task.context_log if entry.kind in WORTH_KEEPING]


def about_files(task: Task, files: Sequence[str]) -> list[Entry]:
    return [entry for entry in decisions_of(task) if any(_names(entry, path) for path in files)]


def about_words(task: Task, text: str) -> list[Entry]:
    entries = decisions_of(task)
    wordings = [entry.text.lower() for entry in entries]
    prompt = Prompt(text, lambda word: sum(word in wording for wording in wordings))
    as_records = (Record(each.id, each.kind, one_line(each.text, 100), each.text) for each in entries)
    subjects = {record.id for record in prompt.subjects(as_records)}
    named = [name for name in prompt.names if "." in name or "/" in name]
    return [each for each in entries if each.id in subjects or any(_names(each, name) for name in named)]


def decision_line(entry: Entry) -> str:
    label = " | ".join(filter(None, (entry.id, entry.field("by"), entry.date[:10])))
    return f"[{label}] {entry.kind.replace('-', ' ').capitalize()}: {one_line(entry.text, 700)}"


def _names(entry: Entry, path: str) -> bool:
    if any(paths.covers(each, path) for each in entry.listed("files")):
        return True
    if path.rpartition("/")[2] not in entry.text:
        return False
    mentioned = re.findall(r"(?<![\w./-])[\w./-]+\.\w+", entry.text)
    return any(f"/{path}".endswith(f"/{each.removeprefix('./')}") for each in mentioned)
