"""What `forget` says is left. It names places and never repeats the words."""

import shlex

from stillgood.app.retention.traces import Remains
from stillgood.model.text import counted, some_of

_COMMITS_SHOWN = 10


def remains_lines(remains: Remains, path: str) -> list[str]:
    lines = []
    if names := [each.id for each in remains.records] + [each.id for each in remains.events]:
        lines.append(f"The same words are in {some_of(names, 10)}. Forget those too, if they should go.")
    if in_files := [file for file in remains.files if not file.startswith(":")]:
        lines.append(f"The words are still in {some_of(in_files)}, which you can edit or delete.")
    if backups := [file for file in remains.backups if file not in remains.files]:
        lines.append(
            f"The words may still be in {some_of(backups)}, kept by `doctor --repair`, which you can delete."
        )
    if staged := [file[1:] for file in remains.files if file.startswith(":")]:
        lines.append(f"git's index holds a copy of {some_of(staged)}, until you stage the change.")
    return lines + _history(remains, path)


def remains_fields(remains: Remains) -> dict[str, object]:
    return {
        "events": [event.id for event in remains.events],
        "records": [record.id for record in remains.records],
        "files": remains.files,
        "backups": remains.backups,
        "commits": [
            {"id": each.id, "date": each.date, "paths": each.paths, "pushed": each.is_pushed}
            for each in remains.commits
        ],
        "problem": remains.problem or None,
    }


def _history(remains: Remains, path: str) -> list[str]:
    commits = remains.commits
    if remains.problem:
        return [f"git's history was not searched: {remains.problem.rstrip('.')}."]
    if not commits:
        return ["No copy was found in git's history."]
    lines = [f"git's history still holds it, from {counted(len(commits), 'commit')}:"]
    lines += [
        f"  {each.id[:12]} {each.date} {some_of(each.paths, 3)}{' (pushed)' if each.is_pushed else ''}"
        for each in commits[:_COMMITS_SHOWN]
    ]
    if all(each.paths == [path] for each in commits):
        purge = f"--invert-paths --path {shlex.quote(path)}"
    else:
        purge = "--replace-text FILE_WITH_THE_WORDS"
    lines.append(f"To purge it, rewrite the history: git filter-repo {purge}")
    if any(each.is_pushed for each in commits):
        lines.append("The remote and other clones keep their copies. If it was a secret, replace the secret.")
    return lines
