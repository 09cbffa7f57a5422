"""One page of a long list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int  # counted from 1
    last: int
    total: int


def page_of(items: Sequence[T], number: int, size: int) -> Page[T]:
    """A number past either end gives the page at that end."""
    last = max(-(-len(items) // size), 1)
    number = min(max(number, 1), last)
    return Page(items[(number - 1) * size : number * size], number, last, len(items))
