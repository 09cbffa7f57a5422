"""A record's standing: the worst that can be said of any of its anchors."""

from collections.abc import Sequence

from stillgood.checks.anchors.inspector import Inspector
from stillgood.model.records import Record, Standing


def standing_of(record: Record, inspector: Inspector) -> Standing:
    sightings = [(anchor, inspector.examine(anchor, record.commit)) for anchor in record.anchors]
    states = {sighting.state for _, sighting in sightings}
    notes = [
        f"{anchor}: {sighting.detail or sighting.state}"
        for anchor, sighting in sightings
        if sighting.state in ("changed", "gone") or (sighting.state == "holds" and sighting.detail)
    ]
    return Standing(_overall(sorted(states)), "; ".join(notes))


def _overall(states: Sequence[str]) -> str:
    if list(states) == ["gone"]:
        return "gone"
    # While some of its code remains, a record may still apply to that.
    if "gone" in states or "changed" in states:
        return "changed"
    return "holds" if "holds" in states else "unchecked"
