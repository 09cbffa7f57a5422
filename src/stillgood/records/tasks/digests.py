"""The hashes in a task's logs. They are part of the format: a change here voids every approval."""

from __future__ import annotations

import re

from stillgood.model.text import composed
from stillgood.system import quick_json
from stillgood.system.hashes import blake2b

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from stillgood.model.tasks import Milestone, Step

ALPHABET = "abcdefghijklmnopqrstuvwxyz234567"

_BOXES_BULLETS_AND_RULES = r"(?m)\[[ xX~/-]?\]|^[ \t]*+(?:[-*+] |[|:-][ \t|:-]*+\r?$)"


def digest(*parts: object, length: int = 26) -> str:
    """Five bits to a character."""
    hashed = blake2b(quick_json.dumps(parts, sort_keys=True).encode(), digest_size=length).digest()
    return "".join(ALPHABET[byte % len(ALPHABET)] for byte in hashed)


def plan_digest(plan: str, milestones: Iterable[Milestone]) -> str:
    return digest(_wording(plan), list(map(content_digest, milestones)))


def content_digest(milestone: Milestone) -> str:
    """What an approval is bound to: all that the milestone says, but not how far it has come."""
    own = (milestone.id, milestone.gate, milestone.depends_on, milestone.holds, _said(milestone))
    return digest(own, [(s.id, s.mode, s.depends_on, s.files, _said(s)) for s in milestone.steps])


def unformatted(text: str) -> str:
    """A Markdown formatter may rewrap, add backslashes, and swap one mark of emphasis for the other."""
    return "".join(composed(text).split()).replace("\\", "").replace("*", "").replace("_", "")


def _said(part: Milestone | Step) -> list[object]:
    return [_wording(text) for text in (part.title, part.notes, *(each.text for each in part.criteria))]


def _wording(text: str) -> tuple[str, list[str]]:
    """The prose in any case and format, and the code in it exactly."""
    code = [" ".join(span.split()) for span in composed(text).split("`")[1::2]]
    return unformatted(re.sub(_BOXES_BULLETS_AND_RULES, "", text)).lower(), code
