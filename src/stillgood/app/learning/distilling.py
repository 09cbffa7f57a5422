"""Having a model propose records. Nothing but the `distill` command calls this."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from stillgood.app.health import writable_journal
from stillgood.app.learning.proposing import propose
from stillgood.app.sessions.listing import find_session
from stillgood.app.workspace import Workspace
from stillgood.learn.curve import DAY
from stillgood.learn.distilling.claims import Dropped, claims_in, verified
from stillgood.learn.distilling.client import Client, ModelError
from stillgood.learn.distilling.endpoint import Usage
from stillgood.learn.distilling.excerpts import MAX_MEMORIES, Excerpt, excerpts_of
from stillgood.model.errors import RefusedError, StillgoodError
from stillgood.model.records import Record
from stillgood.model.text import tokens

_UNREADABLE_IN_A_ROW = 3


class Budget(NamedTuple):
    tokens: int  # in and out, over all requests
    reply_tokens: int


class Plan(NamedTuple):
    excerpts: list[Excerpt]
    estimate: Usage  # with every reply at its longest
    is_cut_short: bool  # by the cap


@dataclass
class Outcome:
    proposals: list[Record] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # by reason
    requests: int = 0
    unreadable: int = 0
    usage: Usage = field(default_factory=Usage)
    is_estimated: bool = False  # some of the usage was not reported
    is_cut_short: bool = False
    problem: str = ""

    def spend(self, reported: Usage | None, estimate: Usage) -> None:
        self.requests += 1
        self.usage = self.usage.plus(reported or estimate)
        self.is_estimated |= reported is None


def plan(
    workspace: Workspace, budget: Budget, sessions: Sequence[str], days: int | None, *, again: bool
) -> Plan:
    """What would be sent, latest session first, as far as the cap reaches."""
    chosen: list[Excerpt] = []
    total = Usage()
    for excerpt in _waiting(workspace, sessions, days, again):
        more = total.plus(excerpt.estimate(budget.reply_tokens))
        if sum(more) > budget.tokens:
            if not chosen:
                raise RefusedError(f"The first request may take {sum(more)} tokens. Raise --max-tokens.")
            return Plan(chosen, total, is_cut_short=True)
        chosen, total = [*chosen, excerpt], more
    return Plan(chosen, total, is_cut_short=False)


def distill(
    workspace: Workspace, planned: Plan, budget: Budget, client: Client, progress: Callable[[int], None]
) -> Outcome:
    """What was proposed before a failure stays, and is not paid for again."""
    journal = writable_journal(workspace)
    outcome = Outcome(is_cut_short=planned.is_cut_short)
    incomplete: set[str] = set()
    unreadable_in_a_row = 0
    for number, excerpt in enumerate(planned.excerpts, 1):
        if sum(outcome.usage) + sum(excerpt.estimate(budget.reply_tokens)) > budget.tokens:
            outcome.is_cut_short = True  # the server counts more tokens than was estimated
            break
        progress(number)
        try:
            was_readable = _distill(workspace, excerpt, budget, client, outcome)
        except ModelError as error:
            outcome.problem = str(error)
            break
        unreadable_in_a_row = 0 if was_readable else unreadable_in_a_row + 1
        if not was_readable:
            incomplete.add(excerpt.session)
        elif excerpt.session not in incomplete:
            journal.add((), (_cursor(excerpt.session), excerpt.events[-1].number))
        if unreadable_in_a_row == min(_UNREADABLE_IN_A_ROW, len(planned.excerpts)):
            outcome.problem = "The model does not answer in JSON. Try a larger one, or raise --reply-tokens."
            break
    return outcome


def _distill(
    workspace: Workspace, excerpt: Excerpt, budget: Budget, client: Client, outcome: Outcome
) -> bool:
    """False if the answer could not be read."""
    estimate = excerpt.estimate(budget.reply_tokens)
    try:
        reply = client.ask(excerpt.question(budget.reply_tokens))
    except ModelError as error:
        if error.may_have_cost:
            outcome.spend(None, estimate)
        raise
    outcome.spend(reply.usage, estimate._replace(output=tokens(reply.text)))
    claims = claims_in(reply.text)
    if claims is None:
        outcome.unreadable += 1
        return False
    for place, claim in enumerate(claims):
        found = (
            verified(claim, excerpt, client.model) if place < MAX_MEMORIES else Dropped("too many at once")
        )
        if isinstance(found, Dropped):
            outcome.dropped[found.reason] += 1
        elif saved := propose(workspace, found):
            outcome.proposals.append(saved)
        else:
            outcome.dropped["known, rejected or forgotten already"] += 1
    return True


def _waiting(workspace: Workspace, names: Sequence[str], days: int | None, again: bool) -> Iterator[Excerpt]:
    journal = workspace.journal
    named = {name: find_session(workspace, name) for name in names}
    if unknown := [name for name, session in named.items() if session is None]:
        raise StillgoodError(f"There is no session {unknown[0]!r}. `stillgood sessions` lists them.")
    for session in dict.fromkeys(filter(None, named.values())) or journal.sessions():
        if days is None or session.ended > time.time() - days * DAY:
            done = 0 if again else journal.position_in(_cursor(session.id))
            yield from excerpts_of(session.id, [e for e in journal.events_of(session.id) if e.number > done])


def _cursor(session: str) -> str:
    return f"distilled {session}"
