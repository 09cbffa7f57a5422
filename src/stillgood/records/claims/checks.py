"""Claims that a check passes, fails or was not run."""

import re

from stillgood.records.claims.claim import AFTER_LABEL, HASH, Claim

# The first of these in a text is its verdict: "passed (previously failed)" is a pass.
_VERDICT = re.compile(
    r"(?P<unrun>(?:\bnot|n['’]t)(?: yet| been)* (?:re-?)?(?:run|verified|tested|recorded)|"
    r"^\W*(?:skipped|unknown|pending|n/a)\b|\b(?:should|will|must|expected to) pass)"
    r"|(?P<fail>(?:\bnot|n['’]t|no longer)(?: yet)? pass\w*|\b\d+ passed,? (?:and )?[1-9]\d* (?:fail|err)|"
    r"(?<!\b0 )(?<!\bno )(?<!longer )(?<!previously )(?<!was )\bfail(?:s|ed|ing|ures?)?\b|❌|✗|\bred\b)"
    r"|(?P<pass>\bpass(?:es|ed|ing)?\b|✅|✓|✔|\b(?:green|ok|clean|success|succeeded)\b)",
    re.IGNORECASE,
)
_SPAN = re.compile(r"(?<!`)(`++) ?(.+?) ?\1")
_AFTER_THE_SUBJECT = ("is", "are", "all", "now", "does", "do", "did", "was", "still")


def verdict_in(text: str) -> str | None:
    """pass, fail, an empty string for not run, or None if the text gives no verdict."""
    found = _VERDICT.search(text)
    if found is None:
        return None
    return "" if found["unrun"] else found.lastgroup


def commands_in(text: str) -> list[str]:
    return [span[2] for span in _SPAN.finditer(text)]


def check_claims(text: str, line: int, awaiting: list[str]) -> list[Claim]:
    """`awaiting` are the commands that the line above named without a result."""
    commands, notes = _table_row(text) if text.startswith("|") else _sentence(text)
    # A result has its own cell or clause; the notes beside it may mention other results.
    result = next((found for note in notes if (found := verdict_in(note)) is not None), None)
    if result is None:
        return []
    if awaiting and re.match(r"(?i)\W*(?:result|status|outcome|output)\b", text):
        commands = awaiting
    content = re.search(rf"(?i)\bcontent{AFTER_LABEL}{HASH}", text)
    return [
        Claim("check", command, line, result, content["value"] if content else "") for command in commands
    ]


def _table_row(text: str) -> tuple[list[str], list[str]]:
    cells = [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", text.strip("|"))]
    verdicts = (n for n, cell in enumerate(cells) if n and verdict_in(_SPAN.sub("", cell)) is not None)
    position = next(verdicts, 1)
    named = [command for cell in cells[:position] for command in commands_in(cell)]
    return named[:1] or [cells[0].strip("*_ ")], cells[position:]


def _sentence(text: str) -> tuple[list[str], list[str]]:
    blanked = _SPAN.sub(lambda span: " " * len(span[0]), text)
    verdict = _VERDICT.search(blanked)
    if verdict is None:
        return [], []
    named = commands_in(text[: verdict.start()]) or commands_in(text)[:1]
    return named or list(filter(None, [_subject(text[: verdict.start()])])), [blanked]


def _subject(before_the_verdict: str) -> str:
    """Of "The 12 tests are all", the first three words."""
    words = re.finditer(r"\w+", before_the_verdict)
    ends = [
        word.end() for word in words if not (word[0].isdecimal() or word[0].lower() in _AFTER_THE_SUBJECT)
    ]
    return before_the_verdict[: max(ends, default=0)].strip("*_ ")
