"""The two parts of `functools` that a tool hook needs. Importing it would add a fifth to the call."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from functools import cached_property as cached_property
    from typing import TypeVar, TypeVarTuple

    Arguments = TypeVarTuple("Arguments")
    Result = TypeVar("Result")
else:

    class cached_property:  # noqa: N801
        def __init__(self, compute):
            self._compute = compute

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = vars(instance)[self._compute.__name__] = self._compute(instance)
            return value


def remembered(function: Callable[[*Arguments], Result], most: int) -> Callable[[*Arguments], Result]:
    """Keeps the results of the `most` calls that were made or repeated last."""
    results: dict[object, Result] = {}

    def recall(*arguments: *Arguments) -> Result:
        results[arguments] = result = results.pop(arguments) if arguments in results else function(*arguments)
        if len(results) > most:
            del results[next(iter(results))]
        return result

    return recall
