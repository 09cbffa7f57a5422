"""The records that are about one line."""

from stillgood.app.workspace import Workspace
from stillgood.checks.anchors.sources import Source, Sources
from stillgood.model import paths
from stillgood.model.records import LIVE, Anchor, Record
from stillgood.records.citations import Citations
from stillgood.repo.commits import Logged

# How near a record is to the line.
_LINE, _COMMIT, _FILE, _FOLDER, _NOT_ABOUT = range(5)


def records_about(workspace: Workspace, path: str, line: int, commit: Logged | None) -> list[Record]:
    """Nearest first. One that has been replaced stays, since it may be why the line was written."""
    records = [record for record in workspace.catalog.all() if record.status != "rejected"]
    workspace.inspector.examine_all((anchor, each.commit) for each in records for anchor in each.anchors)
    source = Sources(workspace.repository).get(path)
    cited = Citations(records).named_in(commit.message if commit else "")

    def nearness(record: Record) -> int:
        anchors = (workspace.inspector.examine(anchor, record.commit).anchor for anchor in record.anchors)
        return min(
            _COMMIT if record in cited else _NOT_ABOUT,
            _FILE if path in record.mentions else _NOT_ABOUT,
            *(_nearness(anchor, path, line, source) for anchor in anchors),
        )

    ranked = sorted((nearness(record), record.status not in LIVE, n) for n, record in enumerate(records))
    return [records[n] for distance, _, n in ranked if distance != _NOT_ABOUT]


def _nearness(anchor: Anchor, path: str, line: int, source: Source | None) -> int:
    if anchor.path != path:
        return _FOLDER if paths.covers(anchor.path, path) else _NOT_ABOUT
    spans = _spans(anchor, source) if source else []
    if not spans:
        return _FILE
    return _LINE if any(first <= line <= last for first, last in spans) else _NOT_ABOUT


def _spans(anchor: Anchor, source: Source) -> list[tuple[int, int]]:
    if anchor.symbol and not source.is_opaque:
        code = source.code.syntax
        return [code.tokens.lines_of(run) for symbol in code.named(anchor.symbol) for run in symbol.runs]
    numbers = [int(number) for number in anchor.lines.split("-") if number.isdecimal()]
    return [(numbers[0], numbers[-1])] if numbers else []
