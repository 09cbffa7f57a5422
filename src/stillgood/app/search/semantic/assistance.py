"""What the models add to one search. Whatever goes wrong with them, the search goes on by keyword."""

import os
import sqlite3
import time

from stillgood.app.search.semantic.choice import Choice, current_choice, has_extra
from stillgood.app.workspace import Workspace
from stillgood.model.errors import BadFileError, StillgoodError
from stillgood.model.records import Record
from stillgood.model.text import one_line
from stillgood.recall.search.found import Found
from stillgood.system import files
from stillgood.system.extras import how_to_install

_INDEXING_SECONDS = 10
_SECONDS_BETWEEN_HINTS = 7 * 24 * 3600


class Assistance:
    def __init__(self) -> None:
        self.of_events: dict[int, float] = {}  # closeness to the query, by number
        self.of_records: dict[str, float] = {}  # by id
        self.notice = ""  # what the user should know about how the search was done
        self._query = ""
        self._choice = Choice()

    def measure(self, workspace: Workspace, query: str, *, was_asked_for: bool) -> None:
        try:
            choice = current_choice()
        except BadFileError as error:
            self.notice = f"Searched by keywords only: {error}"
            return
        if choice and choice.embedder and has_extra():
            self._measure_with(choice, workspace, query)
        elif was_asked_for or (choice and choice.embedder) or (not choice and _is_time_for_a_hint(workspace)):
            if has_extra():
                self._fall_back("no model is set up", "`stillgood semantic on` downloads one")
            else:
                self._fall_back("the semantic extra is not installed", how_to_install("semantic"))
        elif not choice and workspace.store.is_writable:  # a sandboxed agent could not end it
            self.notice = "Searched by keywords only."

    def _measure_with(self, choice: Choice, workspace: Workspace, query: str) -> None:
        from stillgood.app.search.semantic.indexing import OtherModelError, bring_up_to_date

        assert choice.embedder is not None
        try:
            from stillgood.recall.semantic.fusion import closeness

            embedder = choice.embedder.load()
            vectors, missing = bring_up_to_date(workspace, embedder, _INDEXING_SECONDS)
            measured = dict(zip(vectors, closeness(embedder, query, [*vectors.values()]), strict=False))
        except ImportError as error:
            self._fall_back(f"the semantic extra is broken ({error})", how_to_install("semantic"))
        except (OtherModelError, sqlite3.Error, OSError) as error:
            self._fall_back(f"the stored vectors cannot be used ({error})", "Run `stillgood semantic index`")
        except StillgoodError as error:
            self._fall_back(str(error), "Run `stillgood semantic on`")
        else:
            self._choice, self._query = choice, query
            self.of_events = {item: close for item, close in measured.items() if isinstance(item, int)}
            self.of_records = {item.id: close for item, close in measured.items() if isinstance(item, Record)}
            if missing:
                self.notice = (
                    f"{missing} older entries were searched by keywords only. "
                    "`stillgood semantic index` finishes indexing them."
                )

    def fuse(self, found: list[Found]) -> None:
        if self._choice.embedder:
            from stillgood.recall.semantic.fusion import fuse

            fuse(found)

    def reranked(self, ranked: list[Found]) -> list[Found]:
        if not self._choice.reranker or len(ranked) < 2:
            return ranked
        from stillgood.recall.semantic.fusion import rerank

        try:
            return rerank(self._choice.reranker.load(), self._query, ranked)
        except StillgoodError as error:
            self.notice = (
                f"Searched without the reranker: {one_line(str(error))}. Run `stillgood semantic on`."
            )
            return ranked

    def _fall_back(self, cause: str, fix: str) -> None:
        self.notice = f"Searched by keywords only: {one_line(cause)}. {fix}."


def _is_time_for_a_hint(workspace: Workspace) -> bool:
    """Someone who has never chosen is told the cause and the fix now and then, not on every search."""
    mark = os.path.join(workspace.store.cache, "semantic-hint")
    if time.time() - files.modified(mark) < _SECONDS_BETWEEN_HINTS:
        return False
    try:
        files.write(mark, "", durable=False)
    except OSError:
        return False
    return True
