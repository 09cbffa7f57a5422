"""Ranking records and passages on the same scale as events."""

from collections.abc import Mapping
from heapq import nlargest

from stillgood.model.provenance import SAID
from stillgood.model.records import LIVE, Record
from stillgood.recall.search.events import SESSION_SHARE
from stillgood.recall.search.query import Query, saturated
from stillgood.system.fulltext import TextIndex


def scores_in(index: TextIndex, query: Query, limit: int | None = None) -> Mapping[int, float]:
    """By row. A document is its own session."""
    scores: dict[int, float] = {}
    for term in query.terms:
        for row, strength in index.strengths(term.forms, index.holders(term.forms)).items():
            scores[row] = scores.get(row, 0) + term.weight * (saturated(strength) + SESSION_SHARE)
    return {row: scores[row] for row in nlargest(limit or len(scores), scores, key=scores.__getitem__)}


def authority(record: Record) -> float:
    """What someone chose to keep counts for more than what was only said."""
    if record.status not in LIVE:
        return 0.9
    # A learned proposal repeats a turn, which should come first.
    return 0.6 if record.provenance.startswith(SAID) and record.unreviewed else 1.35
