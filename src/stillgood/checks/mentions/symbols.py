"""Judges identifiers in code spans."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from stillgood.checks.mentions.document import Document, leads_its_item
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import Absence, Mention
from stillgood.checks.mentions.paths.shapes import has_extension
from stillgood.checks.mentions.vocabulary import IDENTIFIERS, NOT_CODE
from stillgood.repo.history import Edit

CODE = "stale-symbol"

_SYMBOL = re.compile(r"(?:\w++(?:\.|::|#|->))*+([A-Za-z_]\w*+)(?:<[\w, ]*+>)?(\(.*\))?", re.ASCII)
# One plain word is too likely to be just a word.
_COMPOUND = re.compile(r"[a-z][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z]")


def absent_symbols(facts: Facts, documents: Sequence[Document]) -> Iterator[Absence]:
    named = [(span, name) for document in documents for span in document.spans if (name := _name_in(span))]
    missing = [(span, name) for span, name in named if name not in facts.identifiers]
    removals = _removals({name for _, name in missing}, facts)
    listed = Counter(span.line.parent for span, _ in named if leads_its_item(span))
    unknown = Counter(
        span.line.parent for span, name in missing if leads_its_item(span) and name not in removals
    )
    for span, name in missing:
        if edit := removals.get(name):
            yield Absence(span, CODE, f"{name} was removed from {edit.path} in {edit.commit}", removed=True)
        else:
            # Otherwise it may well belong to a library, unless it is listed among the code's own names.
            among_ours = leads_its_item(span) and listed[span.line.parent] >= 3 * unknown[span.line.parent]
            yield Absence(span, CODE, f"{name} is not in the code", expected=among_ours)


def _name_in(span: Mention) -> str:
    found = _SYMBOL.fullmatch(span.text)
    return found[1] if found and _COMPOUND.search(found[1]) and not has_extension(span.text) else ""


def _removals(names: set[str], facts: Facts) -> dict[str, Edit]:
    """The edit that took the last use of each name out of the code."""
    wanted = {name.encode() for name in names}
    found: dict[str, Edit] = {}
    for edit in facts.history.edits([f":(exclude)*{ending}" for ending in NOT_CODE]) if wanted else ():
        for name in wanted.intersection(IDENTIFIERS.words(edit.removed_text())):
            found.setdefault(name.decode(), edit)
    return found
