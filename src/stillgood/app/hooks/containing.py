"""Keeping the failure of one part of a hook call from the other parts, and from the agent."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from stillgood.app.workspace import Workspace


class Contained:
    """An error ends the `with` block and is kept for the next brief or `doctor`."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.failure = ""  # its cause and fix

    def __enter__(self) -> Contained:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> bool:
        if not isinstance(error, Exception):
            return False
        from stillgood.app.health import explain

        self.failure = explain(self._workspace, error)
        self._workspace.store.report_trouble(self.failure)
        return True
