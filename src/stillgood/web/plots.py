"""A bar for each day, stacked by series, as shares of the plot's height so that it fits any width."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

_TICKS = 4


class Segment(NamedTuple):
    series: str
    value: int
    top: float  # in percent, from the top
    height: float


class Bar(NamedTuple):
    day: str
    values: Mapping[str, int]
    segments: list[Segment]


class Plot(NamedTuple):
    bars: list[Bar]
    series: list[str]  # those that occur
    ticks: list[int]  # from the highest down to 0


def plot(days: Mapping[str, Mapping[str, int]], series: Sequence[str]) -> Plot:
    step = _round_step(max((sum(values.values()) for values in days.values()), default=0) / _TICKS)
    percent = 100 / (step * _TICKS)
    bars = []
    for day, values in days.items():
        segments, below = [], 0
        for name in series:
            if (value := values.get(name, 0)) > 0:
                below += value
                segments.append(
                    Segment(name, value, round(100 - below * percent, 2), round(value * percent, 2))
                )
        bars.append(Bar(day, values, segments))
    present = [name for name in series if any(values.get(name) for values in days.values())]
    return Plot(bars, present, [step * tick for tick in range(_TICKS, -1, -1)])


def _round_step(least: float) -> int:
    magnitude = 10 ** int(math.log10(max(least, 1)))
    steps = (int(magnitude * factor) for factor in (1, 1.5, 2, 2.5, 3, 4, 5, 7.5, 10))
    return next(step for step in steps if step >= least)
