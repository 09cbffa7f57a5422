"""The working tree's fingerprint for one command or hook call, taken at most once."""

from __future__ import annotations

import os
from threading import Thread

from stillgood.model.errors import StillgoodError
from stillgood.repo.content import Content

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace


class Fingerprinter:
    def __init__(self, workspace: Workspace, git_timeout: float | None) -> None:
        store = workspace.store
        self._workspace = workspace
        self._scratch = None
        self._background: Thread | None = None
        self._taken = ""
        cache, trees = store.cache, store.trees
        if not store.is_writable:  # as in an agent's sandbox
            from tempfile import TemporaryDirectory

            self._scratch = TemporaryDirectory(prefix="stillgood-")
            cache, trees = self._scratch.name, os.path.join(self._scratch.name, "trees")
        self.content = Content(
            workspace.repository, cache, trees, workspace.is_memory, git_timeout, store.trees
        )

    def begin(self) -> None:
        """Let git scan the tree while the caller does other work."""
        self._background = Thread(target=self._take)
        self._background.start()

    def result(self) -> str:
        """Empty if it cannot be had."""
        if self._background:
            self._background.join()
        else:
            self._take()
        return self._taken

    def close(self) -> None:
        if self._background:
            self._background.join()  # no git process may outlive us
        if self._scratch:
            self._scratch.cleanup()

    def _take(self) -> None:
        try:
            self._taken = self.content.fingerprint()
        except StillgoodError as error:
            if self._workspace.in_hook:
                self._workspace.store.report_trouble(f"No check can be shown to be fresh, because {error}")
        except OSError:
            pass  # the store's obstacle is reported where events are kept
