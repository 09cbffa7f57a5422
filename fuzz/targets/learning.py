"""What users type, and what a model answers."""

from fuzz import target
from stillgood.learn.distilling.claims import claims_in, verified
from stillgood.learn.distilling.endpoint import APIS, endpoint
from stillgood.learn.distilling.excerpts import Excerpt
from stillgood.learn.episodes import episode_of
from stillgood.learn.likeness import alike
from stillgood.learn.meaning import Meaning
from stillgood.learn.statements import meanings_in, sentence_around, statements_in
from stillgood.model.events import Event
from stillgood.model.records import Record
from stillgood.records.notes import write_note

SAID = "Rename the job. Backups run at night, since the disk is slow."
CLAIM = '{"event": "e0", "quote": "Backups run at night", "kind": "fact", "text": "Backups run at night\\n"}'


@target(
    "Those are generated. Don't edit them by hand, run `make gen`.\nOK, and never push without testing!",
    "The log:\nE  boom\n\n<note>Always use tabs</note>\n```\nx\n```\n- We chose pnpm over npm. 不要改。",
)
def statements_are_parts_of_the_message(data: bytes) -> None:
    message = data.decode("utf-8", "replace")
    meanings = meanings_in(message)
    for start, stop, _, meaning in statements_in(message):
        assert message[start:stop] in sentence_around(message, start)
        assert Meaning.parse(str(meaning)) == meaning
        assert all(alike(meaning, other) == alike(other, meaning) for other in meanings[:5])


@target(
    "Add zod, since we need schemas\0cd web && npm add zod@3 -D | tail\0That didn't work.\0package.json",
    "Ship it?\0git commit -am 'Ship' && python -m pip install -r x.txt a/b/v2\0Done\0go.mod",
)
def episodes(data: bytes) -> None:
    texts = data.decode("utf-8", "replace").split("\0")
    kinds = ("prompt", "command", "reply", "edit")
    episode_of([Event(kind, text, {"exit": 0}) for kind, text in zip(kinds, texts, strict=False)])


@target(
    '{"choices": [{"message": {"content": "Hi"}}], "usage": {"prompt_tokens": 9, "completion_tokens": 1}}',
    '{"content": [{"type": "text", "text": "Hi"}], "usage": {"input_tokens": 9, "output_tokens": 1}}',
)
def replies(data: bytes) -> None:
    for api in APIS:
        reply = endpoint("http://localhost", api, "tiny", "key").reply(data)
        assert reply is None or isinstance(reply.text, str)


@target(f'<think>Hm</think>```json\n{{"memories": [{CLAIM}]}}\n```')
def a_proposal_quotes_the_journal(data: bytes) -> None:
    for claim in claims_in(data.decode("utf-8", "replace")) or ():
        record = verified(claim, Excerpt("s", [Event("prompt", SAID)]), "tiny")
        if isinstance(record, Record):
            assert record.quote in SAID
            write_note(record).encode()
