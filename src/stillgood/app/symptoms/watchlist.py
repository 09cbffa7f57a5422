"""What each record asks us to watch for, in a flat file that a tool hook reads without SQLite.

It follows the touch table, which is written anew whenever a record changes.
"""

from __future__ import annotations

import os

from stillgood.model import paths
from stillgood.model.text import lines_holding
from stillgood.records import touch_table
from stillgood.system import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace

FILE_NAME = "watchlist-1"


class Watchlist:
    """Rows of a kind, a record's mark and some fields:

    error     the record in plain words, then the phrases that it quotes
    fix       a path, the anchor's fingerprint, then those of the fix's lines
    unread    a fix that there was no time for; `finish` takes it up again
    dead-end  a path or glob, then the code that was tried
    rule      one field, which is empty for a rule without anchors
    """

    def __init__(self, workspace: Workspace, *, finish: bool = False) -> None:
        cache = workspace.store.cache
        path = os.path.join(cache, FILE_NAME)
        follows, _, self._text = (files.read(path) or "").partition("\n")
        if not touch_table.exists(cache):
            workspace.catalog.refresh()
        now = files.signature(touch_table.path_in(cache))
        if (follows != now or (finish and "\nunread\t" in self._text)) and workspace.store.is_writable:
            from stillgood.app.symptoms.watching import rows_for

            self._text = "".join("\n" + "\t".join(row) for row in rows_for(workspace, self.rows("fix")))
            files.write(path, f"{now}\n{self._text}", durable=False)

    def rows(self, kind: str, about: str = "") -> list[list[str]]:
        """Each as its mark and fields; with `about`, only those whose first field covers that path."""
        opening = f"{kind}\t"
        lines = lines_holding(self._text, touch_table.clues_to(about)) if about else self._text.split("\n")
        rows = (line.split("\t")[1:] for line in lines if line.startswith(opening))
        return [row for row in rows if not about or (row[1:] and paths.covers(row[1], about))]
