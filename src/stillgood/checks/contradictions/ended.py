"""Decisions that have ended and are still cited as current."""

from collections.abc import Iterator, Sequence

from stillgood.checks.filed import Filed
from stillgood.checks.mentions.prose import prose_lines
from stillgood.checks.mentions.source import Source
from stillgood.model.findings import Finding
from stillgood.model.records import LIVE
from stillgood.records.citations import Citations, heads_history


def ended_citations(records: Sequence[Filed], sources: Sequence[Source]) -> Iterator[Finding]:
    ended = {each.record.id: each for each in records if each.record.status not in LIVE}
    citations = Citations(each.record for each in records)
    ids = {each.record.path: each.record.id for each in records}
    for source in sources if ended else ():
        for line in prose_lines(source.text, source.path):
            for name, record in citations.mentions(line.text):
                if record.id not in ended or record.superseded_by == ids.get(source.path):
                    continue
                lead = line.parent.text if line.parent else ""
                around = f"{line.above} {line.text} {line.below}"
                beside = {other.id for other in citations.relied_on(around)}
                is_relied_on = record in citations.relied_on(f"{lead}. {around}") and not heads_history(lead)
                if is_relied_on and record.superseded_by not in beside:
                    yield _finding(source, line.number, name, ended[record.id])


def _finding(source: Source, line: int, name: str, cited: Filed) -> Finding:
    record = cited.record
    status_line = cited.line_with(record.status, "status")
    successor = f" by {record.superseded_by}" if record.superseded_by else ""
    message = (
        f"cites {record.id} as current, but it is {record.status}{successor} ({record.path}:{status_line})"
    )
    related = ((record.path, status_line),)
    return Finding("superseded-citation", "warning", source.path, line, name, message, related=related)
