"""A handoff's claims about which decisions are current."""

import re
from collections.abc import Callable, Sequence

from stillgood.checks.recovery.report import Recovery
from stillgood.model.records import BINDING, LIVE, Record, Standing
from stillgood.records.citations import Citations
from stillgood.records.claims.claim import Claim


def judge_decisions(
    claims: Sequence[Claim],
    records: Sequence[Record],
    standing: Callable[[Record], Standing],
    report: Recovery,
) -> None:
    citations = Citations(records)
    for claim in (
        claim for claim in claims if claim.kind in ("objective", "next", "unfinished", "statement")
    ):
        for record in citations.relied_on(claim.value):
            if record.status not in LIVE:
                _judge(record, standing, report, claim.line)
    for claim in (claim for claim in claims if claim.kind == "decision"):
        text = claim.value
        cited = citations.listed_as(text) or citations.relied_on(text) or citations.titled_in(text)
        if not cited and not citations.named_in(text):
            reason = (
                "No such record" if re.search(r"(?i)\badr\W?\d", text) else "No record backs this decision"
            )
            report.add(report.not_verified, f"{reason}: {text}", claim.line)
        for record in cited:
            _judge(record, standing, report, claim.line)


def _judge(record: Record, standing: Callable[[Record], Standing], report: Recovery, line: int) -> None:
    name = f"{record.id} ({record.title})"
    if record.status == "proposed":
        report.add(report.not_verified, f"{name} is only proposed.", line)
    elif record.status not in BINDING:
        successor = f" by {record.superseded_by}" if record.superseded_by else ""
        objection = f"{name} is called current, but is {record.status}{successor}. See {record.path}."
        report.add(report.contradictions, objection, line)
    elif (found := standing(record)).state in ("changed", "gone"):
        report.add(
            report.not_verified, f"{name} is current, but its code is not as it was: {found.detail}", line
        )
    else:
        report.add(report.recovered, f"{name} is current.", line)
