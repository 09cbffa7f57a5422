"""A theme is one thing that the user said, with every time that they said it."""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from stillgood.journal.learning import Indexed
from stillgood.learn.grouping import grouped
from stillgood.learn.meaning import Meaning
from stillgood.learn.statements import LASTING, SORTS

_KINDS = {"rule": "rule", "decision": "decision", "instruction": "rule", "steps": "procedure"}
# How many sessions make it worth proposing. A remark never is.
_SESSIONS_NEEDED = {**dict.fromkeys(LASTING, 1), "instruction": 2, "fact": 2, "steps": 3}
_WORDINGS_COMPARED = 8


class Theme(NamedTuple):
    said: list[Indexed]  # oldest first

    @property
    def sessions(self) -> list[str]:
        """A resumed session may begin with a copy of the old one, in which nothing was said anew."""
        first_heard = {(each.at, each.meaning): each.session for each in reversed(self.said)}
        return list(dict.fromkeys(reversed(first_heard.values())))

    @property
    def best(self) -> Indexed:
        """The wording that stands for the rest: the most lasting, then the most complete."""
        return min(
            self.said, key=lambda s: (SORTS.index(s.sort), s.stop - s.start > 160, -s.meaning.count(" "))
        )

    @property
    def kind(self) -> str:
        return _KINDS.get(self.best.sort, "fact")

    @property
    def id(self) -> str:
        return record_id(self.kind, self.said[0].meaning)

    @property
    def meanings(self) -> list[Meaning]:
        distinct = dict.fromkeys(each.meaning for each in (self.best, *self.said))
        return list(map(Meaning.parse, list(distinct)[:_WORDINGS_COMPARED]))

    @property
    def is_worth_proposing(self) -> bool:
        return len(self.sessions) >= _SESSIONS_NEEDED.get(self.best.sort, float("inf"))


def themes_in(statements: Sequence[Indexed]) -> list[Theme]:
    """`statements` are oldest first."""
    places: dict[str, list[int]] = {}
    for place, statement in enumerate(statements):
        places.setdefault(statement.meaning, []).append(place)
    by_meaning = list(places.values())
    groups = grouped(list(map(Meaning.parse, places)))
    return [
        Theme([statements[n] for n in sorted(n for each in group for n in by_meaning[each])])
        for group in groups
    ]


def most_said(themes: Iterable[Theme]) -> list[Theme]:
    """Those of the most sessions first, and then the latest."""
    return sorted(themes, key=lambda theme: (len(theme.sessions), theme.said[-1].at), reverse=True)


def record_id(kind: str, subject: str) -> str:
    """The same whenever it is worked out, so that `repeats` can name what is not yet a record."""
    digest = hashlib.blake2b(subject.encode("utf-8", "replace"), digest_size=5).digest()
    return f"{kind}-{base64.b32encode(digest).decode().lower()}"
