"""One assertion in a handoff."""

from stillgood.model.tuples import NamedTuple

HASH = r"(?P<value>[0-9a-f]{7,64})\b"
AFTER_LABEL = r"[\s*_`|:=]{1,8}"


class Claim(NamedTuple):
    # About git: branch, commit, base, made (a commit), content, clean.
    # About a file: changed, deleted, untouched, mentioned.
    # Otherwise: decision, check, next, unfinished, objective, statement.
    kind: str
    value: str
    line: int
    result: str = ""  # of a check: pass, fail, or empty if it was not run
    content: str = ""  # the fingerprint that a check is said to have run on
