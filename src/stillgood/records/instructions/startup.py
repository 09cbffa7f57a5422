"""What each client puts before its agent at the start of a session in the repository's root."""

import sys
from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from stillgood.model.text import lines_of, size, tokens
from stillgood.records.instructions.conventions import AUTO_MEMORY, RULES
from stillgood.records.instructions.library import Instruction


class _Limit(NamedTuple):
    lines: int = sys.maxsize
    size: int = sys.maxsize


_LIMITS = {
    ("claude", AUTO_MEMORY): _Limit(lines=200, size=25_000),
    ("codex", RULES): _Limit(size=32 * 1024),
}


class Portion(NamedTuple):
    """As much of a file as is loaded."""

    path: str
    lines: int
    tokens: int
    lines_cut: int


class Startup(NamedTuple):
    client: str
    at_start: list[Portion]
    on_demand: list[Portion]

    @property
    def lines(self) -> int:
        return sum(portion.lines for portion in self.at_start)

    @property
    def tokens(self) -> int:
        return sum(portion.tokens for portion in self.at_start)


def startups(instructions: Sequence[Instruction]) -> list[Startup]:
    by_client: dict[str, Startup] = {}
    for each in instructions:
        startup = by_client.setdefault(each.client, Startup(each.client, [], []))
        (startup.at_start if each.at_start else startup.on_demand).append(_portion(each))
    return sorted(by_client.values())


def _portion(instruction: Instruction) -> Portion:
    limit = (
        _LIMITS.get((instruction.client, instruction.kind), _Limit()) if instruction.at_start else _Limit()
    )
    lines = lines_of(instruction.page.text)
    sizes = accumulate(map(size, lines[: limit.lines]))
    kept = sum(1 for _ in takewhile(lambda total: total <= limit.size, sizes))
    return Portion(instruction.page.path, kept, tokens("".join(lines[:kept])), len(lines) - kept)
