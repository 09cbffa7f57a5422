"""AA-MA and dev-docs keep a task as files named `TASK-plan.md`, `TASK-tasks.md` and so on."""

import os
import re
from collections.abc import Iterator, Sequence

from stillgood.importers.sources.items import ForeignTask
from stillgood.importers.sources.values import joined
from stillgood.importers.tasks.checklists import Checklist
from stillgood.importers.tasks.pages import Page, pages_in
from stillgood.model.tasks import Criterion, Milestone, Step
from stillgood.records import frontmatter
from stillgood.records.tasks import places

MEMBER = re.compile(r"(?:(.+?)[-_. ])??(tasks|plan|reference|context(?:-log)?|provenance)\.(?:md|log)")
# The folder itself, or the one above it: the repository too may lie somewhere in ~/dev/archive.
STATE_FOLDER = re.compile(r"(?i)/dev/(?:active|(?P<closed>completed?|archived?|done))(?=(?:/[^/]+)?$)")

_OUR_NAMES = {
    "tasks": places.STATE,
    "plan": places.PLAN,
    "reference": places.REFERENCE,
    "context": places.CONTEXT_LOG,
    "context-log": places.CONTEXT_LOG,
    "provenance": places.PROVENANCE,
}
_TEXT_FILES = (".md", ".log", ".txt", ".yaml", ".yml", ".json")
_ONLY_SAYS_TASKS = re.compile(
    r"(?i)^(?:tasks?|plan)(?: \(HTP\))?\s*[:—–-]\s*"
    r"|[\s:—–-]{0,5}\b(?:tasks?(?: \(HTP\)| checklist| list| tracking)?)$"
)


def read(folder: str) -> Iterator[ForeignTask]:
    pages = [page for page in pages_in(folder) if page.name.endswith(_TEXT_FILES) and page.head.strip()]
    state = STATE_FOLDER.search(folder.replace(os.sep, "/"))
    is_shared = not state or state.end() == len(folder)
    prefixes = _prefixes(pages, is_shared=is_shared)
    is_its_own = len(prefixes) == 1 and not is_shared

    def owner(page: Page) -> str | None:
        fitting = (prefix for prefix in prefixes if is_its_own or _begins(page.name, prefix))
        return max(fitting, key=len, default=None)

    for prefix in prefixes:
        own = [page for page in pages if owner(page) == prefix]
        name = os.path.basename(folder) if is_its_own or not prefix else prefix
        yield _task(name, _by_our_names(own, prefix))._replace(is_closed=bool(state and state["closed"]))


def _prefixes(pages: Sequence[Page], *, is_shared: bool) -> list[str]:
    """One for each task. A plan with no list of tasks is one too, unless it is another's second plan."""
    members = [found for page in pages if (found := MEMBER.fullmatch(page.name))]
    listed, planned = (
        {found[1] or "" for found in members if found[2] == role} for role in ("tasks", "plan")
    )
    alone = {plan for plan in planned if not any(not is_shared or _begins(plan, each) for each in listed)}
    return sorted(listed | alone)


def _begins(name: str, prefix: str) -> bool:
    return name.startswith(prefix) and not (prefix and name[len(prefix) : len(prefix) + 1].isalnum())


def _by_our_names(pages: Sequence[Page], prefix: str) -> dict[str, Page]:
    named: dict[str, Page] = {}
    for page in sorted(pages, key=lambda page: not page.name.startswith(prefix)):
        short = page.name.removeprefix(prefix).lstrip("-_. ")
        member = MEMBER.fullmatch(short)
        name = _OUR_NAMES[member[2]] if member and not member[1] else short
        named[f"imported-{page.name}" if name in named or name in ("handoff.md", "md") else name] = page
    return named


def _task(name: str, pages: dict[str, Page]) -> ForeignTask:
    main = pages.get(places.STATE) or pages[places.PLAN]
    checklist = Checklist(main.text)
    texts = {our_name: page.text for our_name, page in pages.items() if our_name != places.STATE}
    if places.STATE in pages:
        texts[places.CONTEXT_LOG] = joined(texts.get(places.CONTEXT_LOG), checklist.rest)
    title = _ONLY_SAYS_TASKS.sub("", checklist.title) or name
    milestones = checklist.milestones() or [Milestone("1", title, (Step("1.1", title),))]
    tests = _tests_in(texts.get("tests.yaml", ""))
    milestones = [each._replace(criteria=(*each.criteria, *tests.get(each.id, ()))) for each in milestones]
    sources = [str(page.path) for page in (main, *pages.values())]
    return ForeignTask(name, title, milestones, list(dict.fromkeys(sources)), texts)


def _tests_in(text: str) -> dict[str, list[Criterion]]:
    """By milestone. The file is copied as well, so a broken one loses nothing."""
    try:
        listed = frontmatter.split(f"---\n{text.removeprefix('---')}\n---\n")[0]
    except ValueError:
        return {}
    return {
        key.removeprefix("milestone_"): [
            _criterion(t) for t in tests if isinstance(t, dict) and "command" in t
        ]
        for key, tests in listed.items()
        if isinstance(tests, list)
    }


def _criterion(test: dict[str, object]) -> Criterion:
    outcomes = {"expected": "prints", "expected_pattern": "prints a match of"}
    outcome = next((f'{verb} "{test[key]}"' for key, verb in outcomes.items() if key in test), "passes")
    return Criterion(f"{test.get('name', 'Test')}: `{str(test['command']).strip()}` {outcome}")
