"""Working out what became of anchored code whose file is no longer as it was pinned."""

from collections.abc import Iterator
from typing import NamedTuple

from stillgood.checks.anchors import edits
from stillgood.checks.anchors.fingerprint import Fingerprint, fingerprint_of
from stillgood.checks.anchors.folders import judge_pattern
from stillgood.checks.anchors.history import History
from stillgood.checks.anchors.locator import Locator, Place
from stillgood.checks.anchors.pinning import locator_for
from stillgood.checks.anchors.sources import Sources
from stillgood.checks.anchors.suspects import Suspects
from stillgood.checks.anchors.tree import Tree
from stillgood.checks.anchors.verdict import CHANGED, GONE, HOLDS, NO_FINGERPRINT, UNCHECKED, Verdict
from stillgood.checks.anchors.versions import Versions, version_at
from stillgood.model.records import Anchor

_FILE_GONE = Verdict(GONE, "the file no longer exists", searched=True)


class _Trail(NamedTuple):
    """The places where an anchor's code may be, gathered before git is asked about any of them."""

    anchor: Anchor
    commit: str
    pinned: Fingerprint
    locator: Locator
    path: str  # what its file is called now
    at_home: Place | None
    baseline: str = ""
    elsewhere: tuple[Place, ...] = ()  # best first

    @property
    def pinned_versions(self) -> tuple[str, str]:
        """The file as it was pinned, if that was ever committed, and as it was in the record's commit."""
        return self.pinned.content, version_at(self.commit, self.anchor.path)


class Tracker:
    def __init__(self, sources: Sources, versions: Versions, tree: Tree, history: History) -> None:
        self._sources = sources
        self._versions = versions
        self._tree = tree
        self._history = history
        self._suspects = Suspects(sources, tree, history)

    def judge_all(self, cases: list[tuple[Anchor, str]]) -> list[Verdict]:
        trails = [self._trail(anchor, commit) for anchor, commit in cases]
        self._versions.load(name for trail in trails if trail for name in self._old_versions(trail))
        return [
            self._judge(trail) if trail else self._judge_without_trail(anchor)
            for (anchor, _), trail in zip(cases, trails, strict=True)
        ]

    def _trail(self, anchor: Anchor, commit: str) -> _Trail | None:
        pinned = fingerprint_of(anchor)
        if pinned is None or self._tree.left_out(anchor.path):
            return None
        path = self._current_path(anchor.path)
        locator, source = locator_for(anchor, pinned), self._sources.get(path)
        trail = _Trail(anchor, commit, pinned, locator, path, locator.find(source) if source else None)
        if trail.at_home:
            return trail
        baseline = self._history.baseline(commit, anchor.path, pinned.content)
        suspects = (self._sources.get(suspect) for suspect in self._suspects.of(pinned, path, baseline))
        places = [place for suspect in suspects if suspect and (place := locator.arrival(suspect))]
        places.sort(key=lambda place: (not place.intact, -place.likeness))
        return trail._replace(baseline=baseline, elsewhere=tuple(places))

    def _current_path(self, path: str) -> str:
        if self._sources.get(path) or self._tree.has(path):
            return path
        latest = self._history.latest_name(path)
        return latest if latest and self._sources.id(latest) else path

    def _old_versions(self, trail: _Trail) -> Iterator[str]:
        if not (trail.at_home and trail.at_home.intact):
            yield from trail.pinned_versions
        for place in trail.elsewhere:
            for path in self._history.earlier_names(place.source.path):
                yield version_at(trail.baseline, path)

    def _judge(self, trail: _Trail) -> Verdict:
        anchor, source = trail.anchor, self._sources.get(trail.path)
        if trail.at_home:
            return self._verdict(trail, trail.at_home)
        arrival = self._arrival(trail)
        if arrival and arrival.intact:
            return self._verdict(trail, arrival)
        is_opaque = source and source.is_opaque
        if obstacle := "binary or minified" if is_opaque else self._sources.obstacle(trail.path):
            return _placed(anchor, Verdict(UNCHECKED, obstacle, trail.path))
        if place := (source and trail.locator.guess(source)) or arrival:
            return self._verdict(trail, place)._replace(searched=True)
        if source is None:
            return _FILE_GONE
        what = f"{anchor.symbol} is" if anchor.symbol else "the lines are"
        return Verdict(GONE, f"{what} no longer in {trail.path}", trail.path, searched=True)

    def _judge_without_trail(self, anchor: Anchor) -> Verdict:
        if absent := self._tree.left_out(anchor.path):
            return Verdict(UNCHECKED, "outside the sparse checkout", searched=True, witness=absent)
        path = self._current_path(anchor.path)
        if self._sources.id(path):
            return _placed(anchor, Verdict(UNCHECKED, NO_FINGERPRINT, path))
        if anchor.symbol or anchor.lines:
            return _FILE_GONE
        return judge_pattern(anchor.path, self._tree, self._history)

    def _arrival(self, trail: _Trail) -> Place | None:
        """The code in another file. Once edited, it is only followed if one place fits best."""
        arrivals = (place for place in trail.elsewhere if not self._was_always_there(trail, place))
        best = next(arrivals, None)
        if best is None or best.intact:
            return best
        runner_up = next(arrivals, None)
        return None if runner_up and runner_up.likeness == best.likeness else best

    def _was_always_there(self, trail: _Trail, place: Place) -> bool:
        for path in self._history.earlier_names(place.source.path):
            if old := self._versions.get(version_at(trail.baseline, path), path):
                earlier = trail.locator.arrival(old)
                return earlier is not None and (earlier.intact or not place.intact)
        return False

    def _verdict(self, trail: _Trail, place: Place) -> Verdict:
        anchor, pinned = trail.anchor, trail.pinned
        first, last = place.lines
        if place.intact and anchor.lines:
            first, last = max(first - pinned.above, 1), min(last + pinned.below, place.source.line_count)
        verdict = Verdict(HOLDS) if place.intact else self._describe(trail, place)
        verdict = verdict._replace(
            path=place.source.path,
            symbol=place.new_name,
            lines=f"{first}-{last}" if anchor.lines else "",
            line=first if anchor.symbol or anchor.lines else 1,
        )
        return _placed(anchor, verdict)

    def _describe(self, trail: _Trail, new: Place) -> Verdict:
        if new.remark or new.source.is_opaque:
            return Verdict(CHANGED, new.remark or "its bytes differ")
        for name in trail.pinned_versions:
            source = self._versions.get(name, trail.anchor.path)
            old = trail.locator.find(source) if source else None
            if old and old.intact:
                found = edits.compare(old, new)
                summary, offsets = edits.summary(old, new, found), edits.offsets(old, new, found)
                return Verdict(CHANGED, summary, old_version=name, edits=offsets)
        is_a_part = trail.anchor.symbol or trail.anchor.lines
        return Verdict(CHANGED, f"edited {edits.at_lines(*new.lines)}" if is_a_part else "edited")


def _placed(anchor: Anchor, verdict: Verdict) -> Verdict:
    """The verdict with any move or new name said first."""
    phrases = [
        f"moved to {verdict.path}" if verdict.path != anchor.path else "",
        f"renamed to {verdict.symbol}" if verdict.symbol else "",
        verdict.detail,
    ]
    return verdict._replace(detail="; ".join(filter(None, phrases)))
