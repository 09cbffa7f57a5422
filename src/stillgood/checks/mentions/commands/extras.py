"""Judges the extras in `pip install ".[dev]"` and `uv sync --extra dev`."""

import re
from collections.abc import Iterable, Iterator

from stillgood.checks.mentions.commands.invocations import Invocation
from stillgood.checks.mentions.dropped import canonical
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import COMMAND, Absence

_INSTALLERS = re.compile(r"pip[\dx]?|python[\d.]*|uv|poetry|pdm")
_WITH_EXTRAS = re.compile(r"([\w./-]++)\[([\w, -]++)\]")


def absent_extras(facts: Facts, invocations: Iterable[Invocation]) -> Iterator[Absence]:
    installs = [each for each in invocations if _INSTALLERS.fullmatch(each.command.program)]
    projects = [each for each in facts.inventory.manifests if each.kind == "python"] if installs else []
    ours = {".", *(canonical(project.name) for project in projects)}
    defined = {canonical(extra) for project in projects for extra in project.extras}
    if not projects or "*" in defined:
        return
    available = ", ".join(sorted(defined)) or "none"
    for invocation in installs:
        for index, extra in _extras(invocation.command.words, ours):
            if canonical(extra) not in defined:
                message = f"there is no extra {extra}; available extras: {available}"
                yield Absence(invocation.mention(0, index), COMMAND, message, expected=True)


def _extras(words: list[str], ours: set[str]) -> Iterator[tuple[int, str]]:
    for index, word in enumerate(words):
        found = _WITH_EXTRAS.fullmatch(word)
        if found and (found[1] == "." or canonical(found[1]) in ours):
            yield from ((index, extra) for extra in found[2].replace(",", " ").split())
        elif words[index - 1] in ("--extra", "--extras") and word[:1].isalpha():
            yield from ((index, extra) for extra in word.split())
