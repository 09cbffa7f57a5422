"""The files of a store of tasks."""

import os
from functools import cached_property

from stillgood.capture.redact import redact
from stillgood.importers.sources.file import SourceFile


class Page(SourceFile):
    """A file without its secrets. They go before it is taken apart, since one may span lines."""

    @cached_property
    def text(self) -> str:
        return redact(super().text.replace("\xa0", " "))

    def field(self, *names: str) -> str:
        """The first of these in the front matter that is text."""
        values = (self.fields.get(name) for name in names)
        return next((value.strip() for value in values if isinstance(value, str) and value.strip()), "")


def pages_in(folder: str, *, recursively: bool = False) -> list[Page]:
    """Links are left out: one in a cloned repository must not lead to the user's other files."""
    walked = sorted(os.walk(folder)) if recursively else [(folder, [], os.listdir(folder))]
    paths = (os.path.join(parent, name) for parent, _, names in walked for name in sorted(names))
    return [Page(path) for path in paths if os.path.isfile(path) and not os.path.islink(path)]
