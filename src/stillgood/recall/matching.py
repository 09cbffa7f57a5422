"""Whether a prompt is clearly about a record. A weak match costs attention, so it stays silent."""

import re

from stillgood.model.records import Record
from stillgood.model.terms import stems

MAX_PROMPT_CHARACTERS = 2000

# Said in every other request, whatever its subject.
_CHATTER = """add always change check code commit continue create file fix get go help look make need never
    new ok okay please push run see set thank thanks think try update use using want way work yeah yes"""
_IGNORED = stems(_CHATTER)


def _topics(text: str) -> set[str]:
    return {topic for topic in stems(text) if len(topic) > 1} - _IGNORED


class Prompt:
    def __init__(self, text: str) -> None:
        self.text = text[:MAX_PROMPT_CHARACTERS]
        self._topics = _topics(self.text)
        self.names = {name.rstrip(".") for name in re.findall(r"[\w./-]+", self.text)}

    def is_about(self, record: Record) -> bool:
        own_names = {record.id, record.label, *(anchor.symbol for anchor in record.anchors)}
        if any(not name.isalpha() or not name.islower() for name in own_names & self.names):
            return True
        in_title = _topics(record.title)
        shared = self._topics & (in_title | _topics(f"{record.text[:600]} {record.why[:600]}"))
        shared_with_title = len(shared & in_title)
        if len(shared) < 2 or not shared_with_title:
            return False
        covers_title = shared_with_title >= max(2, len(in_title) / 2)
        covers_prompt = len(shared) >= len(self._topics) / 2
        return covers_title or covers_prompt or (shared_with_title >= 3 and len(self._topics) <= 20)
