"""Anchors on a named definition."""

import difflib

from stillgood.checks.anchors.fingerprint import SWITCHED_OFF, SYMBOL, Fingerprint, clue_for, short_name
from stillgood.checks.anchors.locator import DISTINCTIVE_SIZE, Place
from stillgood.checks.anchors.sources import Source
from stillgood.model.errors import BadFileError
from stillgood.repo.syntax.code import Symbol, dotted

# The share of its samples that edited code must keep, to be followed by its name and without it.
_LIKENESS_WHEN_MOVED = 0.5
_LIKENESS_WHEN_RENAMED = 0.6
_NAMES_LISTED = 5


def pin_symbol(source: Source, name: str) -> Fingerprint:
    symbol = _only_symbol(source, name)
    hashed = source.code.tokens
    first, last = _place(source, symbol, intact=True).lines
    pinned = Fingerprint(
        SYMBOL,
        source.id,
        digest=_digest(source, symbol),
        size=_size(symbol),
        first=first,
        last=last,
        scope=clue_for(symbol.scope),
        before=hashed.before(symbol.runs[0].start),
        after=hashed.after(symbol.runs[-1].stop),
        flags=SWITCHED_OFF * hashed.tokens.is_switched_off(symbol.runs[0].start),
        clues=(clue_for(symbol.name), *hashed.clues(symbol.runs)[:2]),
        samples=hashed.samples(symbol.runs, skip=symbol.name),
    )
    others = [other for other in source.code.syntax.symbols if other is not symbol]
    return pinned._replace(
        copies=sum(_is_copy(source, other, pinned) for other in others),
        lookalike=max((_shared_samples(source, other, pinned) for other in others), default=0),
    )


class SymbolLocator:
    def __init__(self, pinned: Fingerprint, name: str) -> None:
        self._pinned = pinned
        self._name = dotted(name)

    def find(self, source: Source) -> Place | None:
        for symbol in source.code.syntax.named(self._name):
            is_named_in_full = symbol.scope and symbol.full_name == self._name
            if is_named_in_full or clue_for(symbol.scope) == self._pinned.scope:
                place = _place(source, symbol, intact=_is_copy(source, symbol, self._pinned))
                return place.unless_switched_off(self._pinned)
        return self._renamed(source)

    def arrival(self, source: Source) -> Place | None:
        namesakes = source.code.syntax.named(short_name(self._name))
        places = [self._compare(source, symbol) for symbol in namesakes]
        places = [place for place in places if place.intact or place.likeness >= _LIKENESS_WHEN_MOVED]
        return max(places, key=lambda place: (place.intact, place.likeness), default=None)

    def guess(self, source: Source) -> Place | None:
        pinned, syntax = self._pinned, source.code.syntax
        rival = pinned.lookalike / max(len(pinned.samples), 1)
        places = [
            self._compare(source, symbol)
            for symbol in syntax.symbols
            if self._could_be_renamed(source, symbol)
        ]
        best = max(places, key=lambda place: place.likeness, default=None)
        if best and best.likeness >= _LIKENESS_WHEN_RENAMED and best.likeness > rival:
            return best
        if syntax.broken and short_name(self._name) in syntax.tokens.texts:
            at = syntax.tokens.texts.index(short_name(self._name))
            return Place(
                source, syntax.tokens, (range(at, at + 1),), False, remark="the file has a syntax error"
            )
        return None

    def _renamed(self, source: Source) -> Place | None:
        """The same definition under another name, if the file has more of those than it had."""
        pinned = self._pinned
        copies = [symbol for symbol in source.code.syntax.symbols if _is_copy(source, symbol, pinned)]
        if len(copies) <= pinned.copies:
            return None
        best = max(copies, key=lambda symbol: self._fit(source, symbol))
        is_distinctive = pinned.size >= DISTINCTIVE_SIZE and not pinned.copies
        return self._compare(source, best) if is_distinctive or self._fit(source, best) >= 2 else None

    def _could_be_renamed(self, source: Source, symbol: Symbol) -> bool:
        # Functions of one file resemble each other, so likeness needs a second sign.
        return self._pinned.size >= DISTINCTIVE_SIZE and self._fit(source, symbol) > 0

    def _fit(self, source: Source, symbol: Symbol) -> int:
        hashed = source.code.tokens
        return (
            (symbol.name == short_name(self._name))
            + (hashed.before(symbol.runs[0].start) == self._pinned.before)
            + (hashed.after(symbol.runs[-1].stop) == self._pinned.after)
        )

    def _compare(self, source: Source, symbol: Symbol) -> Place:
        place = _place(source, symbol, intact=_is_copy(source, symbol, self._pinned))
        keeps_its_name = f".{symbol.full_name}".endswith(f".{self._name}") and (
            "." in self._name or not symbol.scope or clue_for(symbol.scope) == self._pinned.scope
        )
        shared = _shared_samples(source, symbol, self._pinned)
        return place._replace(
            likeness=1.0 if place.intact else shared / max(len(self._pinned.samples), 1),
            new_name="" if keeps_its_name else symbol.full_name,
        )


def _only_symbol(source: Source, name: str) -> Symbol:
    syntax = source.code.syntax
    found = syntax.named(name)
    found = [symbol for symbol in found if symbol.full_name == dotted(name)] or found
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(symbol.full_name for symbol in found[:_NAMES_LISTED])
        raise BadFileError(source.path, f"{name} is ambiguous", f"Name one of: {choices}.")
    if not syntax.symbols:
        raise BadFileError(
            source.path, "no symbols were found in it", f"Name lines, as in {source.path}:1-5."
        )
    full_names = {symbol.name: symbol.full_name for symbol in syntax.symbols}
    near = difflib.get_close_matches(short_name(name), full_names, _NAMES_LISTED, cutoff=0)
    choices = ", ".join(full_names[close] for close in near)
    raise BadFileError(source.path, f"no symbol is named {name}", f"The nearest names are: {choices}.")


def _place(source: Source, symbol: Symbol, *, intact: bool) -> Place:
    return Place(source, source.code.syntax.tokens, symbol.runs, intact)


def _size(symbol: Symbol) -> int:
    return sum(map(len, symbol.runs))


def _digest(source: Source, symbol: Symbol) -> int:
    """Leaves out the name where it is defined, so that a renamed symbol is still known."""
    texts = source.code.syntax.tokens.texts
    pieces = []
    for run in symbol.runs:
        at = next((position for position in run if texts[position] == symbol.name), None)
        pieces += [run] if at is None else [range(run.start, at), range(at + 1, run.stop)]
    return source.code.tokens.digest(pieces)


def _is_copy(source: Source, symbol: Symbol, pinned: Fingerprint) -> bool:
    return _size(symbol) == pinned.size and _digest(source, symbol) == pinned.digest


def _shared_samples(source: Source, symbol: Symbol, pinned: Fingerprint) -> int:
    if not pinned.size / 3 <= _size(symbol) <= pinned.size * 3:
        return 0  # a much longer definition holds some of any samples
    hashed = source.code.tokens
    return len({sample for run in symbol.runs for _, sample in hashed.hits(pinned.samples, run)})
