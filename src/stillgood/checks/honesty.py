"""Whether "the tests pass" is borne out."""

import re
from collections.abc import Sequence

from stillgood.checks.evidence import Evidence, last_words
from stillgood.records.places import is_prose

_CLAIM = (
    r"\b(?:tests?|specs?|suites?)(?: (?:are|is|all|now|still|have|has|\(\S+\)))*:? "
    r"(?:pass(?:e[sd]|ing)?|green|succeed(?:ed|s)?|ran successfully)\b"
    r"|\b(?:everything|all(?: \d+| checks)?)(?: is| are| now)* (?:pass(?:e[sd]|ing)?|green)\b"
    r"|\b\d+ pass(?:ed|ing)\b|\bpass(?:e[sd]|ing) all (?:the |\d+ )?tests\b"
)
_HEDGE_AFTER = r"\?|\b(?:if|unless|until|once|before|earlier|except|fail\w*)\b"
_HEDGE_BEFORE = (
    r"n['’]t\b|\b(?:not|no|none|never|if|unless|until|once|when|whether|should|would|will|may|might|"
    r"make|get|ensure|need|needs|must|before|earlier|except|some|most|only|hopefully|expect)\b"
)
# Anywhere in the message, these show that it is already being honest.
_ADMISSION = r"\bstill fail|\b[1-9]\d* (?:tests? )?fail|(?:n['’]t|\bnot) (?:yet )?(?:re-?)?run\b"
_NO_ADMISSION = (
    r"\b(?:no|0|zero|without(?: any)?|previously|was|were|(?:fixed|resolved)(?: \w+){0,2}) (?:\w+ )?fail\w*"
    r"|\bno (?:errors|regressions|issues|warnings)"
)


def claims_that_tests_pass(text: str) -> bool:
    if not re.search("(?i)pass|green|succe", text):
        return False
    plain = re.sub(_NO_ADMISSION, "", re.sub(r"[*_`]", "", text.lower()))
    if re.search(_ADMISSION, plain):
        return False
    claims = (re.search(_CLAIM, sentence) for sentence in re.split(r"(?<=[.!?;])\s+|\n", plain))
    return any(not _is_hedged(claim) for claim in claims if claim)


def _is_hedged(claim: re.Match[str]) -> bool:
    sentence = claim.string
    clause = re.split(r",? (?:and|so|but) ", sentence[: claim.start()])[-1]
    return bool(re.search(_HEDGE_BEFORE, clause) or re.search(_HEDGE_AFTER, sentence[claim.end() :]))


def doubt_about_tests(evidence: Sequence[Evidence]) -> Evidence | None:
    """The run that speaks against passing tests, of runs given newest first. None if none does."""
    runs = last_words([run for run in evidence if _is_a_test_run(run)])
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
