"""One file, in each form that a source may ask for. Each is worked out once, when first asked for."""

import json
import os
import re
from contextlib import ExitStack
from functools import cached_property
from pathlib import PurePath
from typing import Any

from stillgood.importers.sources.database import Database, snapshot
from stillgood.importers.sources.values import moment
from stillgood.model.errors import BadFileError
from stillgood.model.text import lines_of
from stillgood.records import frontmatter
from stillgood.records.outline import sections
from stillgood.system.files import Document
from stillgood.system.sqlite_pages import MAGIC

_HEAD_BYTES = 16 * 1024
_MAX_BYTES = 1024 * 1024 * 1024
_DATE_FIELDS = ("last_updated", "updated", "modified", "date", "created")


class SourceFile(ExitStack):
    """Its properties raise OSError, ValueError, BadFileError or sqlite3.Error with the cause."""

    def __init__(self, path: str) -> None:
        super().__init__()
        self.path = PurePath(os.path.abspath(path))
        self.name = self.path.name.lower()
        self.folders = [folder.lower() for folder in self.path.parent.parts]
        self.is_markdown = self.name.endswith((".md", ".markdown"))

    @cached_property
    def head(self) -> bytes:
        with open(self.path, "rb") as file:
            return file.read(_HEAD_BYTES)

    def opens_with(self, text: str) -> bool:
        """Whether ASCII text occurs near the start, in UTF-8 or UTF-16."""
        return text.encode() in self.head.replace(b"\0", b"")

    @cached_property
    def text(self) -> str:
        return re.sub(r"\r\n?", "\n", Document(str(self.path), limit=_MAX_BYTES).text).lstrip()

    @cached_property
    def database(self) -> Database | None:
        return self.enter_context(snapshot(str(self.path))) if self.head.startswith(MAGIC) else None

    @cached_property
    def export(self) -> dict[str, Any]:
        """The object in a tool's JSON export; empty for any other file."""
        is_announced = self.opens_with('"exportedAt"') and not self.is_markdown
        if self.head.startswith(MAGIC) or not (is_announced or self.name.endswith(".json")):
            return {}
        try:
            content = json.loads(self.text)
        except (ValueError, RecursionError) as error:
            if is_announced and self.name.endswith(".json"):
                raise ValueError(f"not valid JSON ({error}). Export it again") from None
            return {}
        return content if isinstance(content, dict) else {}

    @cached_property
    def fields(self) -> dict[str, object]:
        """A Markdown file's front matter."""
        try:
            return frontmatter.split(self.text)[0] if self.is_markdown else {}
        except ValueError:  # models leave colons unquoted, and their own tools read such fields anyway
            lines = re.findall(r"(?m)^[ \xa0]*(\w+):[ \xa0]+(.+)", self.text.removesuffix(self.body))
            return {name.lower(): value.strip("\"' ") for name, value in lines}

    @cached_property
    def body(self) -> str:
        lines = lines_of(self.text)
        return "".join(lines[frontmatter.extent(lines) :])

    @cached_property
    def heading(self) -> str:
        """A Markdown file's first."""
        return next((section.title for section in sections(self.text)), "") if self.is_markdown else ""

    @property
    def stated_date(self) -> float:
        return moment(self.fields, *_DATE_FIELDS)


def settings_in(path: str) -> object:
    """What another tool's JSON file holds; None if it is missing or cannot be read."""
    try:
        return json.loads(Document(path).text)
    except (OSError, BadFileError, ValueError, RecursionError):
        return None
