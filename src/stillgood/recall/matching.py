"""Whether a prompt is clearly about a record. A weak match costs attention, so it stays silent."""

import re

from stillgood.model.records import Record
from stillgood.model.terms import stems

MAX_PROMPT_CHARACTERS = 2000

# Said in every other request, whatever its subject.
_CHATTER = """again bug error issue message problem test
    add always change check code commit continue create file fix get go help look make need never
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
            return self._is_telling(shared & in_title, record)
        covers_title = shared_with_title >= max(2, len(in_title) / 2)
        covers_prompt = len(shared) >= len(self._topics) / 2
        return covers_title or covers_prompt or (shared_with_title >= 3 and len(self._topics) <= 20)

    def _is_telling(self, shared: set[str], record: Record) -> bool:
        """One word is enough if it is an error code, or the whole subject of a short request."""
        codes = _topics(" ".join(name for name in self.names if name.isupper() and len(name) > 5))
        is_a_warning = record.kind in ("dead-end", "fix") and len(self._topics) <= 2
        return any(topic in codes or (is_a_warning and len(topic) > 5) for topic in shared)
