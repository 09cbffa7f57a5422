"""Saying what changed between two versions of anchored code."""

from difflib import SequenceMatcher

from stillgood.checks.anchors.locator import Place
from stillgood.model.text import some_of
from stillgood.repo.syntax.languages import language_of

_MOST_COMPARED = 1_000  # tokens; the comparison is quadratic
_MOST_QUOTED = 2
_MOST_NAMED = 3

# The positions of the tokens that were removed, and of those that were added.
Edit = tuple[list[int], list[int]]


def compare(old: Place, new: Place) -> list[Edit]:
    old_positions, new_positions = ([at for run in place.runs for at in run] for place in (old, new))
    old_texts = [old.tokens.texts[at] for at in old_positions]
    new_texts = [new.tokens.texts[at] for at in new_positions]
    head = _common_length(old_texts, new_texts)
    tail = _common_length(old_texts[head:][::-1], new_texts[head:][::-1])
    old_middle, new_middle = slice(head, len(old_texts) - tail), slice(head, len(new_texts) - tail)
    removed, added = old_positions[old_middle], new_positions[new_middle]
    if max(len(removed), len(added)) > _MOST_COMPARED:
        return [(removed, added)]
    matcher = SequenceMatcher(None, old_texts[old_middle], new_texts[new_middle])
    return [
        (removed[old_start:old_stop], added[new_start:new_stop])
        for operation, old_start, old_stop, new_start, new_stop in matcher.get_opcodes()
        if operation != "equal"
    ]


def summary(old: Place, new: Place, edits: list[Edit]) -> str:
    """Such as `edited in fetch at lines 12-14`."""
    names = _changed_symbols(old, new, edits)
    added = [at for _, positions in edits for at in positions]
    run = new.tokens.trimmed(range(added[0], added[-1] + 1)) if added else None
    where = at_lines(*(new.tokens.lines_of(run) if run else new.lines))
    return f"edited in {some_of(names, _MOST_NAMED)} {where}" if names else f"edited {where}"


def at_lines(first: int, last: int) -> str:
    return f"at line {first}" if first == last else f"at lines {first}-{last}"


def offsets(old: Place, new: Place, edits: list[Edit]) -> tuple[tuple[int, int, int, int], ...]:
    """Where to quote the first edits from. Only code is quoted: settings files are where secrets live."""
    language = language_of(new.source.path)
    if language is None or language.family == "bash":
        return ()
    return tuple((*_extent(old, removed), *_extent(new, added)) for removed, added in edits[:_MOST_QUOTED])


def _changed_symbols(old: Place, new: Place, edits: list[Edit]) -> list[str]:
    if new.tokens is not new.source.code.syntax.tokens:
        return []  # the span is a comment
    names = []
    for removed, added in edits:
        for place, positions in ((new, added), (old, removed)):
            syntax = place.source.code.syntax
            names += [syntax.enclosing(at)[0] for at in positions]
    bodies = [_bodies(place) for place in (old, new)]
    return [name for name in dict.fromkeys(names) if name and bodies[0].get(name) != bodies[1].get(name)]


def _bodies(place: Place) -> dict[str, int]:
    code = place.source.code
    return {symbol.full_name: code.tokens.digest(symbol.runs) for symbol in code.syntax.symbols}


def _extent(place: Place, positions: list[int]) -> tuple[int, int]:
    return (place.tokens.starts[positions[0]], place.tokens.ends[positions[-1]]) if positions else (0, 0)


def _common_length(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (one, other) in pairs if one != other), min(len(old), len(new)))
