"""Records whose code has changed or gone."""

from collections.abc import Iterator, Sequence

from stillgood.checks.anchors.inspector import Inspector
from stillgood.checks.anchors.verdict import CHANGED, GONE
from stillgood.checks.filed import Filed
from stillgood.model.findings import Finding

_VERDICTS = {
    CHANGED: ("warning", "If the record is still right, run `stillgood accept {}`"),
    GONE: ("error", "Correct the record, or run `stillgood forget {}`"),
}


def drifted_anchors(inspector: Inspector, records: Sequence[Filed]) -> Iterator[Finding]:
    anchored = [(each, anchor) for each in records for anchor in each.record.anchors]
    sightings = inspector.examine_all((anchor, each.record.commit) for each, anchor in anchored)
    for (each, anchor), sighting in zip(anchored, sightings, strict=True):
        if sighting.state in _VERDICTS:
            severity, advice = _VERDICTS[sighting.state]
            yield Finding(
                f"anchor-{sighting.state}",
                # Without a fingerprint, nothing shows that the code was ever there.
                severity if anchor.fingerprint else "warning",
                each.record.path,
                each.line_with(anchor.path),
                str(anchor),
                f"{anchor}: {sighting.detail or sighting.state}. {advice.format(each.record.id)}",
                related=((sighting.anchor.path, sighting.line or 1),),
            )
