"""A command's output as plain lines, searched from the start of each line."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

MAX_LINE = 200

_ANSI = r"\x1b(?:\[[0-9;?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\)|\(B)?"
_GO_JSON_EVENT = r'(?m)^\{"(?>[^\n]{0,2000}?"Output":")([^\n]*)\\n"(?:,"\w+":"[\w-]+")?\}'
# Parallel task runners label each line: `[lint] ` (mise), `web:test: ` (turbo), `apps/web test: ` (pnpm).
_TASK_LABEL = r"(?:\[[\w:./-]++\] |[\w@/.-]++[: ][\w-]++(?::[\w-]++)?: )??"
_ERROR_MESSAGE = (
    r" {0,2}(?:(?:fatal|error|Error|ERROR|FATAL|panic|npm (?:error|ERR!))(?:\[\w+\])?:? +\S"
    r"|(?:\w++\.)*+[A-Z]\w*(?:Error|Exception): "
    r"|[^\s:]++:\d+(?::\d+)?: (?:fatal )?error: |\S+\.go:\d+:\d+: \w|make(?:\[\d+\])?: \*\*\* "
    r"|[\w/()-]++(?:\.sh)?:(?:\w+:)?(?:\d+:)? .{0,200}"
    r"(?:not found|[Nn]o such file or directory|[Pp]ermission denied|Connection refused)(?:$|: ))"
)


def plain(raw: str) -> str:
    """Without colours, carriage returns and the JSON that `go test -json` puts around each line."""
    text = re.sub(_ANSI, "", raw) if "\x1b" in raw else raw
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if '"Action":"output"' in text:
        text = re.sub(_GO_JSON_EVENT, lambda event: event[1].replace("\\t", "\t"), text)
    return text


class Output:
    def __init__(self, raw: str) -> None:
        # Searching for a literal newline is several times faster than for `^`.
        self.text = plain(f"\n{raw}\n")
        self.line_count = self.text.count("\n") - 1

    def mentions(self, cues: Iterable[str]) -> bool:
        """A cheap test that saves compiling a pattern which cannot match."""
        return any(cue in self.text for cue in cues)

    def lines(self, pattern: str) -> Iterator[re.Match[str]]:
        """Lines that start with the pattern. The group `line` holds the line without its task label."""
        if not pattern:
            return iter(())
        return re.finditer(rf"\n{_TASK_LABEL}(?P<line>(?:{pattern}).*)", self.text, re.MULTILINE)

    def excerpts(self, pattern: str, limit: int) -> list[str]:
        return [excerpt(match) for match in islice(self.lines(pattern), limit)]


def excerpt(match: re.Match[str]) -> str:
    return " ".join(match["line"][: 2 * MAX_LINE].strip("= ").split())[:MAX_LINE]


def error_lines(output: str) -> list[str]:
    """Up to five lines that have the form of an error message. Other output may be file contents."""
    return list(dict.fromkeys(Output(output).excerpts(_ERROR_MESSAGE, 50)))[:5]
