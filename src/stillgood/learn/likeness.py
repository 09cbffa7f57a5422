"""Whether two meanings are one. A missed match costs a duplicate and a false one loses a rule."""

from stillgood.learn.meaning import Meaning, Terms, things
from stillgood.learn.vocabulary import ACTIONS, CHATTER, KINDS_OF_FILE, REVERSING, SPECIFIC, USE, WEAK


def alike(one: Meaning, other: Meaning) -> bool:
    """One may add detail to the other. If each says something that the other does not, they differ."""
    if opposed(one, other):
        return False
    if one.refused and other.refused:
        if _is_about_one_kind_of_file(one.refused, other.refused):
            return True
        # "Not npm" leaves open what to use, and two answers to that are two rules.
        is_a_choice = not (one.refused | other.refused) & ACTIONS
        if is_a_choice and _swaps(one.wanted, one, other.wanted, other):
            return False
        if _covers(one.refused, one, other.refused, other):
            return True
        if not is_a_choice:
            return False
    # Beside "don't edit it", what to do instead is a detail and not the point.
    is_aside = any(meaning.refused & ACTIONS for meaning in (one, other))
    return not is_aside and _covers(one.wanted, one, other.wanted, other)


def opposed(one: Meaning, other: Meaning) -> bool:
    if one.later and other.later and one.later.isdisjoint(other.later):
        return True
    return any(
        (banned := things(a.refused) - a.wanted)
        and banned <= b.wanted - b.refused
        and not a.refused & ACTIONS - b.wanted
        for a, b in ((one, other), (other, one))
    )


def at_odds(one: Meaning, other: Meaning) -> bool:
    """More than not alike: a third wording that resembles both must not join them."""
    if alike(one, other):
        return False
    return opposed(one, other) or any(
        _swaps(things(ours), one, things(theirs), other)
        or _swaps(ours & ACTIONS, one, theirs & ACTIONS, other)
        for ours, theirs in ((one.refused, other.refused), (one.wanted, other.wanted))
    )


def _is_about_one_kind_of_file(one: Terms, other: Terms) -> bool:
    return bool(one & other & KINDS_OF_FILE and one & other & ACTIONS)


def _swaps(ours: Terms, one: Meaning, theirs: Terms, other: Meaning) -> bool:
    """Whether each has a term that the other lacks, even in its asides."""
    return bool(ours - WEAK - theirs - other.context and theirs - WEAK - ours - one.context)


def _covers(ours: Terms, one: Meaning, theirs: Terms, other: Meaning) -> bool:
    shared = ours & theirs
    if ours - WEAK == theirs - WEAK:
        return bool(shared - WEAK)
    if not things(shared) or _swaps(ours, one, theirs, other):
        return False
    extra = ((ours - other.context) | (theirs - one.context)) - shared - WEAK
    if extra & REVERSING or _only_runs(ours, theirs) or _only_runs(theirs, ours):
        return False
    weight = len(one.everything & other.everything) + len(shared & SPECIFIC)
    return weight >= max(2, len(extra)) and (len(extra) < 2 or not shared <= CHATTER)


def _only_runs(plain: Terms, active: Terms) -> bool:
    """To run the tests is not a vaguer way of saying to edit them."""
    return USE in plain - active and not plain & ACTIONS and bool(active & ACTIONS)
