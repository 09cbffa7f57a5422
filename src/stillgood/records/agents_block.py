"""The marked block in AGENTS.md, which is all that an agent without hooks is told at its start."""

import re
from collections.abc import Sequence

from stillgood.model.records import Record
from stillgood.model.text import one_line

FILE = "AGENTS.md"
BEGIN = "<!-- stillgood:begin (written by `stillgood agents`; edits here are overwritten) -->"
END = "<!-- stillgood:end -->"

_BLOCK = re.compile(r"^<!-- stillgood:begin.*?^<!-- stillgood:end -->", re.MULTILINE | re.DOTALL)
_MAX_RECORDS = 20
_HOW_TO_USE = """\
## Project memory

If the `stillgood` MCP tools or command are available:

- Start with `stillgood brief`, and use `stillgood recall --file PATH` before you change a file.
- Run tests as `stillgood run -- COMMAND`, so that the result is kept with the code it ran on.
- Save a decision, a lasting rule or a dead end with `stillgood note`."""


def render(records: Sequence[Record]) -> str:
    """Only what is in git, so that every clone renders the same block."""
    shared = [r for r in records if r.is_binding and r.scope == "repo" and r.kind in ("rule", "decision")]
    shared = [record for record in shared if not record.promoted_to]
    shared.sort(key=lambda record: (record.kind != "rule", record.id))
    lines = [f"- {one_line(r.title, 200).replace('<!--', '< !--')} ({r.id})" for r in shared[:_MAX_RECORDS]]
    if len(shared) > _MAX_RECORDS:
        lines.append(f"- And {len(shared) - _MAX_RECORDS} more: `stillgood list`.")
    listing = ["", "Accepted rules and decisions:", "", *lines] if lines else []
    return "\n".join([BEGIN, _HOW_TO_USE, *listing, END])


def find(text: str) -> re.Match[str] | None:
    """Raises ValueError if the block was begun and not ended."""
    begin = re.search(r"^<!-- stillgood:begin", text, re.MULTILINE)
    block = _BLOCK.match(text, begin.start()) if begin else None
    if begin and not block:
        raise ValueError(f"the stillgood block has no `{END}` line")
    return block
