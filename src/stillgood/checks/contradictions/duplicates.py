"""Records that claim one id."""

import re
from collections.abc import Iterator, Sequence

from stillgood.checks.filed import Filed
from stillgood.model.findings import Finding
from stillgood.records.adr.names import file_name
from stillgood.records.citations import plain_label
from stillgood.records.instructions.conventions import front_field

_LANGUAGE = re.compile(r"[-_](?:de|en|es|fr|ja|ko|pt|ru|zh)(?:[-_][a-z]{2,4})?$", re.IGNORECASE)


def duplicate_ids(records: Sequence[Filed]) -> Iterator[Finding]:
    holders: dict[tuple[str, ...], Filed] = {}
    for each in records:
        name, series = _claimed_id(each)
        first = holders.setdefault((plain_label(name) if series else name, *series), each)
        if name and first is not each and not _belong_together(first, each):
            path, line = first.record.path, first.line_with(name)
            message = f"{name} is also the id of {path}"
            place = (each.record.path, each.line_with(name))
            yield Finding("duplicate-id", "warning", *place, name, message, related=((path, line),))


def _claimed_id(each: Filed) -> tuple[str, tuple[str, ...]]:
    """As the file has it, since the catalog makes ids unique; and the series that an ADR is numbered in."""
    record = each.record
    if not record.label:
        return front_field(each.text, "id"), ()
    name = file_name(record.path)
    is_sub_numbered = name.slug.partition("-")[0].isdigit()  # as in `0003.1-details.md`
    is_numbered = record.label[-1].isdigit() and not is_sub_numbered and not name.date
    return record.label if is_numbered else "", (record.path.rpartition("/")[0], name.variant)


def _belong_together(one: Filed, other: Filed) -> bool:
    """An ADR and its translation or appendix."""
    stems = [file_name(each.record.path).stem for each in (one, other)]
    shorter, longer = sorted((_LANGUAGE.sub("", stem) for stem in stems), key=len)
    return bool(one.record.label) and (longer.startswith(shorter) or any(map(_LANGUAGE.search, stems)))
