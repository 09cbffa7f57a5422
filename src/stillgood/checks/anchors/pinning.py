"""Taking a fingerprint, and choosing the locator that reads it."""

from stillgood.checks.anchors.fingerprint import Fingerprint
from stillgood.checks.anchors.locator import Locator
from stillgood.checks.anchors.sources import Source
from stillgood.checks.anchors.spans import SpanLocator, pin_run, pin_span
from stillgood.checks.anchors.symbols import SymbolLocator, pin_symbol
from stillgood.checks.anchors.whole_files import FileLocator, pin_file
from stillgood.model.errors import BadFileError
from stillgood.model.records import Anchor


def take_fingerprint(anchor: Anchor, source: Source) -> Fingerprint:
    if not anchor.symbol and not anchor.lines:
        return pin_file(source)
    if source.is_opaque:
        raise BadFileError(anchor.path, "binary or minified", "Name the whole file, or its source.")
    return pin_symbol(source, anchor.symbol) if anchor.symbol else pin_span(source, anchor.lines)


def locator_for(anchor: Anchor, pinned: Fingerprint) -> Locator:
    if anchor.symbol:
        return SymbolLocator(pinned, anchor.symbol)
    return SpanLocator(pinned) if anchor.lines else FileLocator(pinned)


def would_survive(anchor: Anchor, pinned: Fingerprint | None, now: Source | None, then: Source) -> bool:
    """Whether the code is intact, under its name, once its file has gone from `now` to `then`."""
    if now:
        anchor, pinned = _as_it_is_now(anchor, pinned, now)
    place = locator_for(anchor, pinned).find(then) if pinned else None
    return place is not None and place.intact and not place.new_name


def _as_it_is_now(
    anchor: Anchor, pinned: Fingerprint | None, now: Source
) -> tuple[Anchor, Fingerprint | None]:
    """Pin again, since the code may have got new neighbours or copies that an edit has to be told from."""
    if pinned:
        place = None if pinned.content == now.id else locator_for(anchor, pinned).find(now)
        if place is None or not place.intact:
            return anchor, pinned
        if anchor.lines and not anchor.symbol:
            return anchor, pin_run(now, pinned.form, place.runs[0])
        return anchor._replace(symbol=place.new_name or anchor.symbol), pinned
    try:
        return anchor, take_fingerprint(anchor, now)
    except BadFileError:
        return anchor, None
