"""The `@path` imports of an instruction file."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.model import paths
from stillgood.model.text import lines_of
from stillgood.records.outline import visible_lines

_CODE_SPAN_OR_IMPORT = re.compile(r"``.{1,500}?``|`[^`]*+`|(?<![^\s*(\[])@((?:\\ |[^\s`*#,;)\]])++[,;)]?)")
_PUNCTUATION = ".,;:!?)"
_FILE_ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", ".json", ".toml", ".yaml", ".yml")


class Import(NamedTuple):
    importer: str
    line: int
    written: str  # with any punctuation that touches it, as in `See @a.md, then`

    @property
    def name(self) -> str:
        return self.written.rstrip(_PUNCTUATION)

    @property
    def target(self) -> str:
        """Relative to the repository, unless it leads out of it."""
        folder = "" if self.written.startswith("~") else self.importer.rpartition("/")[0]
        return paths.join(folder, self.name.replace("\\ ", " "))

    @property
    def is_unmistakable(self) -> bool:
        """Unlike `@types/node`, `@param` or somebody's handle."""
        is_pattern = not {"<", "{", "["}.isdisjoint(self.written)
        return not is_pattern and (self.name.startswith(("./", "../")) or self.name.endswith(_FILE_ENDINGS))


def imports_in(path: str, text: str) -> Iterator[Import]:
    for number, line in enumerate(visible_lines(lines_of(text)) if "@" in text else (), 1):
        for found in _CODE_SPAN_OR_IMPORT.finditer(line) if "@" in line else ():
            if (found[1] or "").rstrip(_PUNCTUATION):
                yield Import(path, number, found[1])
