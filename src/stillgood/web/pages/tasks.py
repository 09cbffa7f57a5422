"""Where every task stands, and one task's board."""

from starlette.exceptions import HTTPException
from starlette.responses import Response

from stillgood.app.tasks.board import task_fields
from stillgood.app.tasks.finding import named_task
from stillgood.app.tasks.progress import Progress
from stillgood.app.viewing.paging import page_of
from stillgood.app.viewing.tasks import card_of, cards
from stillgood.web.visits import Visit

_TASKS_ON_A_PAGE = 10
_STEPS_IN_A_COLUMN = 30


def tasks(visit: Visit) -> Response:
    with_archived = "archived" in visit.query
    page = page_of(visit.watch.of_memory(cards, with_archived), visit.number("page"), _TASKS_ON_A_PAGE)
    return visit.show("tasks", page=page, with_archived=with_archived)


def task(visit: Visit) -> Response:
    found = named_task(visit.workspace, visit.name)
    if found is None:
        raise HTTPException(404, f"There is no task {visit.name}.")
    milestone, number = visit.query.get("milestone", ""), visit.number("page")
    card = card_of(task_fields(Progress(visit.workspace, found)), milestone)
    columns = {name: page_of(steps, number, _STEPS_IN_A_COLUMN) for name, steps in card.columns.items()}
    longest = max(columns.values(), key=lambda page: page.total)
    return visit.show("task", card=card, columns=columns, page=longest, milestone=milestone)
