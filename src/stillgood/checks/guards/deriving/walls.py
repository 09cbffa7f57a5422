"""From the bans in a text to what a guard would stop."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.checks.guards.deriving.clauses import Clause, clauses_of, says_nothing_more
from stillgood.checks.guards.deriving.places import FOLDER, GENERATED, Places
from stillgood.checks.guards.deriving.uses import banned_part, commands_and_patterns, is_anywhere

_EDITING = re.compile(
    r"\b(?:edit|modif|touch|chang|patch|alter|updat|tweak|rewrit|overwrit|mess|tamper|writ\w+ (?:in)?to\b"
    r"|(?:writ|fix)(?=.*\b(?:by hand|manually))|(?:(?<=manually )|(?<=hand-))(?:writ|fix))\w*"
)
_HANDS_OFF = re.compile(r"off[- ]limits|read[- ]only|hands off|\b(?:alone|untouched)\b")
# Something other than a hand is meant to write such files.
_BY_HAND = re.compile(r"generat|codegen|\bhand\b|manual|directly|\block")
_MAX_CHARACTERS = 4000


class Wall(NamedTuple):
    """What one guard stops. But for `files`, the fields are those of a record."""

    files: tuple[str, ...] = ()
    forbid: str = ""
    protect: bool = False
    generated: bool = False
    forbid_command: str = ""


def walls_in(text: str, places: Places, about: Sequence[str] = ()) -> list[Wall]:
    """`about` are the files that the text is known to be about, as in "never edit these"."""
    clauses = clauses_of(text[:_MAX_CHARACTERS])
    walls = []
    for position, clause in enumerate(clauses):
        if clause.is_a_ban and (_EDITING.search(clause.text) or _HANDS_OFF.search(clause.text)):
            files = _not_to_edit(clauses, position, places, about)
            is_by_hand = bool(_BY_HAND.search(" ".join([text, *files]).lower()))
            walls += [Wall(tuple(files), protect=True, generated=is_by_hand)] if files else []
        elif clause.is_a_ban and not clause.has_a_condition:
            walls += _not_to_use(clause, places, about)
    return list(dict.fromkeys(walls))


def _not_to_edit(clauses: list[Clause], position: int, places: Places, about: Sequence[str]) -> list[str]:
    clause = clauses[position]
    if GENERATED.search(clause.text):  # there is no right moment to edit those
        return [*places.named_in(clause), *about]
    # "The timeout in config.py" is not all of config.py.
    opening = re.split(rf"§|{FOLDER.pattern}|\block|\bvendor", clause.text)[0]
    generated = [each for each in clauses if GENERATED.search(each.text)]
    if clause.has_a_condition or not says_nothing_more(opening, _EDITING):
        # "Don't edit the client by hand, it is generated."
        is_described = generated and opening == clause.text and _BY_HAND.search(opening)
        return [*places.named_in(generated[0]), *about] if is_described else []
    if opening != clause.text:
        return places.named_in(clause)
    # What "them" stands for came earlier. Later comes what to edit instead, or that they are generated.
    others = [*reversed(clauses[:position]), *generated]
    return list(about) or next(filter(None, map(places.named_in, others)), [])


def _not_to_use(clause: Clause, places: Places, about: Sequence[str]) -> list[Wall]:
    deed, place = banned_part(clause)
    commands, patterns = commands_and_patterns(clause, deed)
    walls = [Wall(forbid_command=command) for command in commands if is_anywhere(place)]
    scope = tuple(about if is_anywhere(place) else places.named_in(clause._replace(text=place)))
    return walls + [Wall(scope, pattern) for pattern in patterns if scope or is_anywhere(place)]
