"""Working out the watchlist's rows from the records."""

import time
from collections import Counter
from collections.abc import Iterator

from stillgood.app.symptoms.snapshots import text_in
from stillgood.app.workspace import Workspace
from stillgood.capture.lines import MAX_KEPT_LINES, prints_of
from stillgood.checks.anchors.fingerprint import fingerprint_of
from stillgood.learn.symptoms.dead_ends import tried_code
from stillgood.learn.symptoms.quotations import error_quotes
from stillgood.model.records import LIVE, Anchor, Record
from stillgood.records.touch_table import mark_of

_SECONDS = 0.3


def rows_for(workspace: Workspace, earlier_fixes: list[list[str]]) -> Iterator[list[str]]:
    """A fix's lines can only be read while its anchor holds, so those of the last list are carried over."""
    known = {(path, fingerprint): lines for _, path, fingerprint, *lines in earlier_fixes}
    seconds_left = _SECONDS  # only reading counts, or the other rows of a large project would use them up
    live = [record for record in workspace.catalog.all() if record.status in LIVE]
    for record in sorted(live, key=lambda record: record.date, reverse=True):
        mark, anchors = mark_of(record), [anchor for anchor in record.anchors if anchor.path.isprintable()]
        if record.is_binding and (
            record.kind == "rule" or (record.kind in ("decision", "deliberate") and anchors)
        ):
            yield ["rule", mark, "anchored" if anchors else ""]
        if record.kind in ("fix", "dead-end"):
            yield ["error", mark, *error_quotes(record.title, f"{record.text}\n{record.why}")]
        if record.kind == "dead-end" and (tried := _tried(record)):
            yield from (["dead-end", mark, path, *tried] for path in [a.path for a in anchors] or ["**"])
        for anchor in anchors if record.kind == "fix" else ():
            lines = known.get((anchor.path, anchor.fingerprint))
            if lines is None and seconds_left < 0:
                yield ["unread", mark]
            elif lines is None:
                began = time.monotonic()
                lines = _lines_of_fix(workspace, record, anchor)
                seconds_left -= time.monotonic() - began
            if lines is not None:
                yield ["fix", mark, anchor.path, anchor.fingerprint, *lines]


def _tried(record: Record) -> list[str]:
    place = [name for anchor in record.anchors for name in (anchor.path, anchor.symbol)]
    return tried_code(record.text.partition("\n")[0][:300], place)


def _lines_of_fix(workspace: Workspace, record: Record, anchor: Anchor) -> list[str] | None:
    """The anchored lines, narrowed to those that were new when the fix was noted. None if that is unknown."""
    pinned = fingerprint_of(anchor)
    sighting = workspace.inspector.examine(anchor, record.commit) if pinned else None
    text = text_in(workspace, anchor.path) if sighting and sighting.state == "holds" else None
    if not (pinned and sighting and text):
        return None
    is_whole_file = not (anchor.symbol or anchor.lines)
    start = max(sighting.line - 1, 0)
    region = (
        text if is_whole_file else "\n".join(text.split("\n")[start : start + pinned.last - pinned.first + 1])
    )
    lines = prints_of(region)
    if anchor.lines or (len(lines) <= 2 and not is_whole_file) or not record.commit.isalnum():
        return [] if is_whole_file else lines
    committed = prints_of(workspace.git.line("cat-file", "blob", f"{record.commit}:{anchor.path}"))
    new = Counter(prints_of(text)) - Counter(committed)
    if not is_whole_file:
        return [line for line in lines if line in new] or lines
    new = new or Counter(_last_committed(workspace, record.commit, anchor.path))
    return list(new) if len(new) <= MAX_KEPT_LINES and len(new) < len(set(lines)) else []


def _last_committed(workspace: Workspace, commit: str, path: str) -> list[str]:
    options = ("-1", "--format=", "--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv")
    patch = workspace.git.line("log", *options, commit, "--", f":(literal){path}").partition("\n@@")[2]
    return prints_of("\n".join(line[1:] for line in patch.split("\n") if line.startswith("+")))
