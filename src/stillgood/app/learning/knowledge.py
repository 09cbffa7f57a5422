"""What is written down already, or was turned down: none of it is proposed again."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from stillgood.app.workspace import Workspace
from stillgood.clients.claude.settings import config_folder, project_name
from stillgood.journal.writing import digest_of_record
from stillgood.learn.epitaphs import from_epitaph, masked
from stillgood.learn.likeness import alike
from stillgood.learn.meaning import Meaning, Terms
from stillgood.learn.statements import meanings_in
from stillgood.learn.vocabulary import WEAK, terms_of
from stillgood.model.records import Record
from stillgood.records.instructions.library import Library
from stillgood.records.instructions.reader import Reader

_OPENING_CHARACTERS = 1500  # what a long record is about stands at its start
_PASSAGE_BREAK = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*+#|]|\d+\.))")

_meanings = lru_cache(4096)(meanings_in)


class Knowledge:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._records = {record.id: record for record in workspace.catalog.all()}
        self._unindexed = list(self._records.values())
        self._by_term: dict[str, list[str]] = {}

    def add(self, record: Record) -> None:
        self._records[record.id] = record
        self._unindexed.append(record)

    def record_of(self, record_id: str, meanings: Sequence[Meaning]) -> Record | None:
        """The record with this id, or else one of any status that says the same: a binding one if any."""
        if record_id in self._records:
            return self._records[record_id]
        for meaning in meanings:
            shared = Counter(name for term in meaning.everything - WEAK for name in self._having(term))
            enough = (self._records[name] for name, count in shared.items() if count >= _fewest(meaning))
            saying = [record for record in enough if _says(_wording(record), meaning)]
            if saying:
                return min(saying, key=lambda record: (not record.is_binding, record.id))
        return None

    def instruction_file_of(self, meanings: Sequence[Meaning]) -> str:
        """The path of one that says the same; empty if none does."""
        for path, passage, terms in self._passages if meanings else ():
            if any(len(terms & m.everything) >= _fewest(m) and _says(passage, m) for m in meanings):
                return path
        return ""

    def has_commands(self, steps: Sequence[str]) -> bool:
        """Whether one procedure has half of them, or the instruction files have them all."""
        written = "\n".join(passage for _, passage, _ in self._passages)
        return all(step in written for step in steps) or any(
            record.kind == "procedure" and 2 * sum(step in record.text for step in steps) >= len(steps)
            for record in self._records.values()
        )

    def was_forgotten(self, record_id: str, meanings: Sequence[Meaning]) -> bool:
        return digest_of_record(record_id) in self._tombstones or any(
            alike(meaning, buried) for meaning in map(masked, meanings) for buried in self._buried
        )

    def _having(self, term: str) -> list[str]:
        while self._unindexed:
            record = self._unindexed.pop()
            for own in terms_of(_wording(record).lower()):
                self._by_term.setdefault(own, []).append(record.id)
        return self._by_term.get(term, [])

    @cached_property
    def _tombstones(self) -> set[str]:
        return self._workspace.journal.tombstones()

    @cached_property
    def _buried(self) -> list[Meaning]:
        return list(filter(None, map(from_epitaph, self._tombstones)))

    @cached_property
    def _passages(self) -> list[tuple[str, str, Terms]]:
        return [(path, passage, terms_of(passage.lower())) for path, passage in self._instructions()]

    def _instructions(self) -> Iterator[tuple[str, str]]:
        workspace = self._workspace
        memory = os.path.join(
            config_folder(), "projects", project_name(workspace.repository.main_root), "memory"
        )
        reader = Reader(workspace.root, memory)
        library = Library(reader, workspace.git.paths("ls-files", "--", "*.md", "*.mdc"))
        for path, text in dict.fromkeys(each.page for each in library.instructions):
            yield from ((path, passage) for passage in _PASSAGE_BREAK.split(text))


def other_words(record: Record) -> str:
    """The user's sentence, unless the text is a part of it: the rest is then about something else."""
    return "" if record.text in " ".join(record.quote.split()) else record.quote


def _wording(record: Record) -> str:
    return "\n\n".join(dict.fromkeys((record.text[:_OPENING_CHARACTERS], record.title, other_words(record))))


def _fewest(meaning: Meaning) -> int:
    """How many terms a text must share to be worth reading."""
    return 1 if len(meaning.refused - WEAK) == 1 or len(meaning.core - WEAK) <= 2 else 2


def _says(text: str, meaning: Meaning) -> bool:
    return any(alike(meaning, written) for written in _meanings(text))
