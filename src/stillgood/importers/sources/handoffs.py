"""Loose handoffs. Most of one says where work stood; its decisions and lessons last."""

import re
from collections.abc import Iterator

from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Item
from stillgood.importers.sources.project import Project
from stillgood.importers.sources.prose import JOURNAL, by_passage
from stillgood.model.paths import TASKS_FOLDER
from stillgood.records.passages import passages

_HANDOFF = r"hand[-_ ]?(?:off|over)"
# Stricter than for a file that the user names: `docs/agent-handoffs.md` may describe a feature.
_USUAL_PLACE = re.compile(
    rf"(?i)(?:^|/)(?:(?:session[-_])?{_HANDOFF}(?:[-_][\d-]+)?|\.?{_HANDOFF}s/[^/]+)\.md$"
)


def find(project: Project) -> list[str]:
    """Our own are left out, since `recover` reads them in place."""
    loose = [
        path for path in project.files if not path.startswith(f"{TASKS_FOLDER}/") and "template" not in path
    ]
    return [project.path(path) for path in ("HANDOFF.md", *filter(_USUAL_PLACE.search, loose))]


def recognises(file: SourceFile) -> bool:
    return file.is_markdown and bool(
        re.search(_HANDOFF, f"{file.folders[-1]} {file.name} {file.heading.lower()}")
    )


def read(file: SourceFile, project: Project) -> Iterator[Item]:
    return by_passage(file, passages(file.text), JOURNAL)
