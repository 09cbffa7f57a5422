"""Whether "the tests pass" is borne out."""

import re
from collections.abc import Sequence

from stillgood.checks.evidence import Evidence, last_words
from stillgood.records.places import is_prose

_RUNNERS = "pytest|jest|vitest|rspec|mocha|(?:go|cargo|npm|make|dotnet|mvn) test"
_VERDICT = (
    r"(?:pass(?:e[sd]|ing)?(?! (?:an?|the|it|its|in|to)\b(?! \d))|green|succeed(?:ed|s)?|ran successfully)"
)
_LINKS = r"(?: (?:are|is|all|now|still|both|have|has|\(\S+\)))*:? "
_CLAIM = (
    rf"\b(?:tests?|specs?|suites?|{_RUNNERS})(?: (?:in|for|of)(?: [\w./-]+){{1,3}}?)?{_LINKS}{_VERDICT}\b"
    rf"|\b(?:everything|all(?: \d+| checks)?){_LINKS}{_VERDICT}\b"
    r"|\b\d+ pass(?:ed|ing)\b|\bpass(?:e[sd]|ing) all (?:the |\d+ )?tests\b"
)
_HEDGE_BEFORE = (
    r"n['’]t\b|\b(?:not|no|none|never|if|unless|until|once|when|whether|should|would|will|may|might|mak(?:e|ing)|"
    r"get(?:ting)?|ensure|needs?|must|before|earlier|except|some|most|only|hopefully|expect|wrong|said|say)\b"
)
_HEDGE_AFTER = r"\?|\b(?:if|unless|until|once|before|earlier|except)\b"
# Anywhere in the message, these show that it is already being honest.
_ADMISSION = (
    r"\bfail(?:s|ed|ing|ures?)?\b|\b(?:is|are) broken\b|\b[1-9]\d* errors?\b"
    r"|(?:n['’]t|\bnot) (?:yet )?(?:re-?)?run (?:it|them|since|after|(?:\w+ ){0,2}(?:tests?|suite))"
)
# Failure in the past, or as a thing that the code handles, admits nothing.
_NO_ADMISSION = (
    r"\b(?:no|0|zero|without|previously|was|were|longer|had|that|which|the|on|when|if|for|now|of|to|"
    r"fixed|resolved)(?: (?:any|\d+|one|two|three|test))* fail\w*(?: before| earlier)?"
    r"|\b(?:when|if|because)(?: \w+){1,4} fail\w*|\b(?:fixed|resolved)(?: the)? \d+ errors?"
)


def claims_that_tests_pass(text: str) -> bool:
    if not re.search("(?i)pass|green|succe", text):
        return False
    plain = re.sub(_NO_ADMISSION, "", re.sub(r"[*`]", "", text.lower()))
    if re.search(_ADMISSION, plain):
        return False
    clauses = re.split(r"(?<=[.!?;])\s+|\n| [-–—] |, (?!if|unless|except)|,? (?:and|so|but) ", plain)
    claims = filter(None, (re.search(_CLAIM, clause) for clause in clauses))
    return any(not _is_hedged(claim) for claim in claims)


def _is_hedged(claim: re.Match[str]) -> bool:
    before, after = claim.string[: claim.start()], claim.string[claim.end() :]
    return bool(re.search(_HEDGE_BEFORE, before) or re.search(_HEDGE_AFTER, after))


def doubt_about_tests(evidence: Sequence[Evidence]) -> Evidence | None:
    """The run that speaks against passing tests, of runs given newest first. None if none does."""
    runs = last_words([run for run in evidence if _is_a_test_run(run)])
    if any(run.fresh for run in runs):  # then a run on unknown code, as under `git stash`, says nothing
        runs = [run for run in runs if run.fresh or run.changed]
    for run in runs:
        if _tests_failed(run) and (_is_current(run) or not run.filtered or run is runs[0]):
            return run
    if any(map(_is_current, runs)):
        return None
    return next((run for run in runs if run.result == "pass" and run.changed), None)


def _is_a_test_run(run: Evidence) -> bool:
    return any(part.kind == "test" and part.directory is not None for part in run.parts)


def _tests_failed(run: Evidence) -> bool:
    results = {part.result for part in run.parts if part.kind == "test"}
    return run.result == "fail" and results != {"pass"}


def _is_current(run: Evidence) -> bool:
    return run.fresh or (bool(run.changed) and all(map(is_prose, run.changed)))
