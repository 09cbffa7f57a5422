"""Claims about the branch, the commit and the working tree."""

import re
from collections.abc import Iterator

from stillgood.records.claims.claim import AFTER_LABEL, HASH, Claim

_NAME = r"""[\s*_`"']*(?P<value>[^\s`"'*|,;()]+)"""
_LABELLED = {
    "branch": r"(?:^|[.;,|] ?)[*_]*(?:current |git |working )?branch(?:(?: ?/ ?| or | and )\w+)?[*_ ]*[:|]"
    + _NAME,
    "commit": rf"\b(?:commit|head|revision){AFTER_LABEL}{HASH}",
    "base": rf"\bbase(?: commit)?{AFTER_LABEL}{HASH}",
    "content": rf"\bcontent{AFTER_LABEL}{HASH}",
}
_IN_A_SENTENCE = (
    rf"(?<!based )\bon (?:the )?branch{_NAME}",
    r"(?<!based )\bon (?:the )?`(?P<value>[^\s`]+)`(?= branch|[.,]|$| at)",
    r"^branch `(?P<value>[^\s`]+)`",
)
_CLEAN = (
    r"(?:working (?:tree|directory)|worktree|status)\W+(?:is )?clean|no uncommitted|uncommitted \w+\W+none"
)
_EXCEPTION = r"except|apart from|other than|\bbut\b"


def state_claims(text: str, line: int, *, in_prose: bool) -> Iterator[Claim]:
    """With `in_prose`, sentences count as well as labelled fields."""
    found = {kind: match["value"] for kind, cue in _LABELLED.items() if (match := re.search(cue, text, re.I))}
    if "base" in found and found["base"] == found.get("commit"):
        del found["commit"]
    for cue in _IN_A_SENTENCE if in_prose else ():
        if match := re.search(cue, text, re.I):
            found.setdefault("branch", match["value"])
    if "branch" in found and (match := re.search(rf"(?:\bat|@| /) `?{HASH}", text)):
        found.setdefault("commit", match["value"])
    if re.fullmatch(HASH, found.get("branch", "")):  # "Branch or commit: 87da4f0"
        found.setdefault("commit", found.pop("branch"))
    yield from (Claim(kind, value.rstrip("."), line) for kind, value in found.items())
    if in_prose and re.search(_CLEAN, text, re.I) and not re.search(_EXCEPTION, text, re.I):
        yield Claim("clean", text, line)
