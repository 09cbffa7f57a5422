"""The server's settings, and the clone's own file of them."""

import json
from pathlib import Path

import pytest
from hub.team import add, check, opened, received, sync

from stillgood.app.sharing import administering, joining
from stillgood.hub.connection import Hub, HubError
from stillgood.hub.links import link_path, load_link
from stillgood.model.errors import StillgoodError


def link_of(project):
    with opened(project) as workspace:
        return Path(link_path(workspace.store))


def test_no_default_of_the_database_changes_what_a_statement_means(cluster):
    database = cluster.add_database("ann")
    cluster.sql(database, f"ALTER DATABASE {database} SET default_transaction_isolation = serializable")
    cluster.sql(database, "CREATE FUNCTION format(text, text) RETURNS text AS $$SELECT 'no'$$ LANGUAGE sql")
    with Hub(cluster.url(database, "ann"), 5) as hub:
        found = hub.one("SELECT format('a', 'b'::text), current_setting('transaction_isolation')")
    assert found == ("a", "read committed")


@pytest.mark.parametrize("name", ["caf\udce9", "nul\0"])
def test_a_name_that_postgresql_cannot_hold_is_refused_in_words(ann, name):
    with opened(ann) as workspace, pytest.raises(HubError, match=r"UTF-8|NUL"):
        administering.remove_member(workspace, name)


def test_an_absurd_exit_code_holds_up_no_other_check(ann, bob):
    add(ann, check("absurd", exit=2**70), check("usual", exit=1))
    assert sync(ann).skipped == 1
    sync(bob)
    assert [event.text for event in received(bob)] == ["usual"]


def test_a_teammates_events_stay_out_of_an_export(ann, bob, tmp_path):
    add(ann, check("from ann"))
    add(bob, check("from bob"))
    sync(ann, bob)
    bob.run("export", tmp_path / "all.jsonl")
    lines = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    assert [line["text"] for line in lines if line["type"] == "event"] == ["from bob"]


def test_a_link_is_read_however_it_was_saved_and_a_newer_one_is_left(team, ann):
    path = link_of(ann)
    fields = json.loads(path.read_text())
    with opened(ann) as workspace:
        link = load_link(workspace.store)
        path.write_text(json.dumps(fields | {"added_later": 1}), "utf-16")
        assert load_link(workspace.store) == link
        path.write_text("{")
        assert joining.join(workspace, team.url()) == link
        path.write_text(newer := json.dumps(fields | {"format": 2}))
        with pytest.raises(StillgoodError, match="Upgrade stillgood"):
            joining.join(workspace, team.url())
    assert path.read_text() == newer


def test_leaving_takes_a_half_written_link_along(ann):
    path = link_of(ann)
    path.with_name(f"{path.name}.99999999-1.stillgood.tmp").write_bytes(path.read_bytes())
    ann.run("hub", "leave", "--yes")
    assert list(path.parent.iterdir()) == []
