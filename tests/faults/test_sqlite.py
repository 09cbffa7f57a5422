"""SQLite as other systems have it."""

import sqlite3
from contextlib import closing

import pytest

from stillgood.journal import authorship, learning
from stillgood.journal.opening import open_journal
from stillgood.journal.salvaging import check_journal
from stillgood.journal.store import Store
from stillgood.model.errors import StillgoodError
from stillgood.model.events import Event
from stillgood.system import sqlite
from stillgood.system.sqlite_damage import is_damaged


@pytest.fixture
def store(tmp_path):
    folder = str(tmp_path / "50% of #1?")
    made = Store(folder, folder)
    with closing(open_journal(made, 1)) as journal:
        journal.add([Event("edit", "a.py", session="s", at=5)])
    return made


def test_a_sqlite_that_lacks_a_feature_is_named_and_no_file_is_blamed(store, tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite, "TOKENIZER", "unheard_of")
    with pytest.raises(StillgoodError, match=r"needs 3\.27 or later, with FTS5"):
        open_journal(Store(str(tmp_path), str(tmp_path)), 1)
    assert not (tmp_path / "stillgood").exists()
    with pytest.raises(StillgoodError, match="FTS5"):
        is_damaged(store.journal, check_journal)


def test_long_lists_fit_the_limits_of_an_old_sqlite(store):
    names = [f"{number}.py" for number in range(2000)]
    with closing(open_journal(store, 1)) as journal:
        journal.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
        assert [event.text for event in authorship.edits_of(journal, [*names, "a.py"], 0, 9)] == ["a.py"]
        assert authorship.episodes_with(journal, names, 0, 9) == []
        assert learning.statements_holding(journal, names, 2) == []


def test_a_locked_file_is_copied_whatever_its_path(store):
    with closing(sqlite3.connect(store.journal)) as other:
        other.execute("BEGIN EXCLUSIVE")
        with closing(open_journal(store, 0)) as journal:
            assert sqlite.is_contention(journal.obstacle)
            assert [event.text for event in journal.events_of("s")] == ["a.py"]
