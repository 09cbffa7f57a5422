import tempfile
from contextlib import closing
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from stillgood.journal import schema
from stillgood.journal.journal import Journal
from stillgood.model.events import Event
from stillgood.system import sqlite
from stillgood.system.fulltext import TextIndex

# Each begins differently, since the index shares a word's beginning with the word before it.
WORDS = [f"{letter}qzxjv" for letter in "bcdfghklmn"]


def journal_in(folder):
    connection = sqlite.connect(str(Path(folder, "journal.db")), 1)
    connection.execute("PRAGMA synchronous = OFF")
    schema.migrate(connection)
    return closing(Journal(connection))


@given(st.lists(st.sampled_from(["keep", "remove", "forget", "withdraw"]), min_size=1, max_size=len(WORDS)))
def test_the_index_follows_removals_and_forgetting_leaves_no_trace(fates):
    with tempfile.TemporaryDirectory() as folder, journal_in(folder) as journal:
        for word in WORDS[: len(fates)]:
            journal.add([Event("prompt", f"shared {word}", key=word, session="s")])
        for event, fate in zip(journal.events_of("s"), fates, strict=True):
            if fate == "withdraw":
                journal.add([Event("withdrawal", key=event.key, session="s")])
            elif fate != "keep":
                getattr(journal, fate)([event, event])
        kept = {number for number, fate in enumerate(fates, 1) if fate == "keep"}
        index = TextIndex(journal.connection)
        assert (index.holders(('"shared"',)), index.size) == (kept, len(kept))
        journal.forget([])
        content = Path(folder, "journal.db").read_bytes()
        assert {number for number, word in enumerate(WORDS, 1) if word.encode() in content} == kept


def test_words_that_an_older_release_left_in_the_index_go_too(tmp_path):
    with journal_in(tmp_path) as journal:
        journal.add(
            [Event("prompt", "bqzxjv", key=key, session="s") for key in "ab"] + [Event("reply", "kept")]
        )
        journal.connection.execute("DELETE FROM events WHERE number = 1")
        journal.forget(journal.events_of("s"))
        assert TextIndex(journal.connection).holders(('"kept"',)) == {3}
    assert b"qzxjv" not in (tmp_path / "journal.db").read_bytes()
