"""The records as one Markdown document, with `- relation [[target]]` links between them."""

from collections.abc import Iterator, Sequence

from stillgood.model.records import Record
from stillgood.records.citations import Citations
from stillgood.records.memory_bank import without_headings

_FACTS = ("kind", "status", "scope", "source", "date", "provenance")


def linked_markdown(records: Sequence[Record]) -> str:
    citations = Citations(records)
    predecessors: dict[str, list[str]] = {}
    for record in records:
        predecessors.setdefault(record.superseded_by, []).append(record.id)
    entries = (_entry(record, predecessors.get(record.id, []), citations) for record in records)
    return "\n".join(["# Records\n", *entries])


def _entry(record: Record, predecessors: list[str], citations: Citations) -> str:
    parts = (
        f"## {record.id}",
        f"**{record.title}**",
        without_headings(record.text.removeprefix(f"{record.title}\n").strip())
        if record.text != record.title
        else "",
        record.why and f"Why: {without_headings(record.why)}",
        "\n".join(f"- {name}: {getattr(record, name)}" for name in _FACTS if getattr(record, name)),
        "\n".join(_links(record, predecessors, citations)),
    )
    return "\n\n".join(filter(None, parts)) + "\n"


def _links(record: Record, predecessors: list[str], citations: Citations) -> Iterator[str]:
    replaced = [*record.supersedes, *predecessors]
    linked_otherwise = {record.id, record.enforces, record.superseded_by, *replaced}
    cited = [other.id for other in citations.named_in(f"{record.text} {record.why}")]
    targets = {
        "supersedes": replaced,
        "enforces": [record.enforces] if record.enforces else [],
        "anchored-to": list(map(str, record.anchors)),
        "relates-to": [*(name for name in cited if name not in linked_otherwise), *record.mentions],
    }
    return (
        f"- {relation} [[{name}]]" for relation, names in targets.items() for name in dict.fromkeys(names)
    )
