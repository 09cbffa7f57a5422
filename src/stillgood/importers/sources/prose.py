"""Markdown notes as items: one for the whole note, or one for each passage."""

import re
from collections.abc import Iterable, Iterator

from stillgood.importers.sources.file import SourceFile
from stillgood.importers.sources.items import Knowledge, Observation
from stillgood.importers.sources.values import joined
from stillgood.records.passages import Passage

JOURNAL = ""  # in place of a kind, for a passage that only says where work stood

# The first pattern that a heading matches gives the passage's kind.
_KINDS = (
    (r"dead.?ends?|did(?:n.t| not) work|failed (?:approach|attempt)|ruled out", "dead-end"),
    (r"decisions?\b|決定|决策", "decision"),
    (r"next steps?|recent changes?|current (?:work )?focus|\bto.?dos?\b", JOURNAL),
    (r"\bset.?up\b|\bhow to\b", "procedure"),
    (r"learn|insight|gotcha|pitfall|pattern|preference|convention|constraint", "fact"),
)


def by_passage(
    file: SourceFile, passages: Iterable[Passage], otherwise: str, project: str = ""
) -> Iterator[Knowledge | Observation]:
    """`otherwise` is the kind of a passage whose heading does not tell."""
    for passage in passages:
        kind = next((kind for words, kind in _KINDS if re.search(words, passage.heading.lower())), otherwise)
        if kind == JOURNAL:
            yield Observation(passage.heading, passage.text, file.stated_date, project)
        else:
            yield Knowledge(passage.heading, kind, passage.text, file.stated_date, project)


def whole(file: SourceFile, kind: str, title: str = "") -> Knowledge:
    title = title or file.heading or file.path.stem
    body = re.sub(rf"\A\s*#+ +{re.escape(title)} *\n", "", file.body)
    return Knowledge(title, kind, joined(title, body), file.stated_date)
