"""The events that pass a search's filters."""

from collections.abc import Iterable
from itertools import islice

from stillgood.journal import finding
from stillgood.journal.journal import Journal
from stillgood.model.events import Event
from stillgood.recall.search.found import Scope
from stillgood.recall.search.sessions import TURNS


def admitted(journal: Journal, scope: Scope, kinds: Iterable[str]) -> set[int] | None:
    """Their numbers; None if there is no filter."""
    passing = [finding.numbers_about(journal, scope.path)] if scope.path else []
    if scope.kinds or scope.is_timed:
        passing.append(finding.numbers_of(journal, [*filter(scope.has_kind, kinds)], scope.start, scope.end))
    return set.intersection(*passing) if passing else None


def latest_events(journal: Journal, scope: Scope, limit: int) -> list[Event]:
    """For a search without words."""
    kinds = (scope.kinds or TURNS) & finding.searched_kinds(journal)
    within = admitted(journal, scope, kinds)
    newest = [
        number for number, _ in finding.moments_of(journal, kinds) if within is None or number in within
    ]
    numbers = [number for number, _ in islice(finding.distinct(journal, newest), limit)]
    return [*filter(None, map(finding.events_by_number(journal, numbers).get, numbers))]
