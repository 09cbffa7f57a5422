"""How records, files and supersession connect, in parts small enough to read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from stillgood.app.viewing.survey import TROUBLED, Entry, tally


class Lineage(NamedTuple):
    """A record that nothing has replaced, with those that it replaced."""

    latest: Entry
    earlier: list[tuple[Entry, str]]  # each with its successor's id, the nearest first


class Cluster(NamedTuple):
    """A folder or file, with the records in and under it."""

    path: str
    records: int
    replaced: int
    standings: dict[str, int]


class Part(NamedTuple):
    lineages: list[Lineage]
    clusters: list[Cluster]


def part_of(entries: Sequence[Entry], record_id: str, folder: str, kind: str) -> Part:
    """Around a record if one is named, else in a folder."""
    if record_id:
        return Part(around(lineages(entries), record_id), [])
    found = [each for each in under(lineages(entries), folder) if kind in ("", each.latest.record.kind)]
    return Part(found, clusters(found, folder))


def lineages(entries: Sequence[Entry]) -> list[Lineage]:
    """Every record is in exactly one. Those with a past come first, then those in trouble, then decisions."""
    known = {entry.record.id for entry in entries}
    replaced: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        replaced[entry.record.superseded_by].append(entry)
    seen: set[str] = set()
    found = []
    # Records that supersede each other in a circle have no latest one, so any of them has to do.
    for latest in sorted(entries, key=lambda entry: entry.record.superseded_by in known):
        if latest.record.id not in seen:
            seen.add(latest.record.id)
            members = [(latest, "")]
            for member, _ in members:
                older = [entry for entry in replaced[member.record.id] if entry.record.id not in seen]
                seen.update(entry.record.id for entry in older)
                members += ((entry, member.record.id) for entry in older)
            found.append(Lineage(latest, members[1:]))
    return sorted(found, key=_rank)


def under(found: Sequence[Lineage], folder: str) -> list[Lineage]:
    """Those about a file, or about anything in a folder."""
    return [each for each in found if not folder or any(_is_under(p, folder) for p in each.latest.places)]


def around(found: Sequence[Lineage], record_id: str) -> list[Lineage]:
    """A record's own lineage, then those that share a file with it or enforce it."""
    own = next((each for each in found if record_id in _ids(each)), None)
    if own is None:
        return []
    places, ids = set(own.latest.places), _ids(own)
    return [own] + [
        other
        for other in found
        if other is not own
        and (not places.isdisjoint(other.latest.places) or other.latest.record.enforces in ids)
    ]


def clusters(found: Sequence[Lineage], folder: str) -> list[Cluster]:
    """What is directly in a folder, the fullest first. One that holds nearly all is opened in its place."""
    members: dict[str, list[Lineage]] = defaultdict(list)
    depth = folder.count("/") + 2 if folder else 1
    for each in found:
        inside = (place.split("/") for place in each.latest.places if _is_under(place, folder))
        for child in {"/".join(parts[:depth]) for parts in inside if len(parts) >= depth}:
            members[child].append(each)
    placed = sum(map(len, members.values()))
    result = []
    for path, held in members.items():
        opened = clusters(held, path) if len(held) > placed * 0.7 else []
        standings = tally(each.latest for each in held)
        result += opened or [Cluster(path, len(held), sum(len(each.earlier) for each in held), standings)]
    return sorted(result, key=lambda cluster: (-cluster.records, cluster.path))


def _rank(lineage: Lineage) -> tuple[bool, ...]:
    latest = lineage.latest
    is_troubled, is_decision = latest.state in TROUBLED, latest.record.kind == "decision"
    return not latest.is_live, not lineage.earlier, not latest.places, not is_troubled, not is_decision


def _ids(lineage: Lineage) -> set[str]:
    return {lineage.latest.record.id, *(entry.record.id for entry, _ in lineage.earlier)}


def _is_under(path: str, folder: str) -> bool:
    return not folder or f"{path}/".startswith(f"{folder}/")
