"""The lines that an anchor covers."""

from stillgood.checks.anchors.sources import Source
from stillgood.model.records import Anchor
from stillgood.repo.syntax.code import dotted


def extent_of(anchor: Anchor, source: Source) -> tuple[int, int]:
    """The first and the last; (1, 0) for a missing symbol. `run` means `Job.run` only if it must."""
    if anchor.symbol:
        syntax, name = source.code.syntax, dotted(anchor.symbol)
        symbol = min(syntax.named(name), key=lambda each: each.full_name != name, default=None)
        return syntax.tokens.lines_of(range(symbol.runs[0].start, symbol.runs[-1].stop)) if symbol else (1, 0)
    first, _, last = anchor.lines.partition("-")
    if first.isdecimal() and (last or first).isdecimal():
        return max(int(first), 1), int(last or first)
    return 1, source.line_count
