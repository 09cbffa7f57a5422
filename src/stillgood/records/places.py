"""Which files are memory rather than code."""

from stillgood.model.paths import RECORDS_FOLDER, TASKS_FOLDER
from stillgood.records.adr.folders import SUFFIXES, decision_folder_of

NOTES_FOLDER = f"{RECORDS_FOLDER}/records"
DEFAULT_DECISIONS = "docs/decisions"

_PROSE_NAMES = ("license", "notice", "authors", "changelog", "readme")


def is_memory(path: str, decisions: str = "") -> bool:
    """Records, decisions and task files. `decisions` is a folder named in the config."""
    if path.startswith((f"{RECORDS_FOLDER}/", f"{TASKS_FOLDER}/")):
        return True
    if decisions and path.startswith(f"{decisions}/") and path.lower().endswith(SUFFIXES):
        return True
    return decision_folder_of(path) is not None


def is_prose(path: str) -> bool:
    """Text for people, which cannot change what a test does."""
    name = path.rpartition("/")[2].lower()
    is_text_in_docs = name.endswith(".txt") and path.startswith(("doc/", "docs/")) and "require" not in name
    return name.endswith(SUFFIXES) or name.removesuffix(".txt") in _PROSE_NAMES or is_text_in_docs


def handoff_path(task: str) -> str:
    return f"{TASKS_FOLDER}/{task}/handoff.md"
