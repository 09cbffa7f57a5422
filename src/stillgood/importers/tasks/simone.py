"""A milestone of Simone is a task, its sprints are our milestones, and their tasks are steps."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.sources.values import joined, strings
from stillgood.importers.tasks.fields import criteria_in, details, status_in
from stillgood.importers.tasks.headings import criteria_and_rest, tree_of
from stillgood.importers.tasks.pages import Page, pages_in
from stillgood.model.tasks import Milestone, Step
from stillgood.model.text import slug
from stillgood.records.tasks import places
from stillgood.records.tasks.labels import plain

_TASK = re.compile(r"\bT(X?)(\d+[A-Z]?)(?:[_-](S\d+[A-Z]?))?(?![^\W_])", re.IGNORECASE)
_MILESTONE = re.compile(r"(?<![^\W_])M\d+", re.IGNORECASE)
_GENERAL = "general-tasks"
_NEEDED_BY_OTHERS = re.compile(
    r"(?i)\b(?:blocks|enables|required by|prerequisite for|parallel|none|no depend)"
)


def read(root: str) -> Iterator[ForeignTask]:
    folders: dict[tuple[str, str], list[Page]] = defaultdict(list)
    for page in pages_in(root, recursively=True):
        area, *below = page.path.relative_to(root).parts
        if below and page.is_markdown and page.name != "claude.md":
            folders[area.lower().lstrip("0123456789_"), below[0] if below[1:] else ""].append(page)
    general = [p for (area, _), pages in folders.items() if area == "general_tasks" for p in _tasks(pages)]
    if general:
        milestone = Milestone("1", "General tasks", tuple(_step(page, "") for page in general))
        yield ForeignTask(_GENERAL, "General tasks", [milestone], [str(page.path) for page in general], {})
    sprints: dict[str, dict[str, list[Page]]] = defaultdict(dict)
    for (area, name), pages in folders.items():
        if area == "sprints" and (_tasks(pages) or _meta(pages)):
            sprints[_milestone_of(name, pages)][name] = pages
    required = {
        _milestone_of(name, pages): (name, pages)
        for (area, name), pages in folders.items()
        if area == "requirements" and name
    }
    for key in sorted({*sprints, *(key for key, (_, pages) in required.items() if _meta(pages))}):
        yield _task(*required.get(key, (key or "sprints", [])), sprints[key])


def _task(folder: str, documents: Sequence[Page], sprints: dict[str, list[Page]]) -> ForeignTask:
    # A milestone that has no sprints yet still has a status.
    milestones = [_sprint(name, pages) for name, pages in (sprints or {folder: list(documents)}).items()]
    in_sprints = [page for pages in sprints.values() for page in pages]
    others = [page for page in in_sprints if not _TASK.match(page.name) and not _meta([page])]
    plan = joined(*(page.body for page in (*documents, *others)))
    sources = [str(page.path) for page in (*in_sprints, *documents)]
    return ForeignTask(slug(folder), folder.replace("_", " "), milestones, sources, {places.PLAN: plan})


def _milestone_of(folder: str, pages: Sequence[Page]) -> str:
    meta = _meta(pages)
    found = _MILESTONE.search(f"{folder} {meta.field('milestone_id') if meta else ''}")
    return found[0].upper() if found else ""


def _tasks(pages: Sequence[Page]) -> list[Page]:
    """In their order, which the X of a finished one does not change."""
    return sorted((page for page in pages if _TASK.match(page.name)), key=lambda page: page.name.lstrip("tx"))


def _meta(pages: Sequence[Page]) -> Page | None:
    return next((page for page in pages if page.name.endswith("meta.md")), None)


def _sprint(folder: str, pages: Sequence[Page]) -> Milestone:
    name, meta = folder.partition("_")[0].upper() or "1", _meta(pages)
    title = (meta and meta.field("title")) or folder.replace("_", " ") or "Sprint"
    status = status_in(meta.field("status") if meta else "")
    steps = [_step(page, name) for page in _tasks(pages)] or [Step(f"{name}.1", title, status)]
    if status == "skipped":
        steps = [step if step.status == "done" else step._replace(status=status) for step in steps]
    criteria, rest = criteria_and_rest(meta.text if meta else "")
    notes = joined(rest, details(meta.fields if meta else {}, ["title"]))
    return Milestone(name, title, tuple(steps), criteria=criteria_in(criteria), notes=notes)


def _step(page: Page, sprint: str) -> Step:
    named = _TASK.match(page.name)
    assert named is not None
    stated = page.field("status")
    status = status_in(stated)
    title = re.sub(r"(?i)^task\b[\w ]{0,9}:\s*", "", page.heading)
    if not title or title.startswith("("):  # the template says that the file's name is the title
        title = page.path.stem[named.end() :].replace("_", " ").strip()
    criteria, rest = criteria_and_rest(page.text)
    return Step(
        _id(named, sprint),
        title,
        "done" if named[1] and status != "skipped" else status,
        "HITL" if "review" in plain(stated) and not named[1] else "AFK",
        tuple(name for name in _dependencies(page, sprint) if name != _id(named, sprint)),
        criteria=criteria_in(criteria),
        notes=joined(rest, details(page.fields, ["task_id", "sprint_sequence_id"])),
    )


def _id(named: re.Match[str], sprint: str) -> str:
    """A general task has three digits and no sprint."""
    sprint = named[3] or (sprint if len(named[2].rstrip("ABCDEFabcdef")) < 3 else "")
    return f"T{named[2]}{sprint and '_'}{sprint}".upper()


def _dependencies(page: Page, sprint: str) -> Iterator[str]:
    """Simone has no field for them, so its agents add one, or a section, or a line."""
    lines = [name for field in ("dependencies", "depends_on") for name in strings(page.fields.get(field))]
    for node in tree_of(page.text).descendants():
        is_about_them = re.search(r"(?i)dependenc|prerequisite", node.heading.text)
        stating = r"(?i)\W*(?:depends on|dependenc(?:y|ies)|blocked by|prerequisites?)\W*:"
        lines += [row.line.text for row in node.body if is_about_them or re.match(stating, row.line.text)]
    for line in lines:
        yield from (_id(named, sprint) for named in _TASK.finditer(_NEEDED_BY_OTHERS.split(line)[0]))
