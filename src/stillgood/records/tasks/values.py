"""The values of the fields in tasks.md."""

import re

from stillgood.model.tasks import Criterion
from stillgood.records.tasks.labels import plain

CODE_SPAN = re.compile(r"``\s?(.+?)\s?``|`([^`]+)`")

_NOTHING = ("", "none", "n a", "na", "nothing", "no")
_PROGRAMS = frozenset(
    """bash bazel black bun bundle cargo cd cmake cmp composer ctest curl dart deno diff docker dotnet eslint
    flutter git go gradle grep hatch java jest jq just make mise mix mocha mvn mypy node nox npm npx pdm php
    phpunit pnpm poetry pre-commit prettier pwsh py pyright pytest python rake rg rspec rubocop ruby ruff sh
    stillgood swift task terraform test tox true tsc uv uvx vitest yarn""".split()  # noqa: SIM905
)
_ALSO_PLAIN_WORDS = ("cd", "diff", "git", "go", "java", "node", "python", "task", "test", "sh", "bash")
_SUCCEEDS = re.compile(
    r"(?i)\b(?:pass(?:es|ing)?|succeeds?|(?:is )?green|is clean|no longer fails|"
    r"(?:(?:gives|has|reports|shows) (?:no|0|zero)|(?:completes|runs) without) (?:error|failure|issue)s?|"
    r"(?:exits?|returns) (?:with )?(?:code |status )?(?:0|zero)(?! [a-z]))\b"
)
# An exit status cannot show these, so someone has to look.
_IS_OBSERVED = re.compile(
    r"(?i)==|\b(?:contains?|exits?|fails|gives|lists|outputs?|prints?|produces|reports?|returns?|shows?"
    r"|brings|finds|has|is (?:empty|in|listed)|starts)\b"
)
_IS_DENIED = re.compile(r"(?i)\b(?:no|not|never|without)(?: calls?| runs?)? $")
_REFERENCE = re.compile(r"(?i)\b(milestones?\s+)?([^\W_](?:[\w.–-]*[^\W_])?)")
_REMARK = re.compile(r"\([^()]*\)|(?: [—–] | - (?!\d)|\. ).*")
_RANGE = re.compile(r"(\d+\.)(\d{1,4})[-–]\1(\d{1,4})")
_ACTION = re.compile(r"\**([A-Za-z]+)\**:\** ")
_PATH = re.compile(r"[^()]*\.\w{1,8}(?:[:#].*)?|.*/.*")
_LISTED = re.compile(r"(?i)(?:[\s,;]|and|\0|\([^()\0]*\))*+")
_IS_NEW = r"(\s*\((?:new|create)[^()]*\)|\s+[—–-] new\b)?"
_FILLERS = ("step", "steps", "sub-step", "sub-steps", "task", "tasks", "and", "after", "complete", "done")


def is_nothing(value: str) -> bool:
    return "`" not in value and plain(_REMARK.sub("", value)) in _NOTHING


def spans_in(text: str) -> list[str]:
    return [double or single for double, single in CODE_SPAN.findall(text)]


def criterion_of(text: str, line: int = 0) -> Criterion:
    """Its commands are those that settle it by succeeding."""
    spans = spans_in(text)
    if not spans:
        bare = _SUCCEEDS.sub("", text).strip(" .")
        is_bare_command = _is_command(bare) and (bool(re.search(r"[-/.:]", bare)) or len(bare.split()) <= 3)
        return Criterion(text, (bare,) if is_bare_command and bare[0].islower() else (), line)
    before, *afters = CODE_SPAN.sub("\0", text).split("\0")
    is_observed = _IS_DENIED.search(before) or _IS_OBSERVED.search(_SUCCEEDS.sub("", " ".join(afters)))
    commands = []
    for span, after in zip(spans, afters, strict=False):
        is_said_to_pass = _SUCCEEDS.match(after.lstrip())
        may_be_a_program = (" " in span or span.endswith(".sh")) and not span[0].isupper()
        if (_is_command(span) and (is_said_to_pass or not is_observed)) or (
            may_be_a_program and is_said_to_pass
        ):
            commands.append(span)
    return Criterion(text, tuple(commands), line)


def _is_command(text: str) -> bool:
    words = [word for word in text.split() if not re.match(r"\w+=", word)]
    if not words:
        return False
    program = words[0].rpartition("/")[2].rstrip("0123456789.")
    if words[0].startswith(("./", ".\\")):
        return True
    return program in _PROGRAMS and (len(words) > 1 or program not in _ALSO_PLAIN_WORDS)


def references_in(value: str) -> list[str]:
    """Ids of steps, and of milestones as `M2`."""
    found = []
    for milestone, name in () if is_nothing(value) else _REFERENCE.findall(_REMARK.sub("", value)):
        if stretch := _RANGE.fullmatch(name):
            found += [f"{stretch[1]}{n}" for n in range(int(stretch[2]), int(stretch[3]) + 1)]
        elif name.lower() not in _FILLERS:
            found.append(f"M{name}" if milestone else name)
    return found


def files_in(value: str) -> list[str]:
    """Each path, followed by ` (new)` if the step creates it."""
    if is_nothing(value):
        return []
    label = _ACTION.match(value)
    listing = value[label.end() :] if label else value
    are_new = label is not None and label[1].lower() in ("create", "new", "add")
    if "`" in listing:
        found = re.findall(rf"(?i)`([^`]+)`{_IS_NEW}", listing)
        is_a_bare_list = bool(_LISTED.fullmatch(CODE_SPAN.sub("\0", listing)))
    else:
        found = re.findall(rf"(?i)(?<![^\s,;])(?!and )([^\s,;(][^\s,;]*){_IS_NEW}", listing)
        is_a_bare_list = len(found) <= len(re.split(r"[,;]| and ", listing))
    # After the first, a remark may name other things: "`a.py`, where `total()` gets a flag".
    kept = (each for n, each in enumerate(found) if is_a_bare_list or not n or _PATH.fullmatch(each[0]))
    return [f"{path} (new)" if is_new or are_new else path for path, is_new in kept]


def commands_in(value: str) -> list[str]:
    return [] if is_nothing(value) else spans_in(value) or [value]
