"""Adding meaning to keyword scores. It only adjusts them: given an equal say, small models do worse."""

from collections.abc import Sequence

import numpy as np

from stillgood.recall.search.found import Found, text_of
from stillgood.recall.semantic.models import Model

_LEAST_SIMILARITY = 0.25  # a nearest text always exists, even for a query about nothing that is stored
_TYPICAL_SIMILARITY, _TYPICAL_SPREAD, _ENOUGH_TO_MEASURE = 0.1, 0.1, 30
_MEANING_WEIGHT = 0.25
_RERANKED = 24
_RERANKER_WEIGHT = 0.015


def packed_vector(embedder: Model, text: str) -> bytes:
    """A byte for each dimension. Only the direction matters."""
    vector = embedder.embed(text, "passage")
    return bytes(np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8))


def closeness(embedder: Model, query: str, vectors: Sequence[bytes]) -> list[float]:
    """For each vector, how many standard deviations it is closer to the query than the average one."""
    if not vectors:
        return []
    wanted = embedder.embed(query, "query")
    matrix = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1).astype(np.float32)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    similarity = matrix @ wanted
    if similarity.max() < _LEAST_SIMILARITY:
        return []
    if len(vectors) < _ENOUGH_TO_MEASURE:
        return list(map(float, (similarity - _TYPICAL_SIMILARITY) / _TYPICAL_SPREAD))
    # What all the texts share, such as the project's subject, says nothing about any one of them.
    centre = matrix.mean(axis=0)
    matrix -= centre
    similarity = matrix @ (wanted - centre) / (np.linalg.norm(matrix, axis=1) + 1e-9)
    return list(map(float, (similarity - similarity.mean()) / (similarity.std() + 1e-9)))


def fuse(found: list[Found]) -> None:
    """Each measure as a share of its best."""
    best_score = max((each.score for each in found), default=0) or 1
    best_closeness = max([1, *(each.closeness for each in found)])
    for each in found:
        each.score = each.score / best_score + _MEANING_WEIGHT * each.closeness / best_closeness


def rerank(reranker: Model, query: str, ranked: list[Found]) -> list[Found]:
    def score(each: Found) -> float:
        return each.score + _RERANKER_WEIGHT * reranker.relevance(query, text_of(each.item))

    return sorted(ranked[:_RERANKED], key=score, reverse=True) + ranked[_RERANKED:]
