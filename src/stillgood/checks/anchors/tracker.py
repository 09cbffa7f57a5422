"""Working out what became of anchored code whose file is no longer as it was pinned."""

from stillgood.checks.anchors import edits
from stillgood.checks.anchors.fingerprint import Fingerprint
from stillgood.checks.anchors.folders import judge_pattern
from stillgood.checks.anchors.history import History
from stillgood.checks.anchors.locator import Locator, Place
from stillgood.checks.anchors.pinning import locator_for
from stillgood.checks.anchors.sources import Source, Sources
from stillgood.checks.anchors.suspects import Suspects
from stillgood.checks.anchors.tree import Tree
from stillgood.checks.anchors.verdict import CHANGED, GONE, HOLDS, UNCHECKED, Verdict
from stillgood.checks.anchors.versions import Versions, version_at
from stillgood.model.records import Anchor


class Tracker:
    def __init__(self, sources: Sources, versions: Versions, tree: Tree, history: History) -> None:
        self._sources = sources
        self._versions = versions
        self._tree = tree
        self._history = history
        self._suspects = Suspects(sources, tree, history)

    def judge(self, anchor: Anchor, pinned: Fingerprint | None, commit: str) -> Verdict:
        path = self._current_path(anchor.path)
        moved = path if path != anchor.path else ""
        source = self._sources.get(path)
        if obstacle := self._sources.obstacle(path):
            return Verdict(UNCHECKED, f"moved to {path}; {obstacle}", path=moved)
        if pinned is None:
            return self._judge_unpinned(anchor, source)
        locator = locator_for(anchor, pinned)
        if source and (place := locator.find(source)):
            return self._verdict(anchor, pinned, commit, place)
        guess = locator.guess(source) if source else None
        arrival = self._arrival(locator, pinned, anchor.path, path, commit)
        place = arrival if arrival and (arrival.intact or not guess) else guess
        if place:
            return self._verdict(anchor, pinned, commit, place)._replace(searched=not place.intact)
        if source is None:
            return Verdict(GONE, "the file no longer exists", searched=True)
        what = f"{anchor.symbol} is" if anchor.symbol else "the lines are"
        return Verdict(GONE, f"{what} no longer in {path}", path=moved, searched=True)

    def _current_path(self, path: str) -> str:
        if self._sources.get(path) or self._tree.has(path):
            return path
        latest = self._history.latest_name(path)
        return latest if latest and self._sources.id(latest) else path

    def _judge_unpinned(self, anchor: Anchor, source: Source | None) -> Verdict:
        if source is None:
            if anchor.symbol or anchor.lines:
                return Verdict(GONE, "the file no longer exists", searched=True)
            return judge_pattern(anchor.path, self._tree, self._history)
        return Verdict(UNCHECKED, f"moved to {source.path}; no fingerprint to compare", path=source.path)

    def _arrival(
        self, locator: Locator, pinned: Fingerprint, origin: str, path: str, commit: str
    ) -> Place | None:
        """The code in another file. What was there already when the record was written did not move there."""
        baseline = self._history.baseline(commit, origin, pinned.content)
        suspects = [
            self._sources.get(suspect)
            for suspect in self._suspects.of(pinned, origin, baseline)
            if suspect != path
        ]
        places = [place for source in suspects if source and (place := locator.arrival(source))]
        places.sort(key=lambda place: (not place.intact, -place.likeness))
        arrivals = (place for place in places if not self._was_there(locator, place, baseline))
        best = next(arrivals, None)
        if best is None or best.intact:
            return best
        runner_up = next(arrivals, None)
        return None if runner_up and runner_up.likeness == best.likeness else best

    def _was_there(self, locator: Locator, place: Place, baseline: str) -> bool:
        for path in self._history.earlier_names(place.source.path):
            if old := self._versions.get(version_at(baseline, path), path):
                earlier = locator.arrival(old)
                return earlier is not None and (earlier.intact or not place.intact)
        return False

    def _verdict(self, anchor: Anchor, pinned: Fingerprint, commit: str, place: Place) -> Verdict:
        first, last = (pinned.first, pinned.last) if place.source.id == pinned.content else place.lines
        verdict = Verdict(
            HOLDS if place.intact else CHANGED,
            path=place.source.path if place.source.path != anchor.path else "",
            symbol=place.new_name,
            lines=f"{first}-{last}" if anchor.lines else "",
            line=first if anchor.symbol or anchor.lines else 1,
        )
        if not place.intact:
            verdict = self._with_edits(verdict, anchor, pinned, commit, place)
        phrases = (
            verdict.path and f"moved to {verdict.path}",
            verdict.symbol and f"renamed to {verdict.symbol}",
        )
        return verdict._replace(detail="; ".join(filter(None, (*phrases, verdict.detail))))

    def _with_edits(
        self, verdict: Verdict, anchor: Anchor, pinned: Fingerprint, commit: str, new: Place
    ) -> Verdict:
        if new.remark or new.source.is_opaque:
            return verdict._replace(detail=new.remark or "its bytes differ")
        for name in (pinned.content, version_at(commit, anchor.path)):
            source = self._versions.get(name, anchor.path)
            old = locator_for(anchor, pinned).find(source) if source else None
            if old and old.intact:
                found = edits.compare(old, new)
                detail = edits.summary(old, new, found)
                return verdict._replace(detail=detail, old_version=name, edits=edits.offsets(old, new, found))
        return verdict._replace(
            detail=f"edited {edits.at_lines(*new.lines)}" if anchor.symbol or anchor.lines else "edited"
        )
