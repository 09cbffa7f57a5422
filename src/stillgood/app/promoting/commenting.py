"""To a comment on the code that a record is about."""

from stillgood.app.promoting.plans import Change, Outcome, Site
from stillgood.app.records.lookup import says
from stillgood.app.records.noting import anchor_for
from stillgood.checks.anchors.pinning import take_fingerprint
from stillgood.checks.anchors.sources import Source
from stillgood.model.errors import RefusedError
from stillgood.model.records import Anchor, Record
from stillgood.model.text import size
from stillgood.repo.syntax.comments import with_comment

_MAX_COMMENT_BYTES = 1000
_REACH = 30  # lines


def to_comment(site: Site, record: Record) -> Outcome:
    """The record keeps its anchors, so deliberate code stays guarded."""
    workspace = site.workspace
    named = tuple(anchor_for(workspace, each, site.cwd) for each in site.request.files)
    if named and not (record.forbid or record.protect):
        record = record._replace(anchors=named, commit=workspace.git.commit()[:12])
    places = [anchor for anchor in named or record.anchors if anchor.fingerprint]
    if not places:
        raise RefusedError(
            f"{record.id} is not about any one file. Add --file PATH#symbol or --file PATH:LINE."
        )
    words = _words(record)
    if size(words) > _MAX_COMMENT_BYTES:
        raise RefusedError(f"{record.id} is too long for a comment. Promote it --to context.")
    changes = []
    for path in dict.fromkeys(anchor.path for anchor in places):
        before = site.text_of(path) or ""
        here = (anchor for anchor in places if anchor.path == path)
        lines = {workspace.inspector.examine(a).line if a.symbol or a.lines else 1 for a in here}
        bare = sorted(line for line in lines if not says(_around(before, line), record))
        if bare or record.promoted_to != places[0].path:  # a killed run may have written only the comment
            after, record = _commented(path, before, bare, words, record)
            changes.append(Change(path, before, after))
    return Outcome(record._replace(promoted_to=places[0].path), changes)


def _around(text: str, line: int) -> str:
    """Where a comment on that line would be. One on a whole file follows its opening lines."""
    return "\n".join(text.split("\n")[max(line - _REACH, 0) : line if line > 1 else _REACH])


def _words(record: Record) -> str:
    is_said = any(word in record.text.lower() for word in ("deliberate", "intentional", "on purpose"))
    opening = {"deliberate": "" if is_said else "Deliberate: ", "dead-end": "Dead end: "}.get(record.kind, "")
    sentences = filter(None, (record.text, record.why))
    return opening + " ".join(each if each[-1] in ".!?。" else f"{each}." for each in sentences)


def _commented(path: str, text: str, lines: list[int], words: str, record: Record) -> tuple[str, Record]:
    """From the bottom up, so that the lines still to come stay where they are."""
    anchors = list(record.anchors)
    for line in reversed(lines):
        try:
            text, above, added = with_comment(path, text, line, words)
        except ValueError as cause:
            raise RefusedError(f"{path}: {cause}. Promote it --to instructions instead.") from None
        anchors = [_shifted(anchor, above, added) if anchor.path == path else anchor for anchor in anchors]
    source = Source(path, text.encode("utf-8", "replace"))
    pinned = (
        a._replace(fingerprint=str(take_fingerprint(a, source))) if a.path == path and a.fingerprint else a
        for a in anchors
    )
    return text, record._replace(anchors=tuple(pinned))


def _shifted(anchor: Anchor, above: int, added: int) -> Anchor:
    numbers = map(int, anchor.lines.split("-")) if anchor.lines else ()
    moved = (number + added if number > above else number for number in numbers)
    return anchor._replace(lines="-".join(map(str, moved)))
