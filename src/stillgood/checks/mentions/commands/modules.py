"""Judges `python -m package.module`."""

from collections.abc import Iterable, Iterator

from stillgood.checks.mentions.commands.invocations import Invocation
from stillgood.checks.mentions.facts import Facts
from stillgood.checks.mentions.mention import COMMAND, Absence


def absent_modules(facts: Facts, invocations: Iterable[Invocation]) -> Iterator[Absence]:
    for invocation in invocations:
        words = invocation.command.words
        if not (invocation.command.program.startswith("python") and len(words) > 2 and words[1] == "-m"):
            continue
        parts = words[2].split(".")
        files = [f"{'/'.join(parts)}{ending}" for ending in (".py", "/__main__.py", "/__init__.py")]
        if not all(map(str.isidentifier, parts)) or any(map(facts.present.ending_with, files)):
            continue
        mention = invocation.mention(0, 2)
        # A lone `pytest.py` or `build.py` somewhere in the past is no evidence against an installed module.
        runnable = files if len(parts) > 1 else files[1:2]
        if old := next((path for tail in runnable for path in facts.former.ending_with(tail)), ""):
            message = f"{old} was moved or removed in {facts.history.removals[old].commit}"
            yield Absence(mention, COMMAND, message, removed=True)
        elif facts.present.ending_with(f"{parts[0]}/__init__.py"):
            yield Absence(mention, COMMAND, f"there is no module {words[2]}", expected=True)
