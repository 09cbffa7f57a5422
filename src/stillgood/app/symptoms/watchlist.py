"""What each record asks us to watch for, in a flat file that a tool hook reads without SQLite.

It follows the touch table, which is written anew whenever a record changes.
"""

from __future__ import annotations

import os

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
        if (follows != now or (finish and self.rows("unread"))) and workspace.store.is_writable:
            from stillgood.app.symptoms.watching import rows_for

            self._text = "".join("\n" + "\t".join(row) for row in rows_for(workspace, self.rows("fix")))
            files.write(path, f"{now}\n{self._text}", durable=False)

    def rows(self, kind: str, first: str = "") -> list[list[str]]:
        """Each as its mark and fields; with `first`, only those whose first field that is."""
        opening = f"{kind}\t"
        rows = (row for row in self._text.split("\n") if row.startswith(opening) and first in row)
        return [fields for fields in (row.split("\t")[1:] for row in rows) if first in ("", *fields[1:2])]
