"""Which commands settle a criterion by succeeding. One with none is a result that someone must observe."""

import re
from collections.abc import Iterable

from stillgood.model.tasks import Criterion
from stillgood.records.tasks.values import spans_in, without_spans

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


def commands_of(criteria: Iterable[Criterion]) -> list[str]:
    return list(dict.fromkeys(command for each in criteria for command in commands_in(each.text)))


def commands_in(text: str) -> list[str]:
    spans = spans_in(text)
    if not spans:
        bare = _SUCCEEDS.sub("", text).strip(" .")
        is_no_sentence = bare[:1].islower() and (re.search(r"[-/.:]", bare) or len(bare.split()) <= 3)
        return [bare] if is_no_sentence and _is_command(bare) else []
    before, *afters = without_spans(text).split("\0")
    is_observed = _IS_DENIED.search(before) or _IS_OBSERVED.search(_SUCCEEDS.sub("", " ".join(afters)))
    commands = []
    for span, after in zip(spans, afters, strict=False):
        if _SUCCEEDS.match(after.lstrip()):
            settles = _is_command(span) or ((" " in span or span.endswith(".sh")) and not span[0].isupper())
        else:
            settles = _is_command(span) and not is_observed
        if settles and span.strip():
            commands.append(span)
    return commands


def _is_command(text: str) -> bool:
    words = [word for word in text.split() if not re.match(r"\w+=", word)]
    if not words:
        return False
    program = words[0].rpartition("/")[2].rstrip("0123456789.")
    if words[0].startswith(("./", ".\\")):
        return True
    return program in _PROGRAMS and (len(words) > 1 or program not in _ALSO_PLAIN_WORDS)
