"""What can be measured about a run of tokens and its surroundings."""

from bisect import bisect_left
from collections import Counter

from stillgood.checks.anchors.fingerprint import (
    COMMENT,
    ENDS_A_PHRASE,
    STARTS_A_PHRASE,
    Fingerprint,
    clue_for,
)
from stillgood.checks.anchors.sources import Source
from stillgood.repo.syntax.code import DEDENT, INDENT, LAYOUT

_SCOPE_FIT = 3  # outweighs both neighbours, which often are edited
PERFECT_FIT = _SCOPE_FIT + 2


class SpanView:
    """The tokens of a file that a span is looked for in: its code, or its comments."""

    def __init__(self, source: Source, form: str) -> None:
        self.source = source
        self.form = form
        self.hashed = source.code.comments if form == COMMENT else source.code.tokens
        self.tokens = self.hashed.tokens
        self.everything = range(len(self.tokens))

    def scope(self, run: range) -> int:
        return clue_for(self._enclosing(run.start)[0])

    def edges(self, run: range) -> int:
        if self.form == COMMENT:
            return 0
        starts, ends = self.tokens.divides_phrases(run.start), self.tokens.divides_phrases(run.stop)
        return STARTS_A_PHRASE * starts | ENDS_A_PHRASE * ends

    def depth(self, run: range) -> int:
        lead = self.tokens.texts[self._enclosing(run.start)[1].start : run.start]
        return lead.count(INDENT) - lead.count(DEDENT)

    def dedents(self, run: range) -> int:
        start = run.start
        while start and self.tokens.texts[start - 1] in LAYOUT:
            start -= 1
        return self.tokens.texts[start : run.start].count(DEDENT)

    def copies(self, pinned: Fingerprint) -> list[range]:
        """Runs with the span's tokens. `x = 1` is not found in `x = 1 + y`."""
        runs = self.hashed.find(pinned.digest, pinned.size) if pinned.size else []
        edges = pinned.flags & (STARTS_A_PHRASE | ENDS_A_PHRASE)
        return [run for run in runs if self.edges(run) & edges == edges]

    def fit(self, run: range, pinned: Fingerprint) -> int:
        return (
            _SCOPE_FIT * (self.scope(run) == pinned.scope)
            + (self.hashed.before(run.start) == pinned.before)
            + (self.hashed.after(run.stop) == pinned.after)
        )

    def gaps(self, pinned: Fingerprint) -> list[range]:
        """The runs that lie between the span's old neighbours. An empty one means it was cut out."""
        positions = range(len(self.tokens) + 1)
        stops = [position for position in positions if self.hashed.after(position) == pinned.after]
        gaps = []
        for start in positions:
            if self.hashed.before(start) == pinned.before and (at := bisect_left(stops, start)) < len(stops):
                gaps.append(self.tokens.trimmed(range(start, stops[at])))
        return gaps

    def densest(self, pinned: Fingerprint, outside: range = range(0)) -> tuple[int, range]:
        """The stretch of about the span's length that holds most of its samples, and how many."""
        hits = [hit for hit in self.hashed.hits(pinned.samples, self.everything) if hit[0] not in outside]
        best, best_run = (0, False, 0), range(0)
        window: Counter[int] = Counter()
        oldest = 0
        for position, sample in hits:
            window[sample] += 1
            while position - hits[oldest][0] > pinned.size * 3 // 2 or window[hits[oldest][1]] > 1:
                window[hits[oldest][1]] -= 1
                oldest += 1
            run = range(hits[oldest][0], position + 3)
            score = (len(+window), self.scope(run) == pinned.scope, -len(run))
            if score > best:
                best, best_run = score, run
        return best[0], best_run

    def whole_lines(self, run: range) -> range:
        return self.tokens.on_lines(*self.tokens.lines_of(self.tokens.trimmed(run) or run)) or run

    def _enclosing(self, position: int) -> tuple[str, range]:
        syntax = self.source.code.syntax
        return ("", self.everything) if self.form == COMMENT else syntax.enclosing(position)
