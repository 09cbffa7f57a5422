"""Anchors on a run of lines."""

import re

from stillgood.checks.anchors.fingerprint import COMMENT, SPAN, SWITCHED_OFF, Fingerprint
from stillgood.checks.anchors.locator import DISTINCTIVE_SIZE, Place
from stillgood.checks.anchors.sources import Source
from stillgood.checks.anchors.span_view import PERFECT_FIT, SpanView
from stillgood.model.errors import BadFileError

_LINES = re.compile(r"L?(\d{1,9})(?:-L?(\d{1,9}))?")
# The share of its samples that an edited span must keep, in its own file and in another.
_LIKENESS_IN_PLACE = 0.3
_LIKENESS_WHEN_MOVED = 0.6
# In tokens.
_SMALLEST_MOVED = 5
_LONGEST_ADDITION = 120


def pin_span(source: Source, lines: str) -> Fingerprint:
    first, last = _line_range(source, lines)
    for form in (SPAN, COMMENT):
        if run := SpanView(source, form).tokens.on_lines(first, last):
            pinned = pin_run(source, form, run)
            above, below = max(pinned.first - first, 0), max(last - pinned.last, 0)
            return pinned._replace(first=first, last=last, above=above, below=below)
    raise BadFileError(source.path, f"lines {lines} hold no code or comment", "Name lines that do.")


def _line_range(source: Source, lines: str) -> tuple[int, int]:
    numbers = _LINES.fullmatch(lines)
    first, last = (int(numbers[1]), int(numbers[2] or numbers[1])) if numbers else (0, 0)
    if not 1 <= first <= last <= source.line_count:
        fix = f"Name lines from 1 to {source.line_count}, as FIRST-LAST."
        raise BadFileError(source.path, f"lines {lines} are out of range", fix)
    return first, last


def pin_run(source: Source, form: str, run: range) -> Fingerprint:
    view = SpanView(source, form)
    hashed = view.hashed
    first, last = view.tokens.lines_of(run)
    pinned = Fingerprint(
        form,
        source.id,
        digest=hashed.digest([run]),
        size=len(run),
        first=first,
        last=last,
        scope=view.scope(run),
        before=hashed.before(run.start),
        after=hashed.after(run.stop),
        flags=view.edges(run) | SWITCHED_OFF * view.tokens.is_switched_off(run.start),
        depth=view.depth(run),
        dedents=view.dedents(run),
        clues=hashed.clues([run]),
        samples=hashed.samples([run]),
    )
    fits = [view.fit(copy, pinned) for copy in view.copies(pinned) if copy != run]
    lookalike, _ = view.densest(pinned, outside=run)
    return pinned._replace(copies=len(fits), copy_fit=max(fits, default=0), lookalike=lookalike)


class SpanLocator:
    def __init__(self, pinned: Fingerprint) -> None:
        self._pinned = pinned

    def find(self, source: Source) -> Place | None:
        pinned, view = self._pinned, SpanView(source, self._pinned.form)
        copies = view.copies(pinned)
        if not copies:
            return None
        best = max(copies, key=lambda run: (view.fit(run, pinned), -self._distance(view, run)))
        if pinned.copies and self._is_another_copy(view, best, one_is_missing=len(copies) <= pinned.copies):
            return None
        if self._left_its_block(view, best):
            return Place(source, view.tokens, (best,), False, remark="indented into another block")
        return Place(source, view.tokens, (best,), True).unless_switched_off(pinned)

    def arrival(self, source: Source) -> Place | None:
        pinned, view = self._pinned, SpanView(source, self._pinned.form)
        copies = view.copies(pinned) if pinned.size >= _SMALLEST_MOVED else []
        if copies:
            best = max(copies, key=lambda run: view.fit(run, pinned))
            is_ours = not pinned.copies or view.fit(best, pinned) > pinned.copy_fit
            return Place(source, view.tokens, (best,), True) if is_ours else None
        return self._likest(view, _LIKENESS_WHEN_MOVED) if pinned.size >= DISTINCTIVE_SIZE else None

    def guess(self, source: Source) -> Place | None:
        view = SpanView(source, self._pinned.form)
        gap = self._own_gap(view)
        if gap:
            return Place(source, view.tokens, (gap,), False)
        if gap is not None:  # cut out, and perhaps put back somewhere else
            return self._likest(view, _LIKENESS_WHEN_MOVED)
        return self._likest(view, _LIKENESS_IN_PLACE) or self._beside_a_neighbour(view)

    def _own_gap(self, view: SpanView) -> range | None:
        """What stands between the span's neighbours instead of it; None if nothing shows that it left."""
        copies = view.copies(self._pinned)
        longest = 3 * self._pinned.size + _LONGEST_ADDITION
        gaps = [gap for gap in view.gaps(self._pinned) if len(gap) <= longest]
        vacated = (gap for gap in gaps if not any(copy.start in gap and copy[-1] in gap for copy in copies))
        return min(vacated, key=lambda gap: self._distance(view, gap), default=None)

    def _is_another_copy(self, view: SpanView, run: range, *, one_is_missing: bool) -> bool:
        fit = view.fit(run, self._pinned)
        fits_no_better = fit <= self._pinned.copy_fit
        if one_is_missing and fits_no_better:
            return True
        is_in_doubt = (one_is_missing or fits_no_better) and fit < PERFECT_FIT
        return is_in_doubt and self._own_gap(view) is not None

    def _likest(self, view: SpanView, needed: float) -> Place | None:
        pinned = self._pinned
        shared, run = view.densest(pinned)
        likeness = shared / max(len(pinned.samples), 1)
        if likeness < needed or shared <= pinned.lookalike:
            return None
        return Place(view.source, view.tokens, (view.whole_lines(run),), False, likeness)

    def _beside_a_neighbour(self, view: SpanView) -> Place | None:
        """Code like the span next to one of its neighbours, for when the other was edited too."""
        pinned, hashed, end = self._pinned, view.hashed, len(view.tokens)
        runs = [
            range(at, min(at + pinned.size, end)) for at in range(end) if hashed.before(at) == pinned.before
        ]
        runs += [
            range(max(at - pinned.size, 0), at)
            for at in range(1, end + 1)
            if hashed.after(at) == pinned.after
        ]
        for run in sorted(runs, key=lambda run: self._distance(view, run)):
            shared = len({sample for _, sample in hashed.hits(pinned.samples, run)})
            is_alike = shared > 0 and shared >= _LIKENESS_IN_PLACE * len(pinned.samples)
            if is_alike and view.scope(run) == pinned.scope and hashed.digest([run]) != pinned.digest:
                return Place(view.source, view.tokens, (view.whole_lines(run),), False)
        return None

    def _left_its_block(self, view: SpanView, run: range) -> bool:
        """Dedented, or indented into the block above. Wrapping it in a new block leaves it as it was."""
        pinned = self._pinned
        if view.scope(run) != pinned.scope:
            return False
        deeper = view.depth(run) - pinned.depth
        has_same_neighbour = view.hashed.before(run.start) == pinned.before
        return deeper < 0 or (deeper > 0 and has_same_neighbour and view.dedents(run) < pinned.dedents)

    def _distance(self, view: SpanView, run: range) -> int:
        offsets = view.tokens.starts
        offset = offsets[run.start] if run.start < len(offsets) else len(view.tokens.source)
        return abs(view.tokens.line_at(offset) - self._pinned.first)
