"""Proposing records from the comments which say that code is deliberate."""

import re
from collections.abc import Iterator

from stillgood.app.learning.proposing import propose_some
from stillgood.app.records.lookup import says
from stillgood.app.records.noting import fit_to_keep
from stillgood.app.review.items import name_for
from stillgood.app.workspace import Workspace
from stillgood.checks.anchors.sources import Source
from stillgood.checks.deliberate_comments import CUE, HINTS, Remark, remarks_in
from stillgood.model.errors import StillgoodError
from stillgood.model.provenance import COMMENTED
from stillgood.model.records import Record
from stillgood.model.terms import words
from stillgood.records.notes import title_of
from stillgood.records.places import is_prose
from stillgood.repo.generated import attribute_of, has_generated_header, is_named_as_generated, is_vendored
from stillgood.repo.git import split_paths

MAX_WAITING = 20

# A test is full of things that are meant to be wrong.
_NOT_OUR_CODE = re.compile(
    r"(?:^|/)(?:_*tests?_*|specs?|e2e|[\w-]*fixtures?_*|test[_-]?data|dist|build)/"
    r"|(?:^|/)(?:test_[^/]*|conftest\.py)$|[._-](?:test|spec|min)\.\w+$"
)


def propose_from_comments(workspace: Workspace) -> int:
    """A few at a time, so that a large repository does not bury the inbox. Returns how many are new."""
    known = workspace.catalog.all()
    waiting = sum(r.status == "proposed" and r.provenance.startswith(COMMENTED) for r in known)
    return len(propose_some(workspace, _drafts(workspace, known), MAX_WAITING - waiting))


def _drafts(workspace: Workspace, known: list[Record]) -> Iterator[Record]:
    ids, commit = {record.id for record in known}, workspace.git.commit()[:12]
    for path, source in _sources(workspace):
        here = [r for r in known if r.promoted_to == path or any(a.path == path for a in r.anchors)]
        for remark in remarks_in(path, source):
            name = name_for("deliberate", " ".join(words(remark.text)), remark.anchor.symbol)
            if name in ids or any(_covers(workspace, record, remark) for record in here):
                continue
            ids.add(name)
            try:
                text, why = fit_to_keep(remark.text, remark.why)
                anchors = (workspace.inspector.pin(remark.anchor),)
            except StillgoodError:  # all of it is private, or its code cannot be pinned
                continue
            draft = Record(name, "deliberate", title_of(text), text, why, commit=commit, anchors=anchors)
            yield draft._replace(provenance=f"{COMMENTED}{path}:{remark.line}", promoted_to=path)


def _sources(workspace: Workspace) -> Iterator[tuple[str, str]]:
    """git finds the few files that are worth parsing."""
    inventory = workspace.inventory
    hinted = split_paths(workspace.git.line("grep", "--untracked", "-lzIiE", HINTS))
    own = [path for path in hinted if not (_is_foreign(path) or is_prose(path) or workspace.is_memory(path))]
    marked = [attribute_of(inventory, f"linguist-{name}", own) for name in ("vendored", "generated")]
    for path in (path for path in own if not any(each.get(path) for each in marked)):
        content = inventory.content(path)
        if not has_generated_header(content) and CUE.search(text := Source(path, content).text):
            yield path, text


def _is_foreign(path: str) -> bool:
    return is_vendored(path) or is_named_as_generated(path) or bool(_NOT_OUR_CODE.search(path))


def _covers(workspace: Workspace, record: Record, remark: Remark) -> bool:
    """Whether the comment came from this record, or the record guards the same code."""
    places = (workspace.inspector.examine(anchor, record.commit).anchor for anchor in record.anchors)
    is_there = record.kind == "deliberate" and str(remark.anchor) in map(str, places)
    return is_there or (
        record.promoted_to == remark.anchor.path
        and says(f"{remark.text} {remark.why}", record._replace(text=record.title))
    )
