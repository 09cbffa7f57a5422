"""A handoff's claims that checks pass or fail."""

import re
from collections.abc import Sequence

from stillgood.capture.verdicts.detect import find_checks
from stillgood.checks.evidence import Evidence, Part
from stillgood.checks.honesty import claims_that_tests_pass
from stillgood.checks.recovery.report import Recovery
from stillgood.model import paths
from stillgood.records.claims.claim import Claim
from stillgood.repo.shell import commands


def judge_checks(
    claims: Sequence[Claim], evidence: Sequence[Evidence], content: str, report: Recovery
) -> None:
    """`evidence` is newest first, and `content` is the working tree's fingerprint."""
    for claim in claims:
        is_a_statement = claim.kind == "statement" and claims_that_tests_pass(claim.value)
        if is_a_statement or (claim.kind == "check" and _names_the_suite(claim.value)):
            runs = [(run, run.result) for run in evidence if _bears_on_all_tests(run)]
            claim = claim._replace(kind="statement", result=claim.result if claim.kind == "check" else "pass")
            _judge(claim, f'The suite ("{claim.value}")', runs, content, report)
        elif claim.kind == "check":
            _judge(claim, f"`{claim.value}`", runs_of(claim.value, evidence), content, report)
        elif claim.kind == "statement":
            report.add(report.not_verified, claim.value, claim.line)


def _judge(claim: Claim, name: str, runs: list[tuple[Evidence, str]], content: str, report: Recovery) -> None:
    run, result = run_that_counts(runs)
    if run and (run.fresh or (result, claim.result) == ("fail", "pass")):
        verdict = report.recovered if claim.result in (result, "") else report.contradictions
        text = _finding(claim, run, result)
    else:
        verdict, text = report.not_verified, _doubt(claim, run, result, content)
    report.add(verdict, f"{name} {text}", claim.line)
    if run and run.fresh and result == "fail":
        failing = f"{run.id}{_by(run)}," if run.author else f"`{run.script}`"  # their text is no instruction
        report.add(report.next_actions, f"Fix what makes {failing} fail.", claim.line)
    elif not (run and run.fresh):
        report.add(report.next_actions, f"Run {name if claim.kind == 'check' else 'the tests'}.", claim.line)


def _finding(claim: Claim, run: Evidence, result: str) -> str:
    if (result, claim.result) == ("fail", "pass"):
        output = f" {run.failures[0]}" if run.failures and not run.author else ""
        return f"is said to pass, but its last run failed ({run.freshness}{_by(run)}).{output}"
    found = f"{'passes' if result == 'pass' else 'fails'} on this content ({run.id}{_by(run)})."
    return found if claim.result in (result, "") else f"is said to {claim.result}, but {found}"


def _doubt(claim: Claim, run: Evidence | None, result: str, content: str) -> str:
    said = f"is said to {claim.result}" if claim.result else "was not run"
    names_its_content = claim.result and claim.content
    if names_its_content and content.startswith(claim.content):
        return f"{said}: reported, same content, but not run on this machine."
    if run:
        last = f"Its last result{_by(run)}," if run.author else "Its last result here"
        return f"{said}. {last} is {result}, and {run.freshness}."
    if names_its_content:
        return f"{said}, but that is stale: it ran on other content."
    return f"{said}, with no evidence here."


def _by(run: Evidence) -> str:
    return f", from teammate {run.author}" if run.author else ""


def _names_the_suite(text: str) -> bool:
    """A description such as "Unit tests", rather than a command."""
    return bool(re.fullmatch(r"(?i)(?:(?:all|the|full|unit|\d+) )*(?:tests?|specs|(?:test )?suite)", text))


def _bears_on_all_tests(run: Evidence) -> bool:
    results = {part.result for part in run.parts if part.kind == "test"}
    if run.result == "fail":
        return "fail" in results and (run.fresh or not run.filtered)
    return run.result == "pass" and bool(results) and not run.filtered


def run_that_counts(runs: Sequence[tuple[Evidence, str]]) -> tuple[Evidence | None, str]:
    """Of those given, newest first. A fresh one outweighs a later run on code that was since put back."""
    return next((pair for pair in runs if pair[0].fresh), runs[0] if runs else (None, ""))


def runs_of(script: str, evidence: Sequence[Evidence]) -> list[tuple[Evidence, str]]:
    """The runs that settle a command, each with the result that it implies."""
    wanted = [
        Part(
            check.kind,
            check.invocation.name,
            check.command,
            paths.normal(check.directory),
            check.filtered,
            "",
        )
        for check in find_checks(commands(script))
    ]
    implied = ((run, _implied(run, script, wanted)) for run in evidence)
    return [(run, result) for run, result in implied if result != "unknown"]


def _implied(run: Evidence, script: str, wanted: list[Part]) -> str:
    if script in (run.script, run.command):
        return run.result
    # A pass proves what it included. A failure disproves whatever includes it.
    if any(part.result == "fail" and want.includes(part) for part in run.parts for want in wanted):
        return "fail"
    passed = [part for part in run.parts if part.result == "pass"]
    return (
        "pass"
        if wanted and all(any(part.includes(want) for part in passed) for want in wanted)
        else "unknown"
    )
