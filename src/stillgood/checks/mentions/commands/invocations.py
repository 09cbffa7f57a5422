"""The shell commands in a document's code blocks and code spans."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stillgood.checks.mentions.document import Document
from stillgood.checks.mentions.mention import Mention
from stillgood.checks.mentions.paths.shapes import MAX_PATH
from stillgood.model import paths
from stillgood.repo.shell import Command, commands

_SHELLS = ("", "bash", "sh", "shell", "zsh", "fish", "console", "terminal", "powershell", "pwsh", "cmd")
_START_OF_COMMAND = re.compile(r"\s*+(?:[$>%] )?(?=[a-z.(]|[A-Z_]++=)")
_PLACEHOLDER = re.compile(r"<[\w -]++>")


class Invocation(NamedTuple):
    script: Mention  # the line or span that holds it
    command: Command
    directory: str  # where `cd` led, on this line or an earlier one of its block

    def mention(self, first: int, last: int) -> Mention:
        """The text from one of the command's words to another."""
        text, tokens = self.script.text, self.command.tokens
        start = max(text.find(tokens[first].text, tokens[first].start), 0)
        end = (
            tokens[last].start + len(tokens[last].source) if last > first else start + len(tokens[last].text)
        )
        return self.script._replace(start=self.script.start + start, text=text[start:end])


def invocations(document: Document) -> Iterator[Invocation]:
    for span in document.spans:
        if " " in span.text:
            yield from _read(span, "")
    fence, directory = 0, ""
    for line in document.lines:
        if line.fence and line.language in _SHELLS:
            fence, directory = line.fence, directory if line.fence == fence else ""
            for invocation in _read(Mention(document.source, line, 0, line.text), directory):
                yield invocation
                if invocation.command.program == "cd":
                    target = invocation.command.words[-1]
                    directory = paths.join(invocation.directory, target)[:MAX_PATH]


def _read(written: Mention, directory: str) -> Iterator[Invocation]:
    """Line by line, since documents mix commands with output and prose that would derail a whole script."""
    if opening := _START_OF_COMMAND.match(written.text):
        script = written._replace(start=written.start + opening.end(), text=written.text[opening.end() :])
        # The shell would read `<name>` as two redirections.
        for command in commands(_PLACEHOLDER.sub(lambda found: "*" * len(found[0]), script.text)):
            if command.words:
                yield Invocation(script, command, paths.join(directory, command.directory))
