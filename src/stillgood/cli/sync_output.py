"""What sync shows: what is about to leave, and what it did."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from stillgood.app.reports import moment
from stillgood.hub.links import Link
from stillgood.hub.shapes import Row
from stillgood.model.text import counted, one_line

if TYPE_CHECKING:
    from stillgood.app.sharing.syncing import Outcome

_CHECKS_SHOWN = 20


def preview_text(link: Link, rows: list[Row]) -> str:
    if not rows:
        return "There is nothing new to send."
    tally = ", ".join(counted(count, kind) for kind, count in Counter(row.kind for row in rows).items())
    lines = [f"Every member of {link.repository} at {link.place} will be able to read {tally}."]
    for row in rows:
        if row.kind != "check":
            lines += ["", f"{row.kind.capitalize()} on {row.branch}, {moment(row.at)}"]
            lines += [f"  {line}" for line in row.text.splitlines()]
    checks = Counter(one_line(row.text, 100) for row in rows if row.kind == "check")
    if checks:
        lines += ["", "Checks, each with its result and failing lines"]
        lines += [f"  {count} x {command}" for command, count in checks.most_common(_CHECKS_SHOWN)]
    if len(checks) > _CHECKS_SHOWN:
        lines.append(f"  and {counted(len(checks) - _CHECKS_SHOWN, 'other command')}")
    advice = "`stillgood sync --dry-run --json` has every field. `stillgood forget` erases what must not go."
    return "\n".join([*lines, "", advice])


def row_fields(rows: list[Row]) -> list[dict[str, object]]:
    names = ("kind", "session", "client", "branch", "text", "data")
    return [{**{name: getattr(row, name) for name in names}, "at": moment(row.at)} for row in rows]


def outcome_text(outcome: Outcome) -> str:
    extras = {
        "erased {} on the hub": outcome.erased_on_hub,
        "erased {} here": outcome.erased_here,
        "skipped {} that could not be read": outcome.skipped,
    }
    rest = "".join(f", {phrase.format(count)}" for phrase, count in extras.items() if count)
    return "\n".join([f"Sent {outcome.sent}, received {outcome.received}{rest}.", *outcome.lost_claims])
