"""Ranking the journal's events.

A rough count of the terms picks seeds. Those and the turns linked to them are then scored in full. A turn
borrows its neighbours' words at this point, so the index holds each word once and forgetting stays simple.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from heapq import nlargest

from stillgood.journal import finding
from stillgood.journal.journal import Journal
from stillgood.model.events import USER_WORDS, Event
from stillgood.recall.search.filters import admitted
from stillgood.recall.search.found import LEAST_CLOSENESS, Found, Scope, closest, text_of
from stillgood.recall.search.query import Query, saturated
from stillgood.recall.search.sessions import TURNS, Course
from stillgood.system.fulltext import TextIndex

_TURN_SEEDS = 80
_OTHER_SEEDS = 15  # of each kind
_DEPTH = 600  # how far down the rough ranking they are looked for

# How much of another event's words a turn borrows.
_FROM_NEIGHBOUR = {-2: 0.35, -1: 0.3, 1: 0.3, 2: 0.2}
_FROM_QUESTION = 0.8  # the turn before, if it asks something
_FROM_WORK = 0.4
SESSION_SHARE = 0.3  # for a term that is anywhere in the session

_DATE_WEIGHT = 2
_DATE_ALONE = 0.2  # or a passing "today" would bury every older match
_TOLD_AFTERWARDS_SECONDS = 3 * 24 * 3600
_LABEL = re.compile(r".{0,60}?(\w+)\W{0,2}:\s")  # "TypeError: ", "Ana: "
_LABEL_WEIGHT, _OPENING_WEIGHT = 1.4, 1.2
_KIND_WEIGHTS = {**dict.fromkeys(USER_WORDS, 1.02), "episode": 0.7, "edit": 0.6, "command": 0.8}


class EventSearch:
    def __init__(
        self, journal: Journal, index: TextIndex, query: Query, scope: Scope, closeness: Mapping[int, float]
    ) -> None:
        """`closeness` is that of events to the query in meaning, if a model is in use."""
        self._journal, self._index, self._query, self._scope = journal, index, query, scope
        self._closeness = closeness
        self._kinds = finding.searched_kinds(journal)
        self._holders = [index.holders(term.forms) for term in query.terms]
        self._dated = set[int]().union(
            *(finding.numbers_of(journal, TURNS, a, b + _TOLD_AFTERWARDS_SECONDS) for a, b in query.periods)
        )
        self._date_weight = _DATE_WEIGHT * query.rarity(len(self._dated))
        self._admitted = admitted(journal, scope, self._kinds)
        self._events: dict[int, Event] = {}
        self._courses: dict[str, Course] = {}
        self._work_for: dict[int, list[int]] = defaultdict(list)  # by the turn that asked for or reported it

    def found(self, limit: int) -> list[Found]:
        seeds = self._load(self._seeds(limit))
        for session in {seed.session for seed in seeds}:
            # Events without a session have nothing to do with each other.
            self._courses[session] = Course(
                finding.course_of(self._journal, session, self._kinds) if session else []
            )
        pool = self._load({number for seed in seeds for number in (seed.number, *self._linked_to(seed))})
        pool = [event for event in pool if self._is_wanted(event)]
        lenders = {event.number: self._lenders(event) for event in pool}
        among = set(lenders).union(*lenders.values())
        strengths = [self._index.strengths(term.forms, among) for term in self._query.terms]
        in_session = {session: self._weight_in(course) for session, course in self._courses.items()}
        scored = (self._score(e, lenders[e.number], strengths, in_session[e.session]) for e in pool)
        return [each for each in scored if each.score or each.closeness >= LEAST_CLOSENESS]

    def _seeds(self, limit: int) -> set[int]:
        rough: dict[int, float] = {}
        for term, holders in zip(self._query.terms, self._holders, strict=True):
            for number in holders:
                rough[number] = rough.get(number, 0) + term.weight
        rough |= {number: self._with_date(rough.get(number, 0)) for number in self._dated}
        matching = rough.keys() if self._admitted is None else self._admitted.intersection(rough)
        seeds = set(closest({n: close for n, close in self._closeness.items() if self._admits(n)}))
        turns, others = self._best(matching, rough, limit)
        if len(turns) < limit and len(matching) > _DEPTH:  # one command may have been run a thousand times
            turns, _ = self._best(
                finding.numbers_of(self._journal, TURNS).intersection(matching), rough, limit
            )
        return seeds.union(turns, others)

    def _best(
        self, numbers: Collection[int], rough: dict[int, float], limit: int
    ) -> tuple[list[int], list[int]]:
        """The best turns, and the other events that do as well. Of equals, the newest."""
        ranked = nlargest(_DEPTH + limit, zip(map(rough.__getitem__, numbers), numbers, strict=True))
        turns: list[int] = []
        others: dict[str, list[int]] = defaultdict(list)
        for number, kind in finding.distinct(self._journal, [number for _, number in ranked]):
            (turns if kind in TURNS else others[kind]).append(number)
            if len(turns) == max(_TURN_SEEDS, limit):
                break
        return turns, [number for alike in others.values() for number in alike[: max(_OTHER_SEEDS, limit)]]

    def _load(self, numbers: set[int]) -> list[Event]:
        self._events |= finding.events_by_number(self._journal, numbers - self._events.keys())
        return [self._events[number] for number in sorted(numbers & self._events.keys(), reverse=True)]

    def _linked_to(self, seed: Event) -> Iterator[int]:
        course = self._courses[seed.session]
        if not self._query.is_one_word:
            yield from course.neighbours(seed.number).values()
        if seed.session and (seed.kind == "edit" or seed.data.get("failures")):
            for turn in course.request_and_report(seed.number):
                self._work_for[turn].append(seed.number)
                yield turn

    def _admits(self, number: int) -> bool:
        return self._admitted is None or number in self._admitted

    def _is_wanted(self, event: Event) -> bool:
        if not self._admits(event.number):
            return False
        if event.kind != "episode" or self._scope.kinds:
            return True
        # An episode repeats its session's turns, and stands in for them only where they are gone or silent.
        turns = self._courses[event.session].turns
        held = [holders for holders in self._holders if event.number in holders]
        return not turns or (bool(held) and all(holders.isdisjoint(turns) for holders in self._holders))

    def _lenders(self, event: Event) -> dict[int, float]:
        shares = dict.fromkeys(self._work_for.get(event.number, ())[:2], _FROM_WORK)
        for distance, number in self._courses[event.session].neighbours(event.number).items():
            asks = distance == -1 and number in self._events and "?" in self._events[number].text[-400:]
            shares[number] = _FROM_QUESTION if asks else _FROM_NEIGHBOUR[distance]
        return shares

    def _weight_in(self, course: Course) -> float:
        pairs = zip(self._query.terms, self._holders, strict=True)
        return sum(term.weight for term, holders in pairs if not holders.isdisjoint(course.numbers))

    def _score(
        self, event: Event, lenders: dict[int, float], strengths: list[dict[int, float]], in_session: float
    ) -> Found:
        number, course = event.number, self._courses[event.session]
        score = own = 0.0
        lent = dict.fromkeys(lenders, 0.0)
        for term, strength in zip(self._query.terms, strengths, strict=True):
            total = strength.get(number, 0)
            own += term.weight * bool(total)
            for lender in lenders.keys() & strength.keys():
                total += lenders[lender] * strength[lender]
                lent[lender] += term.weight * lenders[lender]
            score += term.weight * saturated(total)
        score = self._with_date(score) if number in self._dated else score
        score += SESSION_SHARE * max(in_session, own) * bool(score)
        found = Found(event, score * self._prior(event, course))
        if not own and any(lent.values()):
            found.via = f"e{max(lent, key=lent.__getitem__)}"
        if self._closeness:
            borrowed = sum(share * self._closeness.get(lender, 0) for lender, share in lenders.items())
            found.closeness = self._closeness.get(number, 0) + borrowed
        if event.session and event.data.get("failures"):
            found.files = tuple(edit.text for edit in self._load(set(course.edits_after(number)[:5])))
        return found

    def _with_date(self, score: float) -> float:
        return score + self._date_weight * (1 if score else _DATE_ALONE)

    def _prior(self, event: Event, course: Course) -> float:
        """How likely an event is to be the one wanted, whichever words it has."""
        label = _LABEL.match(event.text)
        weight = _KIND_WEIGHTS.get(event.kind, 1)
        if label and label[1].lower() in self._query.words:
            weight *= _LABEL_WEIGHT
        if course.turns[:1] == [event.number]:  # it usually says what the session is for
            weight *= _OPENING_WEIGHT
        # BM25 favours the shortest texts, such as "Yes, do that".
        return weight * float((min(len(text_of(event)), 400) / 150) ** 0.1)
