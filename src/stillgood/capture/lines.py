"""An edit as fingerprints of its lines: enough to know it again, and none of their text."""

from __future__ import annotations

from zlib import crc32

MAX_KEPT_LINES = 40  # on either side; a larger edit is a rewrite, not one thing that could be undone

# Neither these nor lines without a letter or digit say anything of what the code does.
_ASIDES = (
    "# ",
    "//",
    "/*",
    "* ",
    "-- ",
    "print(",
    "console.log(",
    "dbg!(",
    "fmt.Print",
    "t.Log",
    "breakpoint(",
)
_EVERYWHERE = frozenset(
    """break continue else else: }else{ end fi done pass try: try{ finally:
    return returnNone returnnil returnnull returnerr returnnil,err iferr!=nil{""".split()  # noqa: SIM905
)
_PUNCTUATION = "()[]{}<>,;:\"'`#*/=-"


def print_of(line: str) -> str:
    """Empty for a line that tells nothing. Spacing, the style of quotes and a final comma do not count."""
    code = "".join(line.split()).rstrip(",;")
    if not code.strip(_PUNCTUATION) or code in _EVERYWHERE or line.lstrip().startswith(_ASIDES):
        return ""
    # Short on purpose: it can tell one line of a file from the others, but fits countless texts.
    return f"{crc32(code.replace(chr(39), chr(34)).encode('utf-8', 'replace')) & 0xFFFFFF:06x}"


def prints_of(text: str) -> list[str]:
    return list(filter(None, map(print_of, text.split("\n"))))


class Change:
    """What one tool call did to one file, or to the part of it that the client reported."""

    def __init__(self, before: list[str], text: str) -> None:
        self.text = text
        self.before, self.after = before, prints_of(text)
        self.removed, self.added = _surplus(self.before, self.after), _surplus(self.after, self.before)

    @property
    def data(self) -> dict[str, str]:
        """For the journal. Empty if the change is too large to keep."""
        is_small = max(len(self.removed), len(self.added)) <= MAX_KEPT_LINES
        return {"removed": " ".join(self.removed), "added": " ".join(self.added)} if is_small else {}

    @property
    def added_lines(self) -> list[str]:
        added = set(self.added)
        return [line for line in self.text.split("\n") if print_of(line) in added]

    def deletes(self, lines: set[str]) -> bool:
        """Whether these lines are gone with nothing in their place."""
        if not lines <= set(self.removed):
            return False
        from difflib import SequenceMatcher

        steps = SequenceMatcher(None, self.before, self.after).get_opcodes()
        return lines <= {line for tag, i, j, _, _ in steps if tag == "delete" for line in self.before[i:j]}


def _surplus(lines: list[str], others: list[str]) -> list[str]:
    """Subtraction as `collections.Counter` does it, which is not worth its import on the hook's path."""
    counts = dict.fromkeys(lines, 0)
    for line in lines:
        counts[line] += 1
    for line in filter(counts.__contains__, others):
        counts[line] -= 1
    return [line for line, count in counts.items() for _ in range(count)]


def reported_change(data: dict[str, str]) -> Change:
    """From the text that a client gives with an edit."""
    return Change(prints_of(data["before"]), data["after"])
