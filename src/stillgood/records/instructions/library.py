"""Every instruction file of a repository, and how each client comes to read it."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from stillgood.model import paths
from stillgood.records.instructions.conventions import (
    AUTO_MEMORY,
    CONVENTIONS,
    Convention,
    Importing,
    conventions_of,
)
from stillgood.records.instructions.imports import Import, imports_in
from stillgood.records.instructions.reader import Page, Reader

MEMORY_INDEX = "MEMORY.md"


class Instruction(NamedTuple):
    """One file, as one client reads it."""

    page: Page
    client: str
    kind: str
    folder: str  # the one that it governs
    at_start: bool
    importing: Importing = Importing()


class Library:
    def __init__(self, reader: Reader, listed: Sequence[str]) -> None:
        """`listed` is what git has. Ignored instructions, such as CLAUDE.local.md, are found all the same."""
        self._reader = reader
        self._found: dict[tuple[str, str], Instruction] = {}
        self.missing_imports: set[Import] = set()
        self.too_deep_imports: set[Import] = set()
        self.punctuated_imports: set[Import] = set()
        waiting = deque((each, 0) for each in (*self._conventional(listed), *self._auto_memory()))
        # Breadth first, so that a file counts at its fewest hops.
        while waiting:
            instruction, hops = waiting.popleft()
            if self._is_news(instruction):
                self._found[instruction.client, instruction.page.path] = instruction
                waiting.extend((each, hops + 1) for each in self._imported(instruction, hops))

    @property
    def instructions(self) -> list[Instruction]:
        return list(self._found.values())

    def _is_news(self, instruction: Instruction) -> bool:
        known = self._found.get((instruction.client, instruction.page.path))
        return known is None or instruction.at_start > known.at_start

    def _conventional(self, listed: Sequence[str]) -> Iterator[Instruction]:
        followed = {path: found for path in listed if (found := list(conventions_of(path)))}
        for folder in {"", *(folder for found in followed.values() for _, folder in found)}:
            on_disk = (path for convention in CONVENTIONS for path in self._on_disk(folder, convention))
            followed |= {path: list(conventions_of(path)) for path in on_disk}
        for path in sorted(followed, key=lambda path: (path.count("/"), path)):
            for convention, folder in followed[path]:
                gives_way = any(paths.join(folder, other) in followed for other in convention.gives_way_to)
                if not gives_way and not self._is_folder(path) and (page := self._reader.read(path)):
                    at_start = not folder and convention.loads_at_start(page.text)
                    for client in convention.clients.split():
                        yield Instruction(
                            page, client, convention.kind, folder, at_start, convention.importing
                        )

    def _on_disk(self, folder: str, convention: Convention) -> Iterator[str]:
        path = paths.join(folder, convention.place)
        absolute = os.path.join(self._reader.root, path)
        if not os.path.lexists(absolute):
            return
        if not convention.ending:
            # By its listed name, or `claude.md` would answer too where case is ignored.
            yield from [path] if os.path.basename(path) in os.listdir(os.path.dirname(absolute)) else []
        elif self._reader.resolve(path) is None:
            self._reader.read(path)  # to have it refused
        else:
            for inner, _, names in os.walk(absolute):
                yield from (paths.normal(f"{path}/{inner[len(absolute) :]}/{name}") for name in names)

    def _auto_memory(self) -> Iterator[Instruction]:
        folder = self._reader.memory_folder
        for inner, _, names in os.walk(folder):
            for path in (paths.join(inner, name) for name in sorted(names) if name.endswith(".md")):
                if page := self._reader.read(path):
                    yield Instruction(page, "claude", AUTO_MEMORY, "", path == f"{folder}/{MEMORY_INDEX}")

    def _imported(self, importer: Instruction, hops: int) -> Iterator[Instruction]:
        for each in imports_in(*importer.page) if importer.importing.hops else ():
            target = each.target
            if target.startswith(("~", "../")) or paths.is_absolute(target) or self._is_folder(target):
                continue
            if not os.path.lexists(os.path.join(self._reader.root, target)):
                self.missing_imports.update([each] if each.is_unmistakable else [])
            elif hops >= importer.importing.hops:
                if (importer.client, self._reader.resolve(target)) not in self._found:
                    self.too_deep_imports.add(each)
            elif page := self._reader.read(target):
                # The agent may still open a file that its client did not load.
                is_loaded = importer.importing.skips_punctuation or each.written == each.name
                self.punctuated_imports.update([] if is_loaded else [each])
                yield importer._replace(page=page, at_start=importer.at_start and is_loaded)

    def _is_folder(self, path: str) -> bool:
        return os.path.isdir(os.path.join(self._reader.root, path))
